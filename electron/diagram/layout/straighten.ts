import type { Level, Node, Segment } from './level';
import { byUpper } from './ports';

const MAIN_PATH_PRIORITY = 1e9;
const LANE_PRIORITY = 1e3;

/**
 * Chooses the segments that are drawn vertically: at most one above and one below each node, and
 * none that cross. Returns a node of the main path, all of which is straight.
 */
export function straighten(level: Level): Node | undefined {
  const mainPath = findMainPath(level);
  const onMainPath = new Set(mainPath.segments);
  level.rows.forEach(({ nodes }, rank) => {
    const width = level.rows[rank + 1]?.nodes.length ?? 0;
    for (const segment of heaviestWithoutCrossing(nodes, width, onMainPath)) {
      segment.isStraight = true;
    }
  });
  return mainPath.end;
}

/** The path through the most important nodes; among equals, the one in the middle. */
function findMainPath({ nodes, rows }: Level): { segments: Segment[]; end: Node | undefined } {
  const totals = new Float64Array(nodes.length);
  const totalAbove = ({ upper }: Segment): number => totals[upper.node.index];
  const bestAbove = (node: Node): number =>
    node.above.reduce((best, segment) => Math.max(best, totalAbove(segment)), 0);

  let end: Node | undefined;
  for (const row of rows) {
    for (const node of row.nodes) {
      totals[node.index] = node.importance + bestAbove(node);
      if (!end || totals[node.index] > totals[end.index]) end = node;
    }
  }

  const segments: Segment[] = [];
  for (let node = end; node && node.above.length > 0;) {
    const best = bestAbove(node);
    const candidates = node.above.filter((segment) => totalAbove(segment) === best).sort(byUpper);
    const chosen = candidates[(candidates.length - 1) >> 1];
    segments.push(chosen);
    node = chosen.upper.node;
  }
  return { segments, end };
}

function priorityOf({ upper, lower }: Segment): number {
  if (upper.node.role === 'lane' && lower.node.role === 'lane') return LANE_PRIORITY;
  return 1 / upper.node.below.length + 1 / lower.node.above.length;
}

interface Chain {
  readonly total: number;
  readonly last: Segment;
  readonly rest: Chain | undefined;
}

/** The heaviest increasing subsequence of the segments below a row, by a Fenwick tree of maxima. */
function heaviestWithoutCrossing(
  nodes: readonly Node[],
  lowerWidth: number,
  onMainPath: ReadonlySet<Segment>,
): Segment[] {
  if (nodes.length === 1 && nodes[0].below.length <= 1) return nodes[0].below;

  const tree = new Array<Chain | undefined>(lowerWidth + 1);
  const heavier = (a: Chain | undefined, b: Chain | undefined): Chain | undefined =>
    !a || (b && b.total > a.total) ? b : a;
  const bestLeftOf = (position: number): Chain | undefined => {
    let best: Chain | undefined;
    for (let i = position; i > 0; i -= i & -i) best = heavier(best, tree[i]);
    return best;
  };

  for (const node of nodes) {
    // All of a node's chains are made before any is stored, so that none extends another.
    const chains = node.below.map((last): Chain => {
      const rest = bestLeftOf(last.lower.node.position);
      const priority = onMainPath.has(last) ? MAIN_PATH_PRIORITY : priorityOf(last);
      return { total: (rest?.total ?? 0) + priority, last, rest };
    });
    for (const chain of chains) {
      for (let i = chain.last.lower.node.position + 1; i <= lowerWidth; i += i & -i) {
        tree[i] = heavier(tree[i], chain);
      }
    }
  }

  const chosen: Segment[] = [];
  for (let chain = bestLeftOf(lowerWidth); chain; chain = chain.rest) chosen.push(chain.last);
  return chosen;
}
