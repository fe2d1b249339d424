import { hashAttributes } from '../model/hash';
import type { IdLists } from '../model/id-lists';
import { holds, sizeOf, type StepRange } from './group';
import type { TopologicalOrder } from './topological-order';

/** Copies this large are alike by their wiring alone; smaller ones need equal attributes too. */
export const LARGE_COPY = 6;
/** This many copies that each have a branch of their own are time steps or heads, not a U-Net. */
const MANY_COPIES = 6;

export function reads(order: TopologicalOrder, reader: StepRange, other: StepRange): boolean {
  for (let step = reader.start; step < reader.end; step++) {
    if (order.sources.of(step).some((source) => holds(other, source))) return true;
  }
  return false;
}

/**
 * For each of some successive ranges, whether the one before could stand for it: they are wired
 * alike inside, and a fold would hide no edge that only some of them have, such as a U-Net's skips.
 */
export function findLikeNeighbours(
  order: TopologicalOrder,
  copies: readonly StepRange[],
): boolean[] {
  const whole = { start: copies[0].start, end: copies[copies.length - 1].end };
  const outside = ({ starts, items }: IdLists, { start, end }: StepRange): number[] => {
    const found: number[] = [];
    for (let at = starts[start]; at < starts[end]; at++) {
      if (items[at] >= 0 && !holds(whole, items[at]) && !order.isSide[items[at]])
        found.push(items[at]);
    }
    return found.length > 1 ? [...new Set(found)] : found;
  };
  const read = copies.map((copy) => outside(order.sources, copy));
  const fed = copies.map((copy) => outside(order.users, copy));
  const fedByAll = new Set(fed.reduce(intersect));
  const taps = fed.map((own) => own.filter((user) => !fedByAll.has(user)));

  const areMany = copies.length >= MANY_COPIES;
  const mayTap = areMany && areTappedAlike(order, copies.slice(0, -1), taps);
  const mayReadApart = areMany && !reads(order, copies[1], copies[0]);
  return copies.map(
    (copy, i) =>
      i > 0 &&
      areCopies(order, copies[i - 1], copy) &&
      (mayTap || taps[i - 1].length === 0) &&
      (mayReadApart || intersect(read[i], read[i - 1]).length === read[i].length),
  );
}

function intersect(a: number[], b: number[]): number[] {
  if (a.length <= 1) return b.includes(a[0]) ? a : [];
  const other = new Set(b);
  return a.filter((item) => other.has(item));
}

/** Each copy feeds the same operators from the same steps, and those read nothing else. */
function areTappedAlike(
  order: TopologicalOrder,
  copies: readonly StepRange[],
  taps: readonly number[][],
): boolean {
  const shapes = copies.map((copy, i) => {
    const sourcesOf = (tap: number): number[] =>
      order.sources.of(tap).filter((source) => source >= 0);
    const isOwn = taps[i].every((tap) => sourcesOf(tap).every((source) => holds(copy, source)));
    const describe = (tap: number): string =>
      `${order.hashes[tap]}@${sourcesOf(tap)[0] - copy.start}`;
    return isOwn ? taps[i].map(describe).join() : undefined;
  });
  return shapes.every((shape) => shape !== undefined && shape === shapes[0]);
}

function areCopies(order: TopologicalOrder, a: StepRange, b: StepRange): boolean {
  const size = sizeOf(a);
  if (size !== sizeOf(b) || !order.areAlike(a.start, b.start, size)) return false;
  if (size >= LARGE_COPY || mixesLayers(order, a)) return true;
  for (let i = 0; i < size; i++) {
    const [ours, theirs] = [order.operationAt(a.start + i), order.operationAt(b.start + i)];
    if (ours.attributes !== theirs.attributes && hashAttributes(ours) !== hashAttributes(theirs))
      return false;
  }
  return true;
}

/** Where normalization and activations are fused into the layers, these few make a whole block. */
function mixesLayers(order: TopologicalOrder, { start, end }: StepRange): boolean {
  let first: string | undefined;
  for (let step = start; step < end; step++) {
    const { kind, name } = order.operationAt(step).operator;
    if (kind === 'layer' && name !== (first ??= name)) return true;
  }
  return false;
}
