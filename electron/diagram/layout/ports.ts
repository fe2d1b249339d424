import { EDGE } from '../../contract/picture/metrics';
import { placeOf, type Level, type Node, type Outlet, type Port, type Segment } from './level';

export const PORT_SPACING = 14;
/** A box grows to give its many edges room, but only so far. */
export const MAX_PORTS_WIDTH = 420;
const INLET_SPACING = 16;
const MARGIN = 10;

/** On each leaf, the straight edge meets the centre, and the others lie beside it as they come. */
export function spreadPorts({ nodes }: Level): void {
  for (const node of nodes) {
    spreadOutlets(node);
    reachOverLabels(node, node.movableOutlets);
  }
  for (const node of nodes) spreadInlets(node);
}

export function reachOverLabels(node: Node, outlets: readonly Outlet[]): void {
  for (const { offset, labelWidth } of outlets) {
    if (labelWidth > 0) node.reach = Math.max(node.reach, offset + EDGE.labelOffset + labelWidth);
  }
}

export function byUpper(a: Segment, b: Segment): number {
  return placeOf(a.upper) - placeOf(b.upper) || a.lower.order - b.lower.order;
}

/** Each outlet keeps clear of its neighbour's label. */
function spreadOutlets(node: Node): void {
  if (node.movableOutlets.length < 2) return;
  const pulls = new Map<Port, { sum: number; count: number }>();
  for (const { upper, lower } of node.below) {
    const { sum, count } = pulls.get(upper) ?? { sum: 0, count: 0 };
    pulls.set(upper, { sum: sum + placeOf(lower), count: count + 1 });
  }
  const pullOn = (outlet: Outlet): number => {
    const { sum, count } = pulls.get(outlet) ?? { sum: 0, count: 1 };
    return sum / count;
  };
  const outlets = node.movableOutlets.toSorted((a, b) => pullOn(a) - pullOn(b));

  const spacing = Math.min(INLET_SPACING, MAX_PORTS_WIDTH / outlets.length);
  let span = 0;
  outlets.forEach((outlet, i) => {
    outlet.offset = span;
    if (i < outlets.length - 1) span += spacing + outlet.labelWidth;
  });
  node.width = Math.max(node.width, span + 2 * MARGIN);
  const room = node.width / 2 - MARGIN;
  const wanted = node.below.find(({ isStraight }) => isStraight)?.upper.offset ?? span / 2;
  const centre = Math.min(Math.max(wanted, span - room), room);
  for (const outlet of outlets) outlet.offset -= centre;
}

function spreadInlets(node: Node): void {
  if (node.above.length < 2 || !node.above[0].lower.isMovable) return;
  const arrivals = node.above.toSorted(byUpper);
  const straight = arrivals.findIndex((segment) => segment.isStraight);
  const centre = straight >= 0 ? straight : (arrivals.length - 1) / 2;
  const room = node.width / 2 - MARGIN;
  arrivals.forEach(({ lower }, i) => {
    const onThisSide = i < centre ? centre : arrivals.length - 1 - centre;
    lower.offset = (i - centre) * Math.min(INLET_SPACING, room / Math.max(onThisSide, 1));
  });
}
