import type { Job } from '../../model/job';
import { countCrossings, gainFromSwapping } from './crossings';
import { placeOf, type Level, type Node, type LayoutRow } from './level';

/** Small levels are cheap to polish, and are the ones that are seen whole. */
const SWEEPS = { small: 12, large: 4 };
const SMALL_LEVEL = 5000;
const MAX_PAIRS_TO_COMPARE = 400;

/** Orders each row from left to right, with few crossings. */
export function* orderRows(level: Level): Job<void> {
  const { rows } = level;
  orderDepthFirst(level);
  yield 0;
  let fewest = countCrossings(rows);
  let best = rows.map(({ nodes }) => nodes);

  const sweeps = level.nodes.length <= SMALL_LEVEL ? SWEEPS.small : SWEEPS.large;
  for (let sweep = 0; sweep < sweeps && fewest > 0; sweep++) {
    yield sweep / sweeps;
    const isDownwards = sweep % 2 === 0;
    const inTurn = isDownwards ? rows : rows.toReversed();
    for (const row of inTurn) sortByNeighbours(row, isDownwards, sweep % 4 >= 2);
    yield (sweep + 0.5) / sweeps;
    for (const row of inTurn) swapNeighbours(row);
    const crossings = countCrossings(rows);
    if (crossings < fewest) {
      fewest = crossings;
      best = rows.map(({ nodes }) => nodes);
    }
  }
  rows.forEach((row, rank) => setOrder(row, best[rank]));
}

/** A row's array is replaced rather than changed, so that keeping an order costs no copy. */
function setOrder(row: LayoutRow, nodes: Node[]): void {
  row.nodes = nodes;
  nodes.forEach((node, position) => (node.position = position));
}

/** Walks up from the deepest sink, taking inputs in their order. That alone untangles most models. */
function orderDepthFirst({ nodes, rows }: Level): void {
  const isPlaced = new Uint8Array(nodes.length);
  const place = (node: Node): void => {
    isPlaced[node.index] = 1;
    node.position = rows[node.rank].nodes.push(node) - 1;
  };
  const sinks = nodes.filter((node) => node.below.length === 0).sort((a, b) => b.rank - a.rank);

  for (const sink of sinks) {
    const pending = [sink];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (isPlaced[node.index]) continue;
      place(node);
      // A side output goes next to the user that led here, not at the end of its row.
      for (const { lower } of node.below) {
        const isSideOutput = lower.node.below.length === 0 && lower.node.above.length === 1;
        if (isSideOutput && !isPlaced[lower.node.index]) place(lower.node);
      }
      node.above.sort((a, b) => a.lower.offset - b.lower.offset || a.lower.order - b.lower.order);
      for (let i = node.above.length - 1; i >= 0; i--) pending.push(node.above[i].upper.node);
    }
  }
}

/** Sorts by the mean place of each node's neighbours on one side. A node with none stays put. */
function sortByNeighbours(row: LayoutRow, byUpper: boolean, flipsTies: boolean): void {
  if (row.nodes.length < 2) return;
  const segmentsOf = (node: Node): Node['above'] => (byUpper ? node.above : node.below);
  const movable: { node: Node; centre: number }[] = [];
  for (const node of row.nodes) {
    const segments = segmentsOf(node);
    let sum = 0;
    for (const segment of segments) sum += placeOf(byUpper ? segment.upper : segment.lower);
    if (segments.length > 0) movable.push({ node, centre: sum / segments.length });
  }
  if (flipsTies) movable.reverse();
  movable.sort((a, b) => a.centre - b.centre);

  let next = 0;
  setOrder(
    row,
    row.nodes.map((node) => (segmentsOf(node).length > 0 ? movable[next++].node : node)),
  );
}

function swapNeighbours(row: LayoutRow): void {
  if (row.nodes.length < 2) return;
  const nodes = [...row.nodes];
  const degree = (node: Node): number => node.above.length + node.below.length;
  const trySwap = (i: number): void => {
    const [left, right] = [nodes[i - 1], nodes[i]];
    if (degree(left) * degree(right) > MAX_PAIRS_TO_COMPARE) return;
    if (gainFromSwapping(left, right) > 0) [nodes[i - 1], nodes[i]] = [right, left];
  };
  for (let i = 1; i < nodes.length; i++) trySwap(i);
  for (let i = nodes.length - 2; i > 0; i--) trySwap(i);
  setOrder(row, nodes);
}
