// Transformer layers that no module holds, and that are too unlike to be a stack's members.
import type { BlockKind } from '../contract/block-kind';
import type { OperatorKind } from '../contract/operator-kind';
import { sharedOperatorOf } from '../semantics/roles';
import { isGroup, newGroup, type Item } from './group';
import type { TopologicalOrder } from './topological-order';

type Role = 'attention' | 'feed-forward' | 'norm' | 'sum' | 'foreign';

/** A block has the role of its kind, and a lone operation that of its operator's. */
const ROLES: Partial<Record<BlockKind | OperatorKind, Role>> = {
  attention: 'attention',
  mlp: 'feed-forward',
  'gated-mlp': 'feed-forward',
  moe: 'feed-forward',
  'layer-norm': 'norm',
  'rms-norm': 'norm',
  normalization: 'norm',
  layer: 'foreign',
  convolution: 'foreign',
  linear: 'foreign',
};

function roleOf(order: TopologicalOrder, item: Item): Role | undefined {
  if (item.kind === 'stack') return 'foreign';
  if (isGroup(item)) return item.block && ROLES[item.block.kind];
  const operation = order.operationAt(item.start);
  const { kind } = operation.operator;
  const isSum = kind === 'arithmetic' && sharedOperatorOf(order.context.model, operation) === 'add';
  return isSum ? 'sum' : ROLES[kind];
}

/** The items, with each run from an attention to a feed-forward block and its sum as one cluster. */
export function inLayers(order: TopologicalOrder, items: readonly Item[]): readonly Item[] {
  if (!items.some((item) => isGroup(item) && roleOf(order, item) === 'feed-forward')) return items;
  const roles = items.map((item) => roleOf(order, item));
  const result: Item[] = [];
  let [done, layers] = [0, 0];
  let attention: number | undefined;
  roles.forEach((role, at) => {
    if (role === 'foreign') attention = undefined;
    if (role === 'attention') attention ??= at;
    if (attention === undefined || role !== 'feed-forward' || roles[at + 1] !== 'sum') return;
    // Where the norms follow the sums, the skip starts at the norm before the block.
    const isPostNorm = order.users.of(items[at].start - 1).some((step) => step >= items[at].end);
    const hasNormFirst = !isPostNorm && attention > done && roles[attention - 1] === 'norm';
    const start = hasNormFirst ? attention - 1 : attention;
    const end = isPostNorm && roles[at + 2] === 'norm' ? at + 3 : at + 2;
    result.push(...items.slice(done, start), newGroup('cluster', items.slice(start, end)));
    [done, attention] = [end, undefined];
    layers++;
  });
  return layers > 1 ? [...result, ...items.slice(done)] : items;
}
