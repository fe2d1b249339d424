import type { BlockKind } from '../contract/block-kind';
import { MAIN_KINDS } from './blocks/block';
import { countCrossings } from './crossings';
import { isGroup, newGroup, sizeOf, type GroupKind, type Item } from './group';
import type { TopologicalOrder } from './topological-order';
import { inLayers } from './transformer-layers';

/** A level of up to this many items is left as it is. What a module holds is what its author wrote. */
const MAX_ITEMS: Record<GroupKind | 'graph', number> = {
  graph: 30,
  module: 64,
  copy: 16,
  block: 64,
  cluster: 24,
  stack: Infinity,
};
/** Beside groups, this many loose operations are put in clusters to match. */
const LOOSE_BESIDE_GROUPS = 8;
const CLUSTER = { min: 4, maxChain: 12 };
/**
 * A cut that leaves a larger share in one piece has not divided anything. The top of a graph is cut
 * finer if that stays tidy, so that a U-Net shows as a U and not as blocks within clusters.
 */
const MAX_SHARE = { anywhere: 0.8, atTop: 0.3 };
const MAX_CROSSINGS = 8;
/** No level has more items than this, or than it is allowed anyway. */
const MAX_AFTER_CLUSTERS = 36;
const MAX_FIGURE = 48;
const CHUNKS = 12;
const LARGE_KINDS: readonly (BlockKind | undefined)[] = [
  'inverted-residual',
  'bottleneck',
  'residual',
  'separable',
  'inception',
  'cross-stage-partial',
  'pyramid-pooling',
  'mask',
  'rotary-angles',
];

/** Puts the loose operations of a crowded level in clusters, cutting where few values cross. */
export function makeClusters(
  order: TopologicalOrder,
  level: readonly Item[],
  kind: GroupKind | 'graph',
): readonly Item[] {
  const items = level.length > MAX_ITEMS[kind] ? inLayers(order, level) : level;
  const loose = items.filter(isLoose).length;
  const isMixed = kind === 'graph' && order.size > MAX_ITEMS.graph && loose < items.length;
  if (isFigure(items, kind)) return items;
  if (items.length <= MAX_ITEMS[kind] && !(isMixed && loose >= LOOSE_BESIDE_GROUPS)) return items;

  const ranges = cutWhere(items, (at) => !isLoose(items[at - 1]) || !isLoose(items[at]));
  const pieces = ranges.flatMap((range) => piecesOf(order, range, items.length, kind === 'graph'));
  return pieces.flatMap((piece) => (isCluster(piece, items) ? newGroup('cluster', piece) : piece));
}

/** An operation, or a block as small as a layer with its activation. */
function isLoose(item: Item): boolean {
  return !isGroup(item) || (item.kind === 'block' && !LARGE_KINDS.includes(item.block?.kind));
}

/** A level of attention and MLPs is the figure that one has come to see, unless it lies beside a stack. */
function isFigure(items: readonly Item[], kind: GroupKind | 'graph'): boolean {
  const isBesideStack =
    kind === 'graph' &&
    items.some((item) => item.kind === 'stack' && 3 * sizeOf(item) > items[items.length - 1].end);
  return items.length <= MAX_FIGURE && !isBesideStack && items.filter(isMainBlock).length >= 2;
}

function isMainBlock(item: Item): boolean {
  return isGroup(item) && item.block !== undefined && MAIN_KINDS.includes(item.block.kind);
}

export function isCrowded(items: readonly Item[], kind: GroupKind | 'graph'): boolean {
  return items.length > Math.max(MAX_AFTER_CLUSTERS, MAX_ITEMS[kind]) && !isFigure(items, kind);
}

function isCluster(piece: readonly Item[], level: readonly Item[]): boolean {
  // An operation that is a module of its own, such as `conv1`, is a landmark.
  const areAllNamed =
    piece.length <= CLUSTER.min + 2 && piece.filter(({ name }) => name).length > 1;
  return piece.length >= CLUSTER.min && piece.length < level.length && !areAllNamed;
}

