import type { OperationId } from '../../model/model';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Labels } from './labels';
import type { Pairing } from './pairing';

export type Direction = 'sources' | 'readers';

/** How many operations past an edit are looked at. */
const WIDEST_GAP = 64;

/** In steps: how much further away a pair may lie for being more alike. */
const HANDICAPS = [
  ['content', 0],
  ['form', 2],
  ['operator', 6],
] as const;

/** The nearest like operations beyond those that have no partner, as when one was replaced. */
export function pairAcrossGap(
  pairing: Pairing,
  labels: Both<Labels>,
  first: Both<readonly OperationId[]>,
  direction: Direction,
): Both<OperationId> | undefined {
  const distances = both((side) => freeBeyond(pairing, side, first[side], direction));
  let best: { pair: Both<OperationId>; cost: number } | undefined;
  for (const [likeness, handicap] of HANDICAPS) {
    const nearest = new Map<number, OperationId>();
    for (const id of [...distances[AFTER].keys()].reverse()) {
      nearest.set(labels[AFTER].own[likeness][id], id);
    }
    for (const [before, distance] of distances[BEFORE]) {
      const after = nearest.get(labels[BEFORE].own[likeness][before]);
      if (after === undefined) continue;
      const cost = handicap + distance + (distances[AFTER].get(after) ?? 0);
      if (!best || cost < best.cost) best = { pair: [before, after], cost };
    }
  }
  return best?.pair;
}

/** With their distances, the nearest first. */
function freeBeyond(
  { sides, operations }: Pairing,
  side: SideIndex,
  first: readonly OperationId[],
  direction: Direction,
): Map<OperationId, number> {
  const distances = new Map(first.slice(0, WIDEST_GAP).map((id) => [id, 0]));
  for (const [id, distance] of distances) {
    for (const next of sides[side][direction][id]) {
      if (distances.size >= WIDEST_GAP) return distances;
      if (!operations.has(side, next) && !distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return distances;
}
