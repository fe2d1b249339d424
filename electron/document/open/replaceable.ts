import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import type { FILE_KINDS } from '../../contract/saving';
import { DEBUG_FILES } from '../../formats/coreml/paths/find-debug-file';
import { explainUnread, isNamedAsUnread } from '../../formats/unread';
import { prefixOf } from '../../io/byte-source';
import { FileSource } from '../../io/file-source';
import { unlessRefused } from '../../io/input-error';
import { withoutRecording } from '../../io/inputs';
import { textPrefixOf } from '../../io/text';
import { locate } from './locate';
import { extensionOf, hasModelExtension, isPacked } from './recognise';
import { hasSharedName } from './search';

type OutputKind = keyof typeof FILE_KINDS | 'txt';

const SIGNATURES: Partial<Record<OutputKind, string>> = { npy: '\x93NUMPY', png: '\x89PNG' };

/** A few bytes of weights may happen to read as text, so these names count as weights. */
const WEIGHTS_SUFFIX = /[._](bin|data(-.*)?|raw|weights?)$/i;
/** Excel and Windows' shells save these in other encodings than UTF-8. */
const TEXT_EXTENSIONS = ['csv', 'json', 'txt'];
const PACKAGE_ENTRIES = ['Manifest.json', 'Data', ...DEBUG_FILES];
const SNIFF_BYTES = 65_536;

/**
 * Whether an output may take a file's place. Bare weights have no header and any name, so only
 * what is known to be something else is given up: nothing, a file of the same kind, or plain text.
 */
export function isReplaceable(file: string, kind: OutputKind): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (stats && kind === 'mlpackage') return stats.isDirectory() && isBarePackage(file);
  if (!stats?.size) return true;
  const probe = (): boolean => {
    const source = new FileSource(file);
    return isOfKind(source, kind) || (isText(source) && !isModel(source, kind));
  };
  return withoutRecording(() => unlessRefused(probe)) ?? false;
}

/** A folder is replaced with all that is in it, so it must be empty or hold only a package. */
function isBarePackage(folder: string): boolean {
  const names = fs.readdirSync(folder).filter((name) => name !== '.DS_Store');
  if (!names.every((name) => PACKAGE_ENTRIES.includes(name))) return false;
  const isPackage = (): boolean => locate(folder).path === folder;
  return names.length === 0 || (withoutRecording(() => unlessRefused(isPackage)) ?? false);
}

function isOfKind(source: FileSource, kind: OutputKind): boolean {
  if (kind === 'onnx' || kind === 'mlmodel') {
    const located = unlessRefused(() => locate(source.path));
    // A damaged model has only its name to go by.
    if (!located) return extensionOf(source.path) === kind && !isPacked(source);
    return (
      located.input.file === located.self &&
      located.path === source.path &&
      located.format.extensions.includes(kind)
    );
  }
  const signature = SIGNATURES[kind];
  return !!signature && prefixOf(source, signature.length).toString('latin1') === signature;
}

function isText(source: FileSource): boolean {
  const text = textPrefixOf(source, SNIFF_BYTES);
  if (!text || text.includes(0) || WEIGHTS_SUFFIX.test(source.path)) return false;
  if (TEXT_EXTENSIONS.includes(extensionOf(source.path))) return true;
  // The prefix may end within a character.
  const raw = prefixOf(source, SNIFF_BYTES);
  return [0, 1, 2, 3].some((cut) => isUtf8(raw.subarray(0, SNIFF_BYTES - cut)));
}

/** Also one that is damaged, or of a format that is not read. */
function isModel(source: FileSource, kind: OutputKind): boolean {
  const name = path.basename(source.path);
  // An array is opened as a model too, but an output's own extension says nothing against it.
  const isNamedAsData = hasSharedName(name) && extensionOf(name) !== kind;
  const isNamed = hasModelExtension(name) || isNamedAsData || isNamedAsUnread(name);
  if (isNamed || explainUnread(source)) return true;
  return unlessRefused(() => locate(source.path)) !== undefined;
}
