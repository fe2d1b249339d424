import { checkLimit } from '../../limits';
import { decodeName } from '../../text';
import { ByteWriter } from './byte-writer';

/**
 * Turns the next part of a long value into bytes, and gives the step for the rest. It depends on
 * nothing but where the cursor stands, so any part of a weight can be made again on its own.
 */
export type Step = (out: ByteWriter) => Step | undefined;

/** About how many bytes one step writes. */
export const STEP_BYTES = 1 << 16;

const scratch = new ByteWriter();

/** All of a value, as a string. */
export function collect(first: Step): string {
  scratch.length = 0;
  for (let step: Step | undefined = first; step; step = step(scratch)) {
    checkLimit('fieldBytes', scratch.length);
  }
  return decodeName(scratch.written());
}

export function discard(first: Step): void {
  for (let step: Step | undefined = first; step; step = step(scratch)) scratch.length = 0;
}
