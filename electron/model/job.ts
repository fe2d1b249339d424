import type { Job } from '../contract/job';

export type { Job };

/** Runs a job to its end. */
export function finish<Result>(job: Job<Result>, onProgress?: (fraction: number) => void): Result {
  for (;;) {
    const step = job.next();
    if (step.done) return step.value;
    onProgress?.(step.value);
  }
}

/** A job as the stretch from `from` to `to` of a longer one. */
export function* partOf<Result>(job: Job<Result>, from: number, to: number): Job<Result> {
  try {
    for (;;) {
      const step = job.next();
      if (step.done) return step.value;
      yield from + step.value * (to - from);
    }
  } catch (error) {
    // A cancellation must reach the job's own `finally` blocks.
    job.throw(error);
    throw error;
  }
}

/** Items of a few microseconds each, so that this many take a few milliseconds. */
const ITEMS_PER_STEP = 1024;

/** `Array.map` as a job. */
export function* mapping<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
): Job<Result[]> {
  const results: Result[] = [];
  for (let i = 0; i < items.length; i++) {
    results.push(convert(items[i], i));
    if ((i + 1) % ITEMS_PER_STEP === 0) yield i / items.length;
  }
  return results;
}
