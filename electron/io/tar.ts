// The tar library only streams, so its decoder of headers is used on blocks that are read by offset.
import { Header, type HeaderData } from 'tar/header';
import { Pax } from 'tar/pax';
import { formatCount } from '../contract/wording';
import { listArchive, symbolicLink, type ArchiveEntry } from './archive';
import { prefixOf, sliceSource, type ByteSource } from './byte-source';
import type { ListedFolder } from './folder';
import { InputError } from './input-error';

const BLOCK = 512;
const MAGIC = { offset: 257, text: /^ustar(\0| {2}\0)/, end: 265 };
/** Long names and extended headers hold a few paths and attributes. */
const MAX_EXTENSION_LENGTH = 1 << 20;

export function isTar(source: ByteSource): boolean {
  const hasMagic = MAGIC.text.test(prefixOf(source, MAGIC.end).toString('latin1', MAGIC.offset));
  return hasMagic && (source.size < BLOCK || decoded(source.read(0, BLOCK)) !== undefined);
}

/** Lists an archive, whose files are read in place. */
export function openTar(source: ByteSource): ListedFolder {
  return listArchive(entriesOf(source));
}

function* entriesOf(source: ByteSource): Generator<ArchiveEntry> {
  let extension: HeaderData = {};
  for (let offset = 0; ;) {
    const block = partOf(source, offset, BLOCK).read(0, BLOCK);
    if (block.every((byte) => byte === 0)) return;
    const header = decoded(block, extension);
    if (!header) throw damaged(offset);
    const { type, size = 0 } = header;
    const content = partOf(source, offset + BLOCK, size);
    const text = (): string => {
      if (size > MAX_EXTENSION_LENGTH) throw damaged(offset);
      return prefixOf(content, size).toString().replace(/\0$/, '');
    };

    if (type === 'ExtendedHeader') extension = { ...extension, ...extensionIn(text()) };
    else if (type === 'NextFileHasLongPath') extension.path = text();
    else if (type === 'NextFileHasLongLinkpath') extension.linkpath = text();
    else {
      yield entryOf(header, extension, content);
      extension = {};
    }
    offset += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
}

function extensionIn(text: string): HeaderData {
  // A sparse file is stored without its holes, so its offsets would all be wrong.
  if (/^\d+ GNU\.sparse\./m.test(text)) throw sparse();
  const { path, linkpath, size } = Pax.parse(text);
  return { path, linkpath, size };
}

function entryOf(header: Header, extension: HeaderData, content: ByteSource): ArchiveEntry {
  const name = extension.path ?? header.path ?? '';
  const target = extension.linkpath ?? header.linkpath ?? '';
  switch (header.type) {
    case 'File':
    case 'OldFile':
    case 'ContiguousFile':
      return { name, content };
    case 'Link':
      return { name, link: target };
    case 'SymbolicLink':
      return symbolicLink(name, target);
    case 'SparseFile':
      throw sparse();
    default:
      return { name };
  }
}

/** Decodes a header; undefined for a block that is none. */
function decoded(block: Buffer, extension?: HeaderData): Header | undefined {
  try {
    const header = new Header(block, 0, extension);
    return header.cksumValid ? header : undefined;
  } catch {
    // The library throws for a number that is not well formed.
    return undefined;
  }
}

function partOf(source: ByteSource, offset: number, size: number): ByteSource {
  if (offset + size <= source.size) return sliceSource(source, offset, size);
  throw new InputError('the tar archive ends early; the download may not have finished');
}

function damaged(offset: number): InputError {
  return new InputError(`the tar archive is damaged at byte ${formatCount(offset)}`);
}

function sparse(): InputError {
  return new InputError('the tar archive holds a sparse file; unpack it first');
}
