import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Job } from '../../contract/job';

/** How long a job works before other questions get their turn, and how often it reports. */
const TURN_MS = 10;
const REPORT_MS = 80;

export function isJob(value: unknown): value is Job<unknown> {
  return Object.prototype.toString.call(value) === '[object Generator]';
}

/** Runs a job in turns. Rejects with the signal's reason once the job has cleaned up after itself. */
export async function runInTurns<Result>(
  job: Job<Result>,
  signal?: AbortSignal,
  onProgress?: (fraction: number) => void,
): Promise<Result> {
  let turnBegan = performance.now();
  let reported = turnBegan;
  for (;;) {
    const step = signal?.aborted ? job.throw(signal.reason) : job.next();
    if (step.done) return step.value;
    if (typeof step.value !== 'number') {
      await (signal ? untilAborted(step.value, signal) : step.value);
      continue;
    }
    const now = performance.now();
    if (now - turnBegan < TURN_MS) continue;
    if (now - reported > REPORT_MS) {
      reported = now;
      onProgress?.(step.value);
    }
    await nextTurn();
    turnBegan = performance.now();
  }
}

function untilAborted(waiting: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const resume = (): void => {
      signal.removeEventListener('abort', resume);
      resolve();
    };
    signal.addEventListener('abort', resume);
    void waiting.then(resume);
  });
}
