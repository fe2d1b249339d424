import { formatCount, messageOf } from '../contract/wording';

/** The errors in a tensor's data that have a remedy of their own. */
export type DataErrorKind =
  | 'missing-file'
  | 'escaping-file'
  | 'short-file'
  | 'length'
  | 'element-type'
  | 'encoding'
  | 'left-out';

/** An error in the input rather than in the program. Its message is for the user. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(
    message: string,
    readonly kind?: DataErrorKind,
  ) {
    super(message);
  }
}

/** A file that a model refers to is missing, or may not be read. */
export class FileError extends InputError {
  constructor(message: string, kind: DataErrorKind = 'missing-file') {
    super(message, kind);
  }
}

/** Why a file did not open, as a clause that can follow its name. */
export function reasonOf(error: unknown): string {
  return error instanceof InputError ? error.message : `reading it failed (${messageOf(error)})`;
}

/** An attempt's result or, if it throws an `InputError`, the fallback's. Any other is rethrown. */
export function unlessRefused<Result, Fallback = undefined>(
  attempt: () => Result,
  fallback?: (error: InputError) => Fallback,
): Result | Fallback {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof InputError) return fallback?.(error) as Fallback;
    throw error;
  }
}

export function endsEarly(size: number, declaredSize?: number): InputError {
  const expected = declaredSize ? ` of at least ${formatCount(declaredSize)}` : '';
  return new InputError(
    `it ends early, after ${formatCount(size)} bytes${expected}; the download or export may not have finished`,
  );
}
