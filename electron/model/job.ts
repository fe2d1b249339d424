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
