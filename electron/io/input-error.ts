/** A fault of the input rather than of the program. Its message is for the user. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A file that a model refers to is missing, or may not be read. */
export class FileError extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
