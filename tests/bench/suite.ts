import type { Figures } from './trials';

/** What the command line asks for, and the means to measure it. */
export interface Bench {
  /** For generated files. It is removed at the end. */
  folder: string;
  /** Models that were named on the command line, as absolute paths. */
  files: string[];
  /** In seconds: when to give up on a run. */
  limit: number;
  baselines: boolean;
  window: boolean;
  /** Whether `--match` lets a subject of this name in. */
  wants(subject: string): boolean;
  /** The medians of a case's figures, each run in a fresh process, with its peak `memory`. */
  measure(subject: string, caseName: string, ...args: string[]): Promise<Figures>;
  /** The same for a measurement that starts its own process. */
  repeat(subject: string, label: string, run: () => Figures | Promise<Figures>): Promise<Figures>;
}

/** The default export of each file in suites/. */
export interface Suite {
  /**
   * Each runs in a process of its own and gives its figures. It should load the code that it
   * measures with `import()`, so that no case pays for another's.
   */
  cases: Record<string, (...args: string[]) => Promise<Record<string, number>>>;
  /** Flags for Node, by case. */
  flags?: Record<string, string[]>;
  /** Gives its tables and their targets as Markdown, or nothing if it had nothing to measure. */
  run(bench: Bench): Promise<string>;
}

/** By name. */
export const SUITES: Record<string, () => Promise<Suite>> = Object.fromEntries(
  Object.entries(import.meta.glob<Suite>('./suites/*.ts', { import: 'default' })).map(
    ([file, load]) => [file.slice('./suites/'.length, -'.ts'.length), load],
  ),
);
