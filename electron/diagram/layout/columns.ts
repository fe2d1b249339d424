import type { Job } from '../../model/job';
import { xOf, type Level, type Node } from './level';
import { Ordering } from './ranks';

const GAPS = { betweenBoxes: 26, besideLane: 20, betweenLanes: 11 };
/** Frames that are entered and left at different places would make a staircase; past this, an edge leads back. */
const MAX_DRIFT = 200;
const RELAXATION_PASSES = 6;

/** Nodes joined by straight segments, which move as one. */
class Column {
  x = NaN;
  /** Where its first segment lies, from `x`. */
  axis: number | undefined;
  readonly members: { node: Node; shift: number }[] = [];
  readonly onLeft: Neighbour[] = [];
  readonly onRight: Neighbour[] = [];

  constructor(readonly index: number) {}

  moveTo(x: number): void {
    this.x = x;
    for (const { node, shift } of this.members) node.x = x + shift;
  }

  /** NaN stands for a neighbour that has no place yet, and never wins a comparison. */
  get leftLimit(): number {
    let limit = -Infinity;
    for (const { column, distance } of this.onLeft) {
      if (column.x + distance > limit) limit = column.x + distance;
    }
    return limit;
  }

  get rightLimit(): number {
    let limit = Infinity;
    for (const { column, distance } of this.onRight) {
      if (column.x - distance < limit) limit = column.x - distance;
    }
    return limit;
  }
}

interface Neighbour {
  readonly column: Column;
  /** The least distance between the two columns' positions. */
  readonly distance: number;
}

/** Gives each node its x: packed against the main path, then eased towards what it is joined to. */
export function* placeColumns(level: Level, onMainPath: Node): Job<void> {
  const { columns, columnOf } = formColumns(level);
  const main = columnOf[onMainPath.index];
  const leftToRight = sortLeftToRight(columns);
  const rightToLeft = leftToRight.toReversed();

  main.moveTo(0);
  for (const column of rightToLeft) {
    const limit = column.rightLimit;
    if (column !== main && limit < Infinity) column.moveTo(limit);
  }
  for (const column of leftToRight) {
    const limit = column.leftLimit;
    if (Number.isNaN(column.x)) column.moveTo(limit > -Infinity ? limit : 0);
  }

  for (let pass = 0; pass < RELAXATION_PASSES; pass++) {
    yield (pass + 1) / (RELAXATION_PASSES + 1);
    let hasMoved = false;
    for (const column of pass % 2 === 0 ? leftToRight : rightToLeft) {
      if (column !== main && relax(column)) hasMoved = true;
    }
    if (!hasMoved) break;
  }
}

function formColumns({ nodes, rows }: Level): { columns: Column[]; columnOf: Column[] } {
  const columns: Column[] = [];
  const columnOf = new Array<Column>(nodes.length);
  const shifts = new Float64Array(nodes.length);

  for (const row of rows) {
    let left: Node | undefined;
    for (const node of row.nodes) {
      const straight = node.above.find((segment) => segment.isStraight);
      const column = straight ? columnOf[straight.upper.node.index] : new Column(columns.length);
      if (straight) {
        const { upper, lower } = straight;
        const leaves = shifts[upper.node.index] + upper.offset;
        column.axis ??= leaves;
        // A long edge leads back at its end: doing so on the way could be a detour.
        const leadsBack = node.role !== 'lane' && Math.abs(leaves - column.axis) > MAX_DRIFT;
        const arrives = leadsBack ? column.axis : leaves;
        shifts[node.index] = arrives - lower.offset;
      } else {
        columns.push(column);
      }
      columnOf[node.index] = column;
      column.members.push({ node, shift: shifts[node.index] });

      if (left) {
        const distance = shifts[left.index] + spacing(left, node) - shifts[node.index];
        keepApart(columnOf[left.index], column, distance);
      }
      left = node;
    }
  }
  return { columns, columnOf };
}

function spacing(left: Node, right: Node): number {
  const boxes = Number(left.role === 'box') + Number(right.role === 'box');
  const gap = [GAPS.betweenLanes, GAPS.besideLane, GAPS.betweenBoxes][boxes];
  const pastLabel = left.reach + GAPS.betweenLanes;
  return Math.max(left.width / 2 + gap, pastLabel) + right.width / 2;
}

function keepApart(left: Column, right: Column, distance: number): void {
  // Two columns are usually neighbours for many rows; only the widest need counts.
  const last = left.onRight.at(-1);
  if (last?.column === right && last.distance >= distance) return;
  left.onRight.push({ column: right, distance });
  right.onLeft.push({ column: left, distance });
}

function sortLeftToRight(columns: readonly Column[]): Column[] {
  const from: number[] = [];
  const to: number[] = [];
  for (const { index, onRight } of columns) {
    for (const { column } of onRight) {
      from.push(index);
      to.push(column.index);
    }
  }
  return new Ordering(columns.length, from, to).nodes.map((index) => columns[index]);
}

/** Moves a column towards the middle of its slanted edges' other ends, as far as there is room. */
function relax(column: Column): boolean {
  const pulls: number[] = [];
  for (const { node } of column.members) {
    for (const { upper, lower, isStraight } of node.above) {
      if (!isStraight) pulls.push(xOf(upper) - xOf(lower));
    }
    for (const { upper, lower, isStraight } of node.below) {
      if (!isStraight) pulls.push(xOf(lower) - xOf(upper));
    }
  }
  if (pulls.length === 0) return false;

  pulls.sort((a, b) => a - b);
  const median = (pulls[(pulls.length - 1) >> 1] + pulls[pulls.length >> 1]) / 2;
  const x = Math.min(Math.max(column.x + median, column.leftLimit), column.rightLimit);
  if (Math.abs(x - column.x) < 0.5) return false;
  column.moveTo(x);
  return true;
}
