import { InputError } from '../io/input-error';

/** Undefined if the attempt finds the input at fault. Any other error is thrown. */
export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
