import fs from 'node:fs';
import path from 'node:path';
import { explainUnread, isNamedAsUnread } from '../formats/unread';
import { FileSource } from '../io/file-source';
import { unlessRefused } from '../io/input-error';
import { withoutRecording } from '../io/inputs';
import { isPacked } from './archives';
import { locate } from './locate';
import { hasModelExtension } from './recognise';

/** A file of bare weights is known only by its model's name before this. */
const DATA_SUFFIX = /[._]data$/;

/**
 * Whether overwriting a file could lose a model: it is one, even if damaged or of a format that is
 * not read, or it is a part of one, or an archive.
 */
export function holdsModel(file: string): boolean {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.size) return false;
  const name = path.basename(file).replace(DATA_SUFFIX, '');
  if (hasModelExtension(name) || isNamedAsUnread(name)) return true;
  const probe = (): boolean => {
    const source = new FileSource(file);
    return isPacked(source) || explainUnread(source) !== undefined || Boolean(locate(file));
  };
  return withoutRecording(() => unlessRefused(probe)) ?? false;
}
