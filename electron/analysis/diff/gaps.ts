import { groupBy } from '../../model/group-by';
import { mix } from '../../model/hash';
import { NONE, type OperationId } from '../../model/model';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { OperationHashes } from './hashes';
import type { Pairing } from './pairing';

export type Direction = 'sources' | 'readers';

/** How many operations past an edit are looked at. */
const MAX_GAP = 64;
const MAX_OPTIONS = 4;

/** How many steps further away a pair may lie for being more alike. */
const HANDICAPS = [
  ['content', 0],
  ['form', 2],
  ['size', 4],
  ['operator', 6],
] as const;

/** The nearest like operations beyond those that have no partner, as when one was replaced. */
export function pairAcrossGap(
  pairing: Pairing,
  hashes: Both<OperationHashes>,
  first: Both<readonly OperationId[]>,
  direction: Direction,
): Both<OperationId> | undefined {
  const distances = both((side) => freeBeyond(pairing, side, first[side], direction));
  const options: { pair: Both<OperationId>; cost: number }[] = [];
  for (const [likeness, handicap] of HANDICAPS) {
    const alike = groupBy(distances[AFTER], ([id]) => hashes[AFTER].own[likeness][id]);
    for (const [before, distance] of distances[BEFORE]) {
      const nearest = alike.get(hashes[BEFORE].own[likeness][before])?.slice(0, MAX_OPTIONS);
      for (const [after, other] of nearest ?? []) {
        // A replacement is likelier than as many removals or insertions.
        const cost = handicap + distance + other + Math.abs(distance - other) / 2;
        options.push({ pair: [before, after], cost });
      }
    }
  }
  const best = options.sort((a, b) => a.cost - b.cost).slice(0, MAX_OPTIONS);
  const leadsAlike = ({ pair }: (typeof best)[number]): boolean => {
    const [ours, theirs] = both((side) => hashOfPairsBeyond(pairing, side, pair[side], direction));
    return ours === theirs;
  };
  return (best.filter(({ cost }) => cost === best[0].cost).find(leadsAlike) ?? best[0])?.pair;
}

/** A hash of the pairs that an operation leads to, past others that have no partner. */
export function hashOfPairsBeyond(
  pairing: Pairing,
  side: SideIndex,
  id: OperationId,
  direction: Direction,
): number {
  const free = [...freeBeyond(pairing, side, [id], direction).keys()];
  const reached = free.flatMap((each) => [
    ...pairing.sides[side][direction].view(each).subarray(0, MAX_GAP),
  ]);
  const keys = new Set(reached.map((each) => pairing.operations.keyOf(side, each)));
  return [...keys].reduce((sum, key) => (key === NONE ? sum : (sum + mix(1, key)) | 0), 0);
}

/** The unpaired operations beyond these, with their distances, the nearest first. */
function freeBeyond(
  { sides, operations }: Pairing,
  side: SideIndex,
  first: readonly OperationId[],
  direction: Direction,
): Map<OperationId, number> {
  const distances = new Map(first.slice(0, MAX_GAP).map((id) => [id, 0]));
  for (const [id, distance] of distances) {
    for (const next of sides[side][direction].of(id)) {
      if (distances.size >= MAX_GAP) return distances;
      if (!operations.has(side, next) && !distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return distances;
}
