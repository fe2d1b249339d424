// A reshape keeps its elements' order, so it can only regroup the factors of its input's sizes.
// Where the old sizes put the borders between the axes, the new ones must have them too.
import { floorDivide } from '../../model/sizes/division';
import { isExpression, type Size } from '../../model/sizes/expression';

/** The sizes that were merged into one axis, the outermost first. */
export type Factors = readonly Size[];

/** What the reshape's own target says about where a size that varies should go. */
export interface Hints {
  /** The axis whose size follows from the others, or -1. */
  readonly wildcard: number;
  /** Whether the target computes this axis from this factor. */
  names(axis: number, factor: Size): boolean;
}

/** The products of all sizes before a factor or an axis, and of those up to its end. */
interface Span {
  readonly start: number;
  readonly end: number;
}

/**
 * The factors of each axis after a reshape to what were `sizes`, or undefined if a border would cut
 * through a factor that cannot be divided there.
 */
export function regroup(
  factors: Factors,
  sizes: readonly number[],
  before: (size: Size) => number,
  hints: Hints,
): Factors[] | undefined {
  const merged = mergeNumbers(factors);
  const [spans, axes] = [spansOf(merged.map(before)), spansOf(sizes)];
  const total = spans.at(-1)?.end ?? 1;
  if (!(total > 0) || total !== (axes.at(-1)?.end ?? 1)) return undefined;

  const result: Size[][] = sizes.map(() => []);
  const ones = spansOf(factors.map(before)).map((span, i) => ({ ...span, factor: factors[i] }));
  for (const [i, factor] of merged.entries()) {
    const { start, end } = spans[i];
    if (start === end) {
      const here = ones.filter((one) => one.start === start && one.end === start);
      const rank = here.findIndex((one) => one.factor === factor);
      const axis = axisOfOne(factor, start, rank, axes, hints);
      if (axis === undefined) return undefined;
      result[axis].push(factor);
      continue;
    }
    const pieces = split(factor, spans[i], axes, hints);
    if (!pieces) return undefined;
    for (const [axis, piece] of pieces) result[axis].push(piece);
  }
  return result;
}

/** Neighbouring numbers become one, which any border may then divide. Ones are dropped. */
function mergeNumbers(factors: Factors): Size[] {
  const merged: Size[] = [];
  for (const factor of factors) {
    const last = merged.at(-1);
    if (typeof factor === 'number' && typeof last === 'number') merged.splice(-1, 1, last * factor);
    else if (factor !== 1) merged.push(factor);
  }
  return merged;
}

function spansOf(sizes: readonly number[]): Span[] {
  let end = 1;
  return sizes.map((size) => ({ start: end, end: (end *= size) }));
}

/** A factor that was 1 lies on a border, so it could join either side. It is the `rank`th 1 there. */
function axisOfOne(
  factor: Size,
  position: number,
  rank: number,
  axes: readonly Span[],
  hints: Hints,
): number | undefined {
  const near = [...axes.keys()].filter((i) => axes[i].start <= position && position <= axes[i].end);
  const ones = near.filter((i) => axes[i].start === axes[i].end);
  // The last axis holds features, so [sequence, batch, features] becomes rows of features.
  const leading = near.filter((i) => i < axes.length - 1);
  return (
    near.find((axis) => hints.names(axis, factor)) ??
    ones.at(Math.min(rank, ones.length - 1)) ??
    near.find(
      (axis) => axis === hints.wildcard && (leading.length === 0 || leading.includes(axis)),
    ) ??
    leading.at(-1) ??
    near.at(0)
  );
}

/** A factor's part in each axis that it reaches into. Only one part of a formula varies. */
function split(
  factor: Size,
  { start, end }: Span,
  axes: readonly Span[],
  hints: Hints,
): [axis: number, piece: Size][] | undefined {
  const pieces = axes
    .map((axis, i): [number, number] => [i, Math.min(end, axis.end) / Math.max(start, axis.start)])
    .filter(([, piece]) => piece > 1);
  if (!pieces.every(([, piece]) => Number.isInteger(piece))) return undefined;
  if (!isExpression(factor)) return pieces;
  // Of a product whose order was lost, nobody can say which part goes where.
  if (pieces.length > 1 && factor.terms.some(({ atoms }) => atoms.length > 1)) return undefined;

  const [varying] =
    pieces.find(([axis]) => hints.names(axis, factor)) ??
    pieces.find(([axis]) => axis === hints.wildcard) ??
    pieces[0];
  return pieces.map(([axis, piece]) => [
    axis,
    axis === varying ? floorDivide(factor, end / start / piece) : piece,
  ]);
}
