// Transformer layers that no module holds, and that are too unlike to be a stack's members.
import { isGroup, newGroup, type Item } from './group';
import type { TopologicalOrder } from './topological-order';

const OTHER_LAYERS = ['layer', 'convolution', 'linear'];

/** The items, with each run from an attention to a feed-forward block and its sum as one cluster. */
export function inLayers(order: TopologicalOrder, items: readonly Item[]): readonly Item[] {
  const kindAt = (at: number): string => {
    const item = items[at] as Item | undefined;
    if (!item) return '';
    return isGroup(item) ? (item.block?.kind ?? '') : order.operationAt(item.start).operator.kind;
  };
  const isNorm = (at: number): boolean => kindAt(at).includes('norm');

  const result: Item[] = [];
  let [done, layers] = [0, 0];
  let attention: number | undefined;
  for (let at = 0; at < items.length; at++) {
    if (items[at].kind === 'stack' || OTHER_LAYERS.includes(kindAt(at))) attention = undefined;
    if (kindAt(at) === 'attention') attention ??= at;
    if (attention === undefined || !/mlp|moe/.test(kindAt(at))) continue;
    if (kindAt(at + 1) !== 'arithmetic') continue;
    // Where the norms follow the sums, the skip starts at the norm before the block.
    const isPostNorm = order.users.of(items[at].start - 1).some((step) => step >= items[at].end);
    const start = !isPostNorm && attention > done && isNorm(attention - 1) ? attention - 1 : attention;
    const end = isPostNorm && isNorm(at + 2) ? at + 3 : at + 2;
    result.push(...items.slice(done, start), newGroup('cluster', items.slice(start, end)));
    [done, attention] = [end, undefined];
    layers++;
  }
  return layers > 1 ? [...result, ...items.slice(done)] : items;
}
