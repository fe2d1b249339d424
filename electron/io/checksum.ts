// Data that its file keeps a checksum of, which is verified once and only when the data is wanted.
import type { Job } from '../contract/job';
import type { ByteSource } from './byte-source';
import { InputError } from './input-error';

/** As much as is summed in about a millisecond. */
const CHUNK_BYTES = 1 << 20;

/** Continues a checksum over all of a source. */
export function* checksumOf(
  source: ByteSource,
  update: (bytes: Uint8Array, sum: number) => number,
  seed = 0,
): Job<number> {
  let sum = seed;
  for (let start = 0; start < source.size; start += CHUNK_BYTES) {
    if (start > 0) yield start / source.size;
    sum = update(source.read(start, Math.min(CHUNK_BYTES, source.size - start)), sum);
  }
  return sum;
}

/**
 * A source that throws `damage` once `isIntact` has failed. A small one finds that out at its first
 * read, and a large one in `verify`, whose callers share one pass that cancelling does not undo.
 */
export function checkedSource(
  source: ByteSource,
  isIntact: () => Job<boolean>,
  damage: string,
): ByteSource {
  let pass: Job<boolean> | undefined;
  let verdict: boolean | undefined;

  function* verify(): Job<void> {
    while (verdict === undefined) {
      // A pass that throws, as for a file that is locked, is begun anew by the next caller.
      const running = pass ?? isIntact();
      pass = undefined;
      const step = running.next();
      if (step.done) verdict = step.value;
      else {
        pass = running;
        yield step.value;
      }
    }
    if (!verdict) throw new InputError(damage);
  }

  return {
    size: source.size,
    origin: source.origin,
    verify,
    read(offset, length) {
      // One chunk is summed in a single step.
      if (verdict === undefined && source.size <= CHUNK_BYTES) verify().next();
      if (verdict === false) throw new InputError(damage);
      return source.read(offset, length);
    },
  };
}
