import { placeOf, type Node, type LayoutRow, type Segment } from './level';

export function countCrossings(rows: readonly LayoutRow[]): number {
  let crossings = 0;
  for (const { nodes } of rows) {
    if (nodes.length > 1 || nodes[0]?.below.length > 1) crossings += crossingsBelow(nodes);
  }
  return crossings;
}

function crossingsBelow(nodes: readonly Node[]): number {
  const lowerPlaces: number[] = [];
  for (const { below } of nodes) {
    for (const { lower } of below.length > 1 ? below.toSorted(byPlace) : below) {
      lowerPlaces.push(placeOf(lower));
    }
  }
  return sortCountingInversions(lowerPlaces);
}

function byPlace(a: Segment, b: Segment): number {
  return a.upper.offset - b.upper.offset || placeOf(a.lower) - placeOf(b.lower);
}

const FEW = 24;

/** Sorts in place, and returns how many pairs were out of order. */
function sortCountingInversions(values: number[]): number {
  let inversions = 0;
  if (values.length <= FEW) {
    for (let next = 1; next < values.length; next++) {
      const value = values[next];
      let at = next;
      for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
      values[at] = value;
      inversions += next - at;
    }
    return inversions;
  }

  const left = values.slice(0, values.length >> 1);
  const right = values.slice(left.length);
  inversions = sortCountingInversions(left) + sortCountingInversions(right);
  for (let l = 0, r = 0; l + r < values.length;) {
    const takesRight = l === left.length || (r < right.length && right[r] < left[l]);
    if (takesRight) inversions += left.length - l;
    values[l + r] = takesRight ? right[r++] : left[l++];
  }
  return inversions;
}

/** How many more crossings two neighbours' segments have as they stand than if they swapped. */
export function gainFromSwapping(left: Node, right: Node): number {
  let gain = 0;
  for (const a of left.above) {
    for (const b of right.above) gain += Math.sign(placeOf(a.upper) - placeOf(b.upper));
  }
  for (const a of left.below) {
    for (const b of right.below) gain += Math.sign(placeOf(a.lower) - placeOf(b.lower));
  }
  return gain;
}
