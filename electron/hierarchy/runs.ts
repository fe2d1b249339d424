import type { StepRange } from './group';

/** A range of a sequence that repeats itself every `period` places, at least twice over. */
export interface Run extends StepRange {
  readonly period: number;
}

/**
 * Every run that cannot be extended, with its shortest period. Two copies of a period hold two
 * successive multiples of it, so comparing only at those finds all runs in about n log n steps.
 */
export function findRuns(sequence: readonly number[]): Run[] {
  const { length } = sequence;
  const runs: Run[] = [];
  const longestAt = new Array<Run | undefined>(length).fill(undefined);

  for (let period = 1; 2 * period <= length; period++) {
    for (let at = 0; at + period < length; at += period) {
      if (sequence[at] !== sequence[at + period]) continue;
      const known = longestAt[at];
      const isKnown = known && period % known.period === 0 && at + period < known.end;
      const run = isKnown ? known : extend(sequence, at, period);
      if (!isKnown && run.end - run.start >= 2 * period) {
        runs.push(run);
        for (let place = run.start; place < run.end; place++) {
          const other = longestAt[place];
          if (!other || other.end - other.start < run.end - run.start) longestAt[place] = run;
        }
      }
      // Skip to the last multiple whose partner lies in this run.
      at = Math.max(at, Math.floor((run.end - period - 1) / period) * period);
    }
  }
  return runs;
}

function extend(sequence: readonly number[], at: number, period: number): Run {
  let start = at;
  let end = at + period;
  while (start > 0 && sequence[start - 1] === sequence[start - 1 + period]) start--;
  while (end < sequence.length && sequence[end] === sequence[end - period]) end++;
  return { start, end, period };
}
