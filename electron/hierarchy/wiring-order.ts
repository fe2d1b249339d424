// An order for a level's items that depends on their wiring alone, so that like layers come out as
// like ranges, whatever order the file has them in.

import { DepthFirst, postorder } from '../model/depth-first';
import { IdLists } from '../model/id-lists';

/** A value with this many users, or with users in this many far-apart places, is a hub. */
export const HUB = { users: 8, places: 3, ranksApart: 8 };

/** Items numbered so that edges lead forwards. */
export interface Dag {
  /** For each item, the items that it reads, each once, by port. */
  readonly producers: IdLists;
  /** Breaks ties between side branches. */
  readonly hashes: Int32Array;
  /** Masks and angles are hubs, however few read them. */
  readonly isSide: (item: number) => boolean;
  /** Attention blocks that follow one another are far apart, however few items lie between. */
  readonly isAttention: (item: number) => boolean;
}

/** Depth first from the deepest sink, with hubs ahead and side branches right where they fork. */
export function orderByWiring(dag: Dag): number[] {
  const { producers, hashes } = dag;
  const items = Array.from(hashes, (_, item) => item);
  if (items.every((item) => item === 0 || producers.of(item).includes(item - 1))) return items;

  const users = producers.inverted(items.length);
  const ranks = depthsOf(producers, () => true);
  const isHub = items.map(
    (item) =>
      dag.isSide(item) ||
      (users.lengthOf(item) >= HUB.places && isSpreadOut(users.of(item), ranks, dag)),
  );
  // A hub feeds the first layer and the last alike, so it says nothing on how deep they are.
  const depths = isHub.includes(true) ? depthsOf(producers, (item) => !isHub[item]) : ranks;
  const deepestFirst = new IdLists();
  for (const item of items) {
    const own = producers.of(item);
    deepestFirst.addRow(own.length > 1 ? own.toSorted((a, b) => depths[b] - depths[a]) : own);
  }
  const sinks = items.filter((item) => users.lengthOf(item) === 0);
  sinks.sort((a, b) => ranks[b] - ranks[a] || hashes[a] - hashes[b]);

  const found = postorder(deepestFirst, [sinks[0]]);
  const hubs = found.filter((item) => isHub[item]);
  const trunk = hubs.length > 0 ? postorder(deepestFirst, [...hubs, sinks[0]]) : found;
  if (trunk.length === items.length) return trunk;

  const walk = new DepthFirst(deepestFirst);
  walkWithBranches(walk, trunk, dag, users);
  for (const sink of sinks) walk.visit(sink);
  return walk.postorder;
}

function depthsOf({ rows, starts, items }: IdLists, counts: (item: number) => boolean): Int32Array {
  const depths = new Int32Array(rows);
  for (let item = 0; item < rows; item++) {
    for (let at = starts[item]; at < starts[item + 1]; at++) {
      if (counts(items[at])) depths[item] = Math.max(depths[item], depths[items[at]] + 1);
    }
  }
  return depths;
}

function isSpreadOut(users: readonly number[], ranks: Int32Array, dag: Dag): boolean {
  if (users.length >= HUB.users) return true;
  const sorted = users.map((user) => ranks[user]).sort((a, b) => a - b);
  const apart = users.every(dag.isAttention) ? 1 : HUB.ranksApart;
  const gaps = sorted.filter((rank, i) => i > 0 && rank - sorted[i - 1] >= apart);
  return gaps.length + 1 >= HUB.places;
}

/** Follows the trunk, and takes each item off it as soon as all that it reads from it is there. */
function walkWithBranches(
  walk: DepthFirst,
  trunk: readonly number[],
  { producers, hashes }: Dag,
  users: IdLists,
): void {
  const isTrunk = new Uint8Array(producers.rows);
  for (const item of trunk) isTrunk[item] = 1;
  const followsTrunk = isTrunk.slice();
  const awaited = hashes.map((_, item) => {
    const count = producers.of(item).reduce((sum, producer) => sum + followsTrunk[producer], 0);
    if (count > 0) followsTrunk[item] = 1;
    return count;
  });

  for (const next of trunk) {
    const pending = [next];
    for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
      walk.visit(item);
      const freed = users.of(item).filter((user) => !isTrunk[user] && --awaited[user] === 0);
      for (const user of freed.sort((a, b) => hashes[b] - hashes[a] || b - a)) pending.push(user);
    }
  }
}
