import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../contract/job';
import { InputError } from '../io/input-error';
import { writeDirectly, writeInSteps, type Write } from '../io/write-atomically';
import type { FileFacts } from './details/details';

const WRITE_FAULTS: Partial<Record<string, string>> = {
  ENOENT: 'its folder does not exist',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'permission denied',
  ENOSPC: 'the disk is full',
};

/** Writes something that comes from a model. Throws an `InputError` that names the file and the cause. */
export function* writeOutput(
  target: string,
  model: FileFacts,
  fill: (write: Write) => Job<void>,
): Job<void> {
  try {
    if (isPartOf(model, target)) {
      throw new InputError('it is part of the model, which is never changed');
    }
    const isSpecial = fs.statSync(target, { throwIfNoEntry: false })?.isFile() === false;
    yield* isSpecial ? writeDirectly(target, fill) : writeInSteps(target, fill);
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
