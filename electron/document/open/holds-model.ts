import fs from 'node:fs';
import path from 'node:path';
import { FILE_KINDS } from '../../contract/saving';
import { explainUnread, isNamedAsUnread } from '../../formats/unread';
import { prefixOf } from '../../io/byte-source';
import { FileSource } from '../../io/file-source';
import { unlessRefused } from '../../io/input-error';
import { withoutRecording } from '../../io/inputs';
import { locate } from './locate';
import { extensionOf, hasModelExtension, isPacked } from './recognise';

/** A data file is called as its model, with this added. */
const DATA_SUFFIX = /[._]data$/;

const RESULT_EXTENSIONS = [...Object.keys(FILE_KINDS), 'txt', 'json'];
const SNIFF_BYTES = 65_536;

/**
 * Whether overwriting a file could lose a model: it is one, even if damaged or of a format that is
 * not read, or it may be a part of one, or it is an archive.
 */
export function holdsModel(file: string): boolean {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.size) return false;
  const name = path.basename(file).replace(DATA_SUFFIX, '');
  if (hasModelExtension(name) || isNamedAsUnread(name)) return true;
  const probe = (): boolean => {
    const source = new FileSource(file);
    if (mayBeWeights(source) || isPacked(source) || explainUnread(source)) return true;
    return Boolean(locate(file));
  };
  return withoutRecording(() => unlessRefused(probe)) ?? false;
}

/** Bare weights have no header and any name, so all binary data counts but an earlier result. */
function mayBeWeights(source: FileSource): boolean {
  const extension = extensionOf(source.path);
  return !RESULT_EXTENSIONS.includes(extension) && prefixOf(source, SNIFF_BYTES).includes(0);
}
