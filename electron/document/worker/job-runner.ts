import { PerformanceObserver, constants } from 'node:perf_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import v8 from 'node:v8';
import type { Job } from '../../contract/job';
import { InputError } from '../../io/input-error';

/** How long a job works before other requests get their turn, and how often it reports. */
const TURN_MS = 3;
const REPORT_MS = 80;

/** Past this share of the heap, V8 does little but collect garbage, and soon aborts. */
const MAX_HEAP_SHARE = 0.75;

export function isJob(value: unknown): value is Job<unknown> {
  return Object.prototype.toString.call(value) === '[object Generator]';
}

let heap: AbortController | undefined;

/** Aborts when a full collection leaves the heap nearly full, which ends the jobs that are running. */
function watchHeap(): AbortSignal {
  if (heap) return heap.signal;
  new PerformanceObserver((list) => {
    const entries = list.getEntries() as { detail?: { kind: number } }[];
    if (!entries.some(({ detail }) => detail?.kind === constants.NODE_PERFORMANCE_GC_MAJOR)) return;
    const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
    if (used < MAX_HEAP_SHARE * limit) return;
    heap?.abort(new InputError('this needs more memory than Netloupe has for one model'));
    heap = new AbortController();
  }).observe({ type: 'gc' });
  return (heap = new AbortController()).signal;
}

interface RunOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
  /** After its first turn, the job runs only while no other does. */
  readonly isBackground?: boolean;
}

const foreground = new Set<Promise<unknown>>();

/** Runs a job in turns. Rejects with the signal's reason once the job has cleaned up after itself. */
export function runInTurns<Result>(job: Job<Result>, options: RunOptions = {}): Promise<Result> {
  const run = takeTurns(job, options);
  if (options.isBackground) return run;
  foreground.add(run);
  return run.finally(() => foreground.delete(run));
}

async function takeTurns<Result>(
  job: Job<Result>,
  { signal, onProgress, isBackground }: RunOptions,
): Promise<Result> {
  const heapFull = watchHeap();
  let turnBegan = performance.now();
  let reported = turnBegan;
  for (;;) {
    const stop = signal?.aborted ? signal : heapFull;
    const step = stop.aborted ? job.throw(stop.reason) : job.next();
    if (step.done) return step.value;
    if (typeof step.value !== 'number') {
      await untilAborted(step.value, signal);
      continue;
    }
    const now = performance.now();
    if (now - turnBegan < TURN_MS) continue;
    if (now - reported > REPORT_MS) {
      reported = now;
      onProgress?.(step.value);
    }
    await nextTurn();
    while (isBackground && foreground.size > 0 && !signal?.aborted)
      await untilAborted(Promise.allSettled(foreground), signal);
    turnBegan = performance.now();
  }
}

function untilAborted(waiting: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const resume = (): void => {
      signal?.removeEventListener('abort', resume);
      resolve();
    };
    signal?.addEventListener('abort', resume);
    void waiting.then(resume);
  });
}
