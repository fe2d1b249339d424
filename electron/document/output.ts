import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../contract/job';
import { InputError } from '../io/input-error';
import { writeDirectly, writeTogether, type ModelFiles, type Write } from '../io/write-atomically';
import type { FileFacts } from './details/details';

const WRITE_FAULTS: Partial<Record<string, string>> = {
  ENOENT: 'its folder does not exist',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'permission denied',
  ENOSPC: 'the disk is full',
};

export function textWriter(text: string): (write: Write) => Job<void> {
  return function* (write) {
    write(text);
    yield 1;
  };
}

/** Writes something that comes from a model. Throws an `InputError` that names the file and the cause. */
export function writeOutput(
  target: string,
  model: FileFacts,
  fill: (write: Write) => Job<void>,
): Job<void> {
  return writeModel(target, model, () => ({ model: fill }));
}

/** The same for a new model, which is told what its data file is called, should it need one. */
export function* writeModel(
  target: string,
  source: FileFacts,
  filesOf: (dataName: string) => ModelFiles,
): Job<void> {
  const files = filesOf(`${path.basename(target)}.data`);
  try {
    if (isPartOf(source, target)) {
      throw new InputError('it is part of the model, which is never changed');
    }
    const isSpecial = fs.statSync(target, { throwIfNoEntry: false })?.isFile() === false;
    if (files.data) {
      const { name } = files.data;
      if (isSpecial) throw new InputError('a model with a data file needs a plain file');
      if (isPartOf(source, path.join(path.dirname(target), name))) {
        throw new InputError(`its data file ${name} is part of the model, which is never changed`);
      }
    }
    yield* isSpecial ? writeDirectly(target, files.model) : writeTogether(target, files);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`cannot write ${target}: ${WRITE_FAULTS[code ?? ''] ?? message}`);
  }
}

function isPartOf({ path: own, sideFiles }: FileFacts, target: string): boolean {
  const isInPackage = path.resolve(target).startsWith(own + path.sep);
  return isInPackage || [own, ...sideFiles].some((source) => isSameFile(source, target));
}

function isSameFile(a: string, b: string): boolean {
  try {
    const [first, second] = [a, b].map((file) => fs.statSync(file, { bigint: true }));
    return first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false;
  }
}
