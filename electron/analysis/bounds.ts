// Figures that are not the whole truth, and how they are marked.
import type { OperationId } from '../model/model';

/** Bits, so that the bound of a sum is that of its parts together. */
export const Bound = { exact: 0, lower: 1, upper: 2, approximate: 3 } as const;

export interface Figure {
  readonly amount: number;
  readonly bound: number;
}

/** One amount and its bound for each leaf, by id. */
export interface Figures {
  readonly byLeaf: Float64Array;
  readonly bounds: Uint8Array;
  /** The bound that applies to any group of operations, besides the bounds of those in it. */
  readonly groupBound?: number;
}

const SIGNS = ['', '≥ ', '≤ ', '≈ '];
const NAMES = ['exact', 'lower', 'upper', 'approximate'];

/** All that it would count is left out. */
export function isUnknown({ amount, bound }: Figure): boolean {
  return amount === 0 && (bound & Bound.lower) !== 0;
}

/** "1.5 M", "≥ 1.5 M" or "unknown". */
export function formatFigure(figure: Figure, format: (amount: number) => string): string {
  return isUnknown(figure) ? 'unknown' : SIGNS[figure.bound] + format(figure.amount);
}

/** The name of a figure's bound in JSON output. */
export function boundName(figure: Figure): string {
  return isUnknown(figure) ? 'unknown' : NAMES[figure.bound];
}

/** `gaps` says how many things each operation's amount leaves out. */
export function lowerBounds(gaps: Float64Array): Uint8Array {
  return new Uint8Array(gaps.map((count) => (count > 0 ? Bound.lower : Bound.exact)));
}

export function boundOf(
  { bounds, groupBound = Bound.exact }: Partial<Figures>,
  ids: readonly OperationId[],
): number {
  if (!bounds) return Bound.exact;
  return ids.reduce((bound, id) => bound | bounds[id], ids.length > 1 ? groupBound : Bound.exact);
}

export function sumOf(figures: Figures, ids: readonly OperationId[]): Figure {
  const amount = ids.reduce((sum, id) => sum + figures.byLeaf[id], 0);
  return { amount, bound: boundOf(figures, ids) };
}
