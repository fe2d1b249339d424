import { messageOf } from '../contract/wording';

/** A fault of the input rather than of the program. Its message is for the user. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A file that a model refers to is missing, or may not be read. */
export class FileError extends InputError {}

/** Why a file did not open, as a clause that can follow its name. */
export function causeOf(error: unknown): string {
  return error instanceof InputError ? error.message : `reading it failed (${messageOf(error)})`;
}
