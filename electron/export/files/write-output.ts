// The one way to a file that the user names, and the rules for what it may replace.
import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../contract/job';
import { messageOf } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { isInput } from '../../io/inputs';
import type { Fill, ModelFiles } from '../../io/write';
import { destinationOf, findDestination, type Destination } from './destination';
import { replaceFiles } from './drafts';
import { writeStream } from './streams';

export type Content =
  /** A model is told what its data file is called, should it need one. */
  { readonly modelFiles: (dataName: string) => ModelFiles } | { readonly fill: Fill };

/** An output must not take another model's place, and only the formats can tell one. */
export type Output = Content & { readonly mayReplace: (file: string) => boolean };

const WRITE_ERRORS: Partial<Record<string, string>> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  ELOOP: 'it is a link that leads back to itself',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'permission denied',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
};

/** Nearly all of a model's bytes are in its data file. */
const DATA_SHARE = 0.99;

export function writeError(target: string, error: unknown): InputError {
  const reason = WRITE_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
  return new InputError(`cannot write ${target}: ${reason}`);
}

/**
 * Throws an `InputError` that names the file and the reason. With a `draftId`, another thread can
 * call `removeDrafts`.
 */
export function* writeOutput(target: string, output: Output, draftId?: string): Job<void> {
  const files =
    'fill' in output
      ? { model: output.fill }
      : output.modelFiles(`${path.basename(findDestination(target)?.path ?? target)}.data`);
  try {
    const destination = destinationOf(target);
    checkReplaceable(destination, output);
    if (destination.kind === 'file') yield* replace(destination.path, files, draftId);
    else if (files.data) throw new InputError('a model with a data file needs a plain file');
    else yield* writeStream(destination, files.model);
  } catch (error) {
    throw writeError(target, error);
  }
}

function checkReplaceable({ kind, path: file }: Destination, output: Output): void {
  if (isInput(file)) {
    throw new InputError('it is part of the model or another input, which is never changed');
  }
  if (kind === 'file' && !output.mayReplace(file)) {
    throw new InputError(
      'it holds a model or other data of another kind; remove it, or choose another name',
    );
  }
}

function replace(file: string, { model, data }: ModelFiles, draftId?: string): Job<void> {
  if (!data) return replaceFiles([{ file, fill: model, share: 1 }], draftId);

  // The user did not name the data file, so it replaces nothing, not even one made meanwhile.
  const dataFile = path.join(path.dirname(file), data.name);
  const checkFree = (): void => {
    if (!fs.lstatSync(dataFile, { throwIfNoEntry: false })) return;
    const remedy = isInput(dataFile) ? 'is part of the model;' : 'exists; remove it, or';
    throw new InputError(`its data file ${data.name} ${remedy} choose another name`);
  };
  checkFree();
  const replacements = [
    { file: dataFile, fill: data.fill, share: DATA_SHARE },
    { file, fill: model, share: 1 - DATA_SHARE },
  ];
  return replaceFiles(replacements, draftId, checkFree);
}
