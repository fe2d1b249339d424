// The zip libraries either want the whole archive in a buffer or only stream. Models are read by
// offset and may be larger than any buffer, so the directory is read here and zlib does the rest.
import { constants, crc32, inflateRawSync } from 'node:zlib';
import type { Job } from '../contract/job';
import { listArchive, symbolicLink, type ArchiveEntry } from './archive';
import { lazySource, prefixOf, sliceSource, type ByteSource } from './byte-source';
import { checkedSource, checksumOf } from './checksum';
import type { ListedFolder } from './folder';
import { MAX_EXPANSION } from './gzip';
import { InputError } from './input-error';
import { checkLimit } from './limits';
import { decodeName } from './text';

const SIGNATURE = { file: 0x04034b50, entry: 0x02014b50, end: 0x06054b50, locator64: 0x07064b50 };
const LENGTH = { file: 30, entry: 46, end: 22, locator64: 20, end64: 56, longestComment: 0xffff };
const METHOD = { stored: 0, deflated: 8 };
/** This value in a 32-bit field means that the number is in the entry's zip64 record. */
const SEE_ZIP64 = 0xffffffff;
const ZIP64_RECORD = 1;
/** The type of file, in the top four bits of a Unix mode. */
const UNIX_LINK = 0xa;
const MAX_LINK_LENGTH = 4096;
const QUICK_START = { length: 512, minPackedSize: 65_536 };

interface Entry {
  readonly name: string;
  readonly isEncrypted: boolean;
  readonly isLink: boolean;
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  readonly offset: number;
}

export function isZip(source: ByteSource): boolean {
  const start = prefixOf(source, 4);
  return start.length === 4 && [SIGNATURE.file, SIGNATURE.end].includes(start.readUInt32LE());
}

/** Lists an archive. A stored file is read in place, and a deflated one unpacked when first read. */
export function openZip(source: ByteSource): ListedFolder {
  return listArchive(zipEntries(source));
}

/** The entries under the names that the archive states, which need not be paths. */
export function* zipEntries(source: ByteSource): Generator<ArchiveEntry> {
  let unpacked = 0;
  function unpack(packed: ByteSource, entry: Entry): Buffer {
    checkLimit('unpackedBytes', Math.max(entry.size, packed.size));
    checkLimit('unpackedArchiveBytes', unpacked + entry.size);
    const bytes = inflate(packed, entry);
    unpacked += bytes.length;
    return bytes;
  }

  for (const entry of entriesOf(directoryOf(source))) {
    const { name, isLink } = entry;
    const content = contentOf(source, entry, unpack);
    if (/[/\\]$/.test(name)) yield { name };
    else if (isLink) yield symbolicLink(name, prefixOf(content, MAX_LINK_LENGTH).toString());
    else yield { name, content };
  }
}

function directoryOf(source: ByteSource): Buffer {
  const tailLength = Math.min(source.size, LENGTH.locator64 + LENGTH.end + LENGTH.longestComment);
  const tail = source.read(source.size - tailLength, tailLength);
  let end = tail.length - LENGTH.end;
  while (end >= 0 && tail.readUInt32LE(end) !== SIGNATURE.end) end--;
  if (end < 0) {
    throw new InputError('the zip archive ends early; the download may not have finished');
  }

  let [size, offset] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  const locator = end - LENGTH.locator64;
  if (locator >= 0 && tail.readUInt32LE(locator) === SIGNATURE.locator64) {
    const end64 = source.read(readSize(tail, locator + 8), LENGTH.end64);
    [size, offset] = [readSize(end64, 40), readSize(end64, 48)];
  }
  checkLimit('fieldBytes', size);
  if (offset + size > source.size) throw damaged();
  return source.read(offset, size);
}

