import type { Item } from './group';
import { NO_SOURCE, type TopologicalOrder } from './topological-order';
import { HUB } from './wiring-order';

/**
 * For each place between neighbouring items, how many values pass it: entry `i` is for the place
 * before item `i`. A value from outside counts where it has users on both sides. Hubs pass
 * everywhere and so do not count, unless they are made here.
 */
export function countCrossings(order: TopologicalOrder, items: readonly Item[]): Int32Array {
  const first = items[0].start;
  const itemOf = new Int32Array(items[items.length - 1].end - first);
  items.forEach(({ start, end }, item) => itemOf.fill(item, start - first, end - first));

  const changes = new Int32Array(items.length + 1);
  const pass = (from: number, to: number): void => {
    changes[from + 1]++;
    changes[to + 1]--;
  };
  const lastUser = itemOf.slice();
  const outer = new Map<number, { from: number; to: number; users: number }>();
  const { starts, items: sources } = order.sources;
  for (let offset = 0; offset < itemOf.length; offset++) {
    const item = itemOf[offset];
    for (let at = starts[first + offset]; at < starts[first + offset + 1]; at++) {
      const source = sources[at];
      if (source >= 0 && order.isSide[source]) continue;
      if (source >= first) lastUser[source - first] = item;
      if (source >= first || source === NO_SOURCE) continue;
      const { from, users } = outer.get(source) ?? { from: item, users: 0 };
      outer.set(source, { from, to: item, users: users + 1 });
    }
  }
  for (let offset = 0; offset < itemOf.length; offset++) pass(itemOf[offset], lastUser[offset]);
  for (const { from, to, users } of outer.values()) if (users < HUB.users) pass(from, to);

  for (let place = 1; place < changes.length; place++) changes[place] += changes[place - 1];
  return changes;
}
