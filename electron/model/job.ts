import type { Job } from '../contract/job';
import { InputError } from '../io/input-error';

/** Steps of a few microseconds each, so that this many take a few milliseconds. */
const STEPS_BETWEEN_PAUSES = 1024;

/** Whether a job that goes through operations or values should yield at this step. */
export function isPause(step: number, interval = STEPS_BETWEEN_PAUSES): boolean {
  return step % interval === 0;
}

export type { Job };

/** Runs a job that never waits to its end. */
export function finish<Result>(job: Job<Result>, onProgress?: (fraction: number) => void): Result {
  for (;;) {
    const step = job.next();
    if (step.done) return step.value;
    if (typeof step.value !== 'number') throw new Error('This job must be run in turns');
    onProgress?.(step.value);
  }
}

/** A job as the range from `from` to `to` of a longer one. */
export function* subJob<Result>(job: Job<Result>, from: number, to: number): Job<Result> {
  try {
    for (;;) {
      const step = job.next();
      if (step.done) return step.value;
      yield typeof step.value === 'number' ? from + step.value * (to - from) : step.value;
    }
  } catch (error) {
    // A cancellation must reach the job's own `finally` blocks.
    job.throw(error);
    throw error;
  }
}

/** `Array.map` as a job. */
export function* mapping<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
): Job<Result[]> {
  const results: Result[] = [];
  for (let i = 0; i < items.length; i++) {
    results.push(convert(items[i], i));
    if (isPause(i + 1)) yield i / items.length;
  }
  return results;
}

/** Runs a job for each item in turn. Each has a share of the progress by its size. */
export function* mapJobs<Item, Result>(
  items: readonly Item[],
  sizeOf: (item: Item) => number,
  start: (item: Item) => Job<Result>,
): Job<Result[]> {
  const total = items.reduce((sum, item) => sum + sizeOf(item), 0);
  const results: Result[] = [];
  let done = 0;
  for (const item of items) {
    const [from, to] = [done / total, (done += sizeOf(item)) / total];
    yield from;
    results.push(yield* subJob(start(item), from, to));
  }
  return results;
}

/** A job's `then`. */
export function* mapJob<From, To>(job: Job<From>, transform: (result: From) => To): Job<To> {
  return transform(yield* job);
}

/** Puts what could not be done before the reason that an `InputError` gives. */
export function* explaining<Result>(action: string, job: Job<Result>): Job<Result> {
  try {
    return yield* job;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${action}: ${error.message}`) : error;
  }
}

/** A job's `await`. */
export function* waitFor<Result>(promise: Promise<Result>): Job<Result> {
  let outcome: PromiseSettledResult<Result> | undefined;
  const settled = Promise.allSettled([promise]).then((outcomes) => void ([outcome] = outcomes));
  // A job that several askers share is resumed by each of them.
  while (!outcome) yield settled;
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
