// Rules for every edge between two endpoints, whether it carries a value or not.
import type { DraftEdge } from '../draft';
import type { Endpoint } from './context';

/** Two box numbers below this make one exact key. */
const MAX_BOXES = 2 ** 26;

export type EdgeTarget = Omit<DraftEdge, 'source'>;

export function keyOfPair(from: number, to: number): number {
  return from * MAX_BOXES + to;
}

/** An edge that stands for several reaches a box if any of them is that box's own. */
export function merge(edge: DraftEdge, { value, leaves, enters }: EdgeTarget): void {
  if ((edge.leaves && !leaves) || (edge.enters && !enters)) edge.value = value;
  if (!leaves || (edge.leaves && leaves.own)) edge.leaves = leaves;
  if (!enters || (edge.enters && enters.own)) edge.enters = enters;
}

/** Inside a closed group; or inside a stack, but not inside the member that it shows. */
export function isImplied(from: Endpoint, to: Endpoint): boolean {
  if (from.box === to.box && !from.shown) return true;
  const hides = ({ hiddenIn }: Endpoint, other: Endpoint): boolean =>
    hiddenIn !== undefined && other.stacks.includes(hiddenIn);
  return hides(from, to) || hides(to, from);
}
