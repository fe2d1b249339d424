// The files that are copied along with a model: those beside it, or all of its package.
import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../contract/job';
import type { ByteSource } from '../../io/byte-source';
import { FileSource } from '../../io/file-source';
import { InputError } from '../../io/input-error';
import { withoutRecording } from '../../io/inputs';
import type { CopiedFile } from '../../io/write';
import { streamChunks } from '../protobuf/chunks';
import type { Replacement } from './drafts';

const BLOCK_BYTES = 1 << 22;

/** The copies of files below a folder, which have `share` of the progress between them. */
export function copiesInto(
  folder: string,
  files: readonly CopiedFile[],
  share: number,
): Replacement[] {
  const total = files.reduce((sum, { source }) => sum + source.size, 0) || 1;
  return files.map(({ name, source }) => ({
    file: path.join(folder, name),
    fill: (write) => streamChunks([source], write),
    share: (share * source.size) / total,
  }));
}

/** The side files that a folder lacks. Throws if it has other content under one of their names. */
export function* lackingIn(folder: string, files: readonly CopiedFile[]): Job<CopiedFile[]> {
  const lacking: CopiedFile[] = [];
  for (const each of files) {
    const file = path.join(folder, each.name);
    if (!fs.lstatSync(file, { throwIfNoEntry: false })) lacking.push(each);
    else if (!(yield* holds(file, each.source))) {
      throw new InputError(
        `its weights belong in ${each.name}, which that folder has with other content; choose another folder`,
      );
    }
  }
  return lacking;
}

function* holds(file: string, source: ByteSource): Job<boolean> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  if (source instanceof FileSource && fs.realpathSync(file) === source.path) return true;
  const other = withoutRecording(() => new FileSource(file));
  if (other.size !== source.size) return false;
  for (let at = 0; at < source.size; at += BLOCK_BYTES) {
    const length = Math.min(BLOCK_BYTES, source.size - at);
    if (!source.read(at, length).equals(other.read(at, length))) return false;
    yield at / source.size;
  }
  return true;
}
