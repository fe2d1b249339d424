import type { Job } from '../contract/job';
/** Makes something when it is first wanted, and keeps it. */
export function lazily<Made extends object>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}

/** Computes the result for an immutable object once, and keeps it as long as that lives. */
export function memoized<Key extends object, Made extends object | undefined>(
  make: (key: Key) => Made,
): (key: Key) => Made {
  const known = new WeakMap<Key, Made>();
  return (key) => {
    let made = known.get(key);
    if (!made) known.set(key, (made = make(key)));
    return made;
  };
}

/** Computes the result for each key once, and keeps it as long as the function lives. */
export function cached<Key, Made>(make: (key: Key) => Made): (key: Key) => Made {
  const known = new Map<Key, Made>();
  return (key) => {
    let made = known.get(key);
    if (made === undefined) known.set(key, (made = make(key)));
    return made;
  };
}

/** The options that are shown, and those that are about to replace them. */
const DEFAULT_CAPACITY = 2;

/** Keeps the latest result by its plain arguments, for a list that is asked for a page at a time. */
export function memoizeLatest<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let latest: { key: string; result: Result } | undefined;
  return (...args) => {
    const key = JSON.stringify(args);
    if (latest?.key !== key) latest = { key, result: compute(...args) };
    return latest.result;
  };
}

/** One run of a job. Each of its askers advances it in their own turn. */
interface Run<Result> {
  readonly job: Job<Result>;
  askers: number;
  outcome?: { readonly result: Result } | { readonly error: unknown };
}

/**
 * Keeps the most recently used results of a job. Those who ask at the same time share one run, which
 * is cancelled only when the last of them is. Failures are not kept.
 */
export function memoizeJob<Args extends unknown[], Result>(
  start: (...args: Args) => Job<Result>,
  capacity = DEFAULT_CAPACITY,
): (...args: Args) => Job<Result> {
  const runs = new Map<string, Run<Result>>();
  return function* (...args) {
    const key = JSON.stringify(args);
    const run = runs.get(key) ?? { job: start(...args), askers: 0 };
    runs.delete(key);
    runs.set(key, run);
    run.askers++;
    try {
      return yield* follow(run);
    } finally {
      run.askers--;
      if (run.askers === 0 && !(run.outcome && 'result' in run.outcome)) {
        runs.delete(key);
        cancel(run.job);
      }
      const idle = [...runs].filter(([, { askers }]) => askers === 0);
      for (const [oldest] of idle.slice(0, -capacity)) runs.delete(oldest);
    }
  };
}

function* follow<Result>(run: Run<Result>): Job<Result> {
  while (!run.outcome) {
    let step;
    try {
      step = run.job.next();
    } catch (error) {
      run.outcome = { error };
      break;
    }
    if (step.done) run.outcome = { result: step.value };
    else yield step.value;
  }
  if ('error' in run.outcome) throw run.outcome.error;
  return run.outcome.result;
}

function cancel(job: Job<unknown>): void {
  try {
    job.throw(new Error('cancelled'));
  } catch {
    // The job has run its `finally` blocks, and thrown the error back.
  }
}
