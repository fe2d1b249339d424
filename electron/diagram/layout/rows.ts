import { mapping, subJob, type Job } from '../../model/job';
import { newInlet, newOutlet, type Inlet, type Level, type Link, type Port } from './level';
import { Ordering, assignRanks } from './ranks';

const MIN_LOOSE_PER_ROW = 4;

/** Puts a level's nodes in rows, and cuts its links into segments between neighbouring rows. */
export function* fillRows(level: Level): Job<void> {
  // A search alone might cut a loop elsewhere than at the links that are known to close it.
  let ordering = orderingOf(
    level,
    level.links.filter(({ leadsBack }) => !leadsBack),
  );
  const closesCycle = ({ leadsBack, outlet, inlet }: Link): boolean =>
    leadsBack || ordering.closesCycle(outlet.node.index, inlet.node.index);
  let { links } = level;
  if (links.some(closesCycle)) {
    links = links.flatMap((link) => (closesCycle(link) ? detour(link) : link));
    ordering = orderingOf(level, links);
  }

  yield 0.2;
  const rowCount = rankNodes(level, links, assignRanks(ordering));
  yield* subJob(mapping(links, cutIntoSegments), 0.5, 1);
  level.rows = Array.from({ length: rowCount }, () => ({ nodes: [], top: 0, bottom: 0 }));
}

function orderingOf(level: Level, links: readonly Link[]): Ordering {
  const from = links.map(({ outlet }) => outlet.node.index);
  const to = links.map(({ inlet }) => inlet.node.index);
  return new Ordering(level.nodes.length, from, to);
}

/**
 * Replaces a link that closes a cycle by three that lead down: from a turn above its target to
 * that target, from its source to a turn below, and from the one turn to the other.
 */
function detour(link: Link): Link[] {
  const { level, outlet, inlet } = link;
  const [top, bottom] = [level.addNode('turn'), level.addNode('turn')];
  const standIn = (from: Link['outlet'], to: Inlet): Link => ({
    level,
    outlet: from,
    inlet: to,
    detour: undefined,
  });
  link.detour = standIn(newOutlet(top), newInlet(bottom, 1));
  return [standIn(newOutlet(top), inlet), standIn(outlet, newInlet(bottom)), link.detour];
}

/** Entries get the first row to themselves, and exits the last. Returns the number of rows. */
function rankNodes(level: Level, links: readonly Link[], ranks: Int32Array): number {
  const inner = level.nodes.filter(({ role }) => role !== 'entry' && role !== 'exit');
  const has = (role: string): number => Number(level.nodes.some((node) => node.role === role));
  const isLinked = new Uint8Array(level.nodes.length);
  for (const { outlet, inlet } of links) {
    isLinked[outlet.node.index] = isLinked[inlet.node.index] = 1;
  }
  const linked = inner.filter(({ index }) => isLinked[index]);
  const first = linked.reduce((min, { index }) => Math.min(min, ranks[index]), Infinity);
  const entryRows = has('entry');
  for (const node of linked) node.rank = entryRows + ranks[node.index] - first;

  // Boxes without links, such as the other branch of an If, fill rows from the top.
  const loose = inner.filter(({ index }) => !isLinked[index]);
  const perRow = Math.max(MIN_LOOSE_PER_ROW, Math.floor(Math.sqrt(loose.length) / 2));
  loose.forEach((node, i) => (node.rank = entryRows + Math.floor(i / perRow)));

  const exitRank = inner.reduce((max, { rank }) => Math.max(max, rank + 1), entryRows);
  for (const node of level.nodes) if (node.role === 'exit') node.rank = exitRank;
  return exitRank + has('exit');
}

function cutIntoSegments({ level, outlet, inlet }: Link): void {
  const { lanes } = outlet;
  const lanesNeeded = inlet.node.rank - outlet.node.rank - 1;
  const portAfter = (laneCount: number): Port =>
    laneCount === 0 ? outlet : { node: lanes[laneCount - 1], offset: 0 };

  while (lanes.length < lanesNeeded) {
    const lane = level.addNode('lane');
    lane.rank = outlet.node.rank + lanes.length + 1;
    join(portAfter(lanes.length), newInlet(lane));
    lanes.push(lane);
  }
  join(portAfter(lanesNeeded), inlet);
}

function join(upper: Port, lower: Inlet): void {
  const segment = { upper, lower, isStraight: false };
  upper.node.below.push(segment);
  lower.node.above.push(segment);
}