function* entriesOf(directory: Buffer): Generator<Entry> {
  for (let at = 0; at < directory.length;) {
    const nameStart = at + LENGTH.entry;
    if (nameStart > directory.length || directory.readUInt32LE(at) !== SIGNATURE.entry) {
      throw damaged();
    }
    const nameEnd = nameStart + directory.readUInt16LE(at + 28);
    const extraEnd = nameEnd + directory.readUInt16LE(at + 30);
    const wide = zip64Numbers(directory.subarray(nameEnd, extraEnd));
    const [size, packedSize, offset] = [24, 20, 42]
      .map((field) => directory.readUInt32LE(at + field))
      .map((number) => (number === SEE_ZIP64 ? (wide.shift() ?? number) : number));
    yield {
      name: decodeName(directory.subarray(nameStart, nameEnd)),
      isEncrypted: (directory.readUInt16LE(at + 8) & 1) !== 0,
      isLink: directory[at + 41] >> 4 === UNIX_LINK,
      method: directory.readUInt16LE(at + 10),
      checksum: directory.readUInt32LE(at + 16),
      size,
      packedSize,
      offset,
    };
    at = extraEnd + directory.readUInt16LE(at + 32);
  }
}

function zip64Numbers(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== ZIP64_RECORD) continue;
    const record = extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
    return Array.from({ length: record.length >> 3 }, (_, i) => readSize(record, 8 * i));
  }
  return [];
}

function contentOf(archive: ByteSource, entry: Entry, unpack: typeof inflate): ByteSource {
  const { name, size, method } = entry;
  let content: ByteSource | undefined;

  function open(): ByteSource {
    if (entry.isEncrypted) throw new InputError(`“${name}” is encrypted; unpack the archive first`);
    const header = archive.read(entry.offset, LENGTH.file);
    if (header.readUInt32LE() !== SIGNATURE.file) throw damaged();
    const start = entry.offset + LENGTH.file + header.readUInt16LE(26) + header.readUInt16LE(28);
    const packed = sliceSource(archive, start, entry.packedSize);
    if (method === METHOD.stored) return packed;
    if (method === METHOD.deflated) {
      return withQuickStart(
        lazySource(size, () => unpack(packed, entry)),
        packed,
      );
    }
    throw new InputError(`“${name}” is compressed by method ${method}; unpack the archive first`);
  }
  const unchecked: ByteSource = {
    size,
    read: (offset, length) => (content ??= open()).read(offset, length),
  };
  // PyTorch writes 0 where it is told to spare itself the checksums.
  if (method !== METHOD.stored || entry.checksum === 0) return unchecked;

  function* isIntact(): Job<boolean> {
    return (yield* checksumOf(unchecked, crc32)) === entry.checksum;
  }
  return checkedSource(unchecked, isIntact, damageOf(entry));
}

/** The header of a large file is read without unpacking the rest, and so without its checksum. */
function withQuickStart(whole: ByteSource, packed: ByteSource): ByteSource {
  if (packed.size < QUICK_START.minPackedSize) return whole;
  let start: Buffer | undefined;
  function inflateStart(): Buffer {
    try {
      const options = { finishFlush: constants.Z_SYNC_FLUSH };
      const bytes = inflateRawSync(packed.read(0, 2 * QUICK_START.length), options);
      return Buffer.from(bytes.subarray(0, Math.min(QUICK_START.length, whole.size)));
    } catch {
      // Unpacking all of it names the damage.
      return Buffer.alloc(0);
    }
  }
  return {
    size: whole.size,
    read(offset, length) {
      const end = offset + length;
      if (end <= QUICK_START.length) start ??= inflateStart();
      return start && end <= start.length
        ? start.subarray(offset, end)
        : whole.read(offset, length);
    },
  };
}

function damageOf({ name }: Entry): string {
  return `“${name}” is damaged in the zip archive`;
}

function inflate(packed: ByteSource, entry: Entry): Buffer {
  const { size, checksum } = entry;
  const error = new InputError(damageOf(entry));
  if (size > packed.size * MAX_EXPANSION) throw error;
  const deflated = packed.read(0, packed.size);
  let bytes: Buffer;
  try {
    // With all of the result in one chunk, zlib need not copy it.
    const chunkSize = size + constants.Z_MIN_CHUNK;
    bytes = inflateRawSync(deflated, { maxOutputLength: Math.max(size, 1), chunkSize });
  } catch {
    throw error;
  }
  if (bytes.length !== size || crc32(bytes) !== checksum) throw error;
  return bytes;
}

function readSize(bytes: Buffer, offset: number): number {
  return Number(bytes.readBigUInt64LE(offset));
}

function damaged(): InputError {
  return new InputError("the zip archive's directory is damaged");
}