function cutWhere(items: readonly Item[], isCut: (before: number) => boolean): Item[][] {
  const pieces: Item[][] = [];
  items.forEach((item, at) => {
    if (at === 0 || isCut(at)) pieces.push([]);
    pieces[pieces.length - 1].push(item);
  });
  return pieces;
}

function piecesOf(
  order: TopologicalOrder,
  range: Item[],
  levelSize: number,
  isTop: boolean,
): Item[][] {
  if (range.length < CLUSTER.min) return [range];
  const crossings = countCrossings(order, range);
  const apart = cutWhere(range, (at) => crossings[at] === 0);
  if (apart.length > 1) return apart.flatMap((piece) => piecesOf(order, piece, levelSize, isTop));
  if (range.length <= CLUSTER.maxChain) return [range];

  const divide = (share: number): Item[][] | undefined => {
    for (let limit = 1; limit <= MAX_CROSSINGS; limit++) {
      const pieces = cutWhere(range, (at) => crossings[at] <= limit);
      if (pieces.every(({ length }) => length <= share * levelSize))
        return joinChains(order, pieces);
    }
    return undefined;
  };
  const fine = isTop && range.length === levelSize ? divide(MAX_SHARE.atTop) : undefined;
  const boxesOf = ({ length }: Item[]): number => (length < CLUSTER.min ? length : 1);
  if (fine && fine.reduce((sum, piece) => sum + boxesOf(piece), 0) <= MAX_ITEMS.cluster)
    return fine;
  return divide(MAX_SHARE.anywhere) ?? range.map((item) => [item]);
}

/** Joins single operations that follow one another without a fork. */
function joinChains(order: TopologicalOrder, pieces: readonly Item[][]): Item[][] {
  const leadsOnlyToNext = ({ end }: Item): boolean =>
    order.users.lengthOf(end - 1) === 1 && order.users.firstOf(end - 1) === end;
  const joined: Item[][] = [];
  let chain: Item[] | undefined;
  for (const piece of pieces) {
    if (chain && piece.length === 1) chain.push(piece[0]);
    else joined.push((chain = [...piece]));
    if (piece.length > 1 || !leadsOnlyToNext(piece[0])) chain = undefined;
  }
  const starts = new Set(pieces.filter(({ length }) => length > 1).map(([first]) => first));
  return joined.flatMap((piece) => (starts.has(piece[0]) ? [piece] : shorten(order, piece)));
}

/** A long chain is cut after each pooling, and where it is still too long, before a layer. */
function shorten(order: TopologicalOrder, chain: Item[]): Item[][] {
  if (chain.length <= CLUSTER.maxChain) return [chain];
  const kindAt = (at: number): string => order.operationAt(chain[at].start).operator.kind;
  let start = 0;
  return cutWhere(chain, (at) => {
    const length = at - start;
    const isCut =
      length >= CLUSTER.maxChain ||
      (length >= CLUSTER.min && kindAt(at - 1) === 'pooling') ||
      (length >= 2 * CLUSTER.min && kindAt(at) === 'layer');
    if (isCut) start = at;
    return isCut;
  });
}

/** Even pieces, each ending at the narrowest place near where it should. */
export function chunk(order: TopologicalOrder, items: readonly Item[]): Item[] {
  const crossings = countCrossings(order, items);
  const size = Math.max(CLUSTER.min + 2, items.length / CHUNKS);
  const leeway = Math.floor(size / 3);
  const cuts = new Set<number>();
  for (let aim = size; aim + leeway + 1 < items.length; aim += size) {
    let best = Math.round(aim);
    for (let at = Math.round(aim) - leeway; at <= aim + leeway; at++) {
      if (crossings[at] < crossings[best]) best = at;
    }
    cuts.add(best);
  }
  const pieces = cutWhere(items, (at) => cuts.has(at));
  return pieces.map((piece) => (piece.length > 1 ? newGroup('cluster', piece) : piece[0]));
}
