const STEP = 12;
/** Deeper rows step in by less, so that their names keep some room. */
const FULL_STEPS = 4;

/** How many levels of indentation the rows in view can all do without. A shallow tree keeps its own. */
export function sharedLevels(levels: readonly number[]): number {
  if (levels.length === 0) return 0;
  const excess = Math.max(...levels) - 1 - FULL_STEPS;
  return Math.max(Math.min(Math.min(...levels) - 1, excess), 0);
}

export function indentOf(level: number, shared: number): number {
  const steps = Math.max(level - 1 - shared, 0);
  return Math.min(steps, (steps + FULL_STEPS) / 2) * STEP;
}
