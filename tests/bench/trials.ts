import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Times in milliseconds, memory in bytes and counts; or, instead, why there are none. */
export type Figures = Record<string, number> | { failure: string };

/** The heap that the app gives to a document's worker. */
const HEAP = '--max-old-space-size=3500';
/** A run this long, in milliseconds, varies too little to be worth repeating. */
const LONG_RUN = 20_000;

/** This process's, in bytes. On Linux, `maxRSS` starts at the size of the process that began it. */
export function peakMemory() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS * 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]) * 1024;
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Each figure's median over several runs. */
export async function repeated(runs: number, run: () => Figures | Promise<Figures>) {
  const results = [];
  while (results.length < runs) {
    const start = performance.now();
    const figures = await run();
    if ('failure' in figures) return figures;
    results.push(figures);
    if (performance.now() - start > LONG_RUN) break;
  }
  const medianOf = (key: string) => [key, median(results.map((figures) => figures[key]))];
  return Object.fromEntries(Object.keys(results[0]).map(medianOf));
}

/** `timed` does some work, and notes in `figures` how many milliseconds that took. */
export function stopwatch() {
  const figures: Record<string, number> = {};
  async function timed(stage: string, work) {
    const start = performance.now();
    const result = await work();
    figures[stage] = performance.now() - start;
    return result;
  }
  return { figures, timed };
}

/** `args` are a suite, one of its cases and that case's arguments. */
export function inFreshProcess(args: string[], limit: number, flags: string[] = []): Figures {
  const script = fileURLToPath(new URL(/* @vite-ignore */ 'measure.mjs', import.meta.url));
  const { status, error, stdout, stderr } = spawnSync(
    process.execPath,
    [HEAP, ...flags, script, ...args],
    {
      encoding: 'utf8',
      timeout: limit * 1000,
    },
  );
  if (status === 0) return JSON.parse(stdout);
  if (error?.code === 'ETIMEDOUT') return { failure: `over ${limit} s` };
  if (stderr.includes('out of memory')) return { failure: 'out of memory' };
  return { failure: /^\w*Error.*?: (.*)/m.exec(stderr)?.[1] ?? 'crashed' };
}
