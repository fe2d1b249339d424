// Functions on axes and their sizes, for the rules of all families.
import { counted } from '../../contract/wording';
import { multiply } from '../../model/sizes/arithmetic';
import { differ, max } from '../../model/sizes/comparison';
import { floorDivide } from '../../model/sizes/division';
import { isExpression, isSame, isStatable, lowerBoundOf } from '../../model/sizes/expression';
import { weightOf, type Size } from '../../model/sizes/expression';
import { ShapeError, showShape, showSize } from '../errors';
import { repeated, tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rule } from '../node';
import { constrain } from './constraints';

/** The main operand, which for a format's own rule is the first input. */
const mainOperand = (node: Node): TensorFact => node.tensor(node.meaning ? 'x' : 0);

/** The type and shape of the main operand. */
export function likeInput(node: Node): TensorFact {
  const { elementType, shape } = mainOperand(node);
  return tensor(elementType, shape);
}

/** The type and rank of the main operand. */
export function ofSameRank(node: Node): TensorFact {
  const { elementType, shape } = mainOperand(node);
  return tensor(elementType, repeated(null, shape?.length));
}

/** A rule whose result has the main operand's element type, and a shape that follows from its. */
export function reshaping(change: (shape: Shape, node: Node) => Shape | undefined): Rule {
  return (node) => {
    const { elementType, shape } = mainOperand(node);
    return tensor(elementType, shape && change(shape, node));
  };
}

/** A size divided by one that it must be a multiple of. */
export function evenly(size: Size, parts: Size, shape: Shape): Size {
  if (typeof size === 'number' && typeof parts === 'number' && size % parts !== 0) {
    throw new ShapeError(`in ${showShape(shape)}, ${size} does not divide by ${parts}`);
  }
  const quotient = floorDivide(size, parts);
  constrain('equal', multiply(quotient, parts), size);
  return quotient;
}

/** An axis as counted from the front. */
export function axisOf(axis: number, rank: number): number {
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  throw new ShapeError(`there is no axis ${axis} among ${counted(rank, 'axis', 'axes')}`);
}

export function needRank(shape: Shape, lower: number): void {
  if (shape.length >= lower) return;
  const axes = counted(lower, 'axis', 'axes');
  throw new ShapeError(`${showShape(shape)} must have at least ${axes}`);
}

/** The better known of two sizes that are equal in any run. */
export function agreed(a: Size, b: Size, subject: () => string): Size {
  if (a === null || b === null || isSame(a, b)) return a ?? b;
  if (differ(a, b)) throw new ShapeError(`${subject()}: ${showSize(a)} is not ${showSize(b)}`);
  constrain('equal', a, b);
  if (isStatable(a) !== isStatable(b)) return isStatable(a) ? a : b;
  return weightOf(b) < weightOf(a) ? b : a;
}

export function broadcast(
  a: Shape | undefined,
  b: Shape | undefined,
  subject = (): string => `${showShape(a)} and ${showShape(b)} cannot be broadcast`,
): Shape | undefined {
  if (!a || !b) return undefined;
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const extra = long.length - short.length;
  return long.map((size, axis) => {
    if (axis < extra) return size;
    const other = short[axis - extra];
    return long === a ? broadcastSize(size, other, subject) : broadcastSize(other, size, subject);
  });
}

export function broadcastSize(a: Size, b: Size, subject: () => string): Size {
  if (a === 1 || b === 1) return a === 1 ? b : a;
  if (isSame(a, b)) return a;
  const [aStays, bStays] = [a, b].map((size) => size === 0 || lowerBoundOf(size) > 1);
  if (aStays && bStays) return agreed(a, b, subject);
  constrain('broadcast', a, b);
  if (aStays || bStays) return aStays ? a : b;
  // Either size may be 1. The result is then the larger, except that 0 with 1 gives 0.
  return mayBeEmpty(a) || mayBeEmpty(b) ? null : max(a, b);
}

/** The size that pooling or slicing leaves of an input's axis is taken not to be 0. */
function mayBeEmpty(size: Size): boolean {
  if (lowerBoundOf(size) > 0) return false;
  if (!isExpression(size) || !isStatable(size)) return true;
  return size.terms.every(({ atoms }) => atoms.every(({ kind }) => kind === 'symbol'));
}
