// The one way to a file that the user names, and the rules for what it may replace.
import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../contract/job';
import { messageOf } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { isInput } from '../../io/inputs';
import type { Fill, ModelFiles, Package } from '../../io/write';
import { subJob } from '../../model/job';
import { copiesInto, lackingIn } from './copies';
import { destinationOf, findDestination, type Destination } from './destination';
import { replaceFiles, replaceFolder } from './drafts';
import { writeStream } from './streams';

export type Content =
  /** A model is told what its data file is called, should it need one. */
  | { readonly modelFiles: (dataName: string) => ModelFiles }
  | { readonly package: Package }
  | { readonly fill: Fill };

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
  if ('package' in output) return yield* writePackage(target, output, draftId);
  const files: ModelFiles =
    'fill' in output
      ? { model: output.fill }
      : output.modelFiles(`${path.basename(findDestination(target)?.path ?? target)}.data`);
  try {
    const destination = destinationOf(target);
    checkReplaceable(destination, output);
    if (destination.kind === 'file') yield* replace(destination.path, files, draftId);
    else if (files.data ?? files.inputs ?? files.sideFiles?.length)
      throw new InputError('a model with a data file needs a plain file');
    else yield* writeStream(destination, files.model);
  } catch (error) {
    throw writeError(target, error);
  }
}

function* writePackage(
  target: string,
  output: Output & { package: Package },
  draftId?: string,
): Job<void> {
  const { files, folders } = output.package;
  try {
    const destination = destinationOf(target, true);
    if (destination.kind !== 'file') throw new InputError('a package is a folder, so name one');
    checkReplaceable(destination, output);
    yield* replaceFolder(
      destination.path,
      folders,
      (draft) => copiesInto(draft, files, 1),
      draftId,
    );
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

/** Inputs belong to their model, so they replace only those of a model that is replaced too. */
function inputsFileOf(model: string): string {
  const { dir, name } = path.parse(model);
  const file = path.join(dir, `${name}.inputs.npz`);
  const old = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!old || (old.isFile() && fs.existsSync(model) && !isInput(file))) return file;
  throw new InputError(`its inputs’ file ${path.basename(file)} exists; choose another name`);
}

function* replace(file: string, files: ModelFiles, draftId?: string): Job<void> {
  const { model, data, inputs, sideFiles = [] } = files;
  const folder = path.dirname(file);
  const lacking = yield* subJob(lackingIn(folder, sideFiles), 0, 0);
  const beside = data
    ? [{ file: path.join(folder, data.name), fill: data.fill, share: DATA_SHARE }]
    : copiesInto(folder, lacking, DATA_SHARE);
  if (sideFiles.some(({ name }) => path.join(folder, name) === file)) {
    throw new InputError('its weights belong in a file of that name; choose another');
  }

  // The user did not name the data file, so it replaces nothing, not even one made meanwhile.
  const checkFree = (): void => {
    const taken = beside.find((each) => fs.lstatSync(each.file, { throwIfNoEntry: false }))?.file;
    if (taken === undefined) return;
    const remedy = isInput(taken) ? 'is part of the model;' : 'exists; remove it, or';
    throw new InputError(`its data file ${path.basename(taken)} ${remedy} choose another name`);
  };
  checkFree();
  const share = beside.length > 0 ? 1 - DATA_SHARE : 1;
  const companions = inputs ? [{ file: inputsFileOf(file), fill: inputs, share: 0 }] : [];
  yield* replaceFiles([...companions, ...beside, { file, fill: model, share }], draftId, checkFree);
}
