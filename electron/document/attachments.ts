import fs from 'node:fs';
import path from 'node:path';
import { parseSupported } from '../analysis/checks/checks';
import type { Attached, Attachment } from '../contract/document-api';
import type { Job } from '../contract/job';
import { prefixOf } from '../io/byte-source';
import { FileSource } from '../io/file-source';
import { InputError, unlessRefused } from '../io/input-error';
import { checkLimit } from '../io/limits';
import type { Answers } from './answers';
import type { SupportedList } from './findings';
import { locate } from './open/locate';
import type { Paths } from './paths';

/** A file that was dropped and is any larger is not taken for a list of operators. */
const LONGEST_LIST = 1 << 20;

/**
 * Gives a model a file that says something about it. Null for a dropped one that does not, and so
 * is for opening. Throws an `InputError` that names the file and the cause.
 */
export function* attach(
  attachment: Attachment,
  paths: Paths,
  answers: Answers,
): Job<Attached | null> {
  const { file, kind } = attachment;
  try {
    if (kind === 'supported') return answers.useSupported(supportedListIn(file));
    if (!kind && (!fs.statSync(file, { throwIfNoEntry: false })?.isFile() || isModel(file)))
      return null;

    const attached = (yield* answers.overlays.load(attachment)) ?? paths.attach(file);
    if (attached || !kind) return attached ?? guessSupported(file, paths, answers);
    throw new InputError('it is no profile, compute plan or table of names with values');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`cannot load ${path.basename(file)}: ${error.message}`);
  }
}

function supportedListIn(file: string): SupportedList {
  const source = new FileSource(file);
  checkLimit('fieldBytes', source.size);
  return { ...parseSupported(prefixOf(source, Infinity)), name: path.basename(file) };
}

/** Any text is a list of words, so this one has to name some of the model's operators. */
function guessSupported(file: string, { hierarchy }: Paths, answers: Answers): Attached | null {
  const list =
    fs.statSync(file).size <= LONGEST_LIST ? unlessRefused(() => supportedListIn(file)) : undefined;
  const isApt = hierarchy.model.operations.some(({ operator }) => list?.supports(operator));
  return list && isApt ? answers.useSupported(list) : null;
}

/** A file in a model's package stands for the model only if it is no more than that. */
function isModel(file: string): boolean {
  return unlessRefused(() => locate(file))?.path === file;
}
