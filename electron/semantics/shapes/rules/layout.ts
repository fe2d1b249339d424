// Operators that keep a tensor's elements, and arrange or repeat them.
import { multiply, product } from '../../../model/sizes/arithmetic';
import { differ, isNonNegative } from '../../../model/sizes/comparison';
import { floorDivide } from '../../../model/sizes/division';
import { isSame, type Size } from '../../../model/sizes/expression';
import { isFixed, rearrange, smallCount } from '../../elements';
import { ShapeError, UNKNOWN_ARGUMENT, known, showShape, showSize } from '../../errors';
import { repeated, tensor, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { axisOf, broadcast, ofSameRank } from '../axes';
import { constrain } from '../constraints';

/** The elements of `x`, in the same order, in another shape. */
function viewed(node: Node, shape: Shape | undefined): TensorFact {
  const elements = smallCount(shape) === undefined ? undefined : node.tensor('x').elements;
  return tensor(node.type('x'), shape, elements);
}

function reshape(node: Node): TensorFact {
  const from = node.shape('x');
  const target = node.sizes('shape');
  if (!target) return tensor(node.type('x'));
  const shapeError = (reason: string): ShapeError =>
    new ShapeError(
      `${showShape(from)} cannot be reshaped to [${target.map(showSize).join(', ')}]: ${reason}`,
    );

  const hasWildcard = target.includes(-1);
  if (target.indexOf(-1) !== target.lastIndexOf(-1)) throw shapeError('only one size may be -1');
  const sizes = target.map((size, axis) => {
    if (size === 0 && node.flag('zeroCopies')) {
      if (from && axis >= from.length) throw shapeError(`there is no axis ${axis} to copy`);
      return from?.[axis] ?? null;
    }
    if (typeof size === 'number') return size === -1 ? null : size;
    // A formula that may be negative may be the -1, unless that is taken.
    return hasWildcard || isNonNegative(size) ? size : null;
  });

  const open = sizes.indexOf(null);
  if (!from || open !== sizes.lastIndexOf(null)) return tensor(node.type('x'), sizes);
  const stated = sizes.filter((size) => size !== null);
  const [have, want] = withoutCommonFactors(from, stated).map(product);
  if (typeof have === 'number' && typeof want === 'number') {
    const fits = open < 0 ? have === want : want <= 0 || have % want === 0;
    if (!fits) {
      const [all, asked] = [from, stated].map(product).map(showSize);
      throw shapeError(`${all} elements ${open < 0 ? 'are not' : 'do not divide by'} ${asked}`);
    }
  }
  const rest = open < 0 ? 1 : floorDivide(have, want);
  constrain('equal', have, multiply(want, rest));
  return viewed(node, open < 0 ? sizes : sizes.with(open, rest));
}

/** Takes out the formulas that both have, which is cheaper than dividing their products. */
function withoutCommonFactors(a: Shape, b: Shape): [Shape, Shape] {
  const others = [...b];
  const kept = a.filter((size) => {
    const match = typeof size === 'number' ? -1 : others.findIndex((other) => isSame(size, other));
    if (match >= 0) others.splice(match, 1);
    return match < 0;
  });
  return [kept, others];
}

function flatten(node: Node): TensorFact {
  const shape = node.shape('x');
  if (!shape?.length) return viewed(node, shape && [1]);
  const start = axisOf(node.int('start', 0), shape.length);
  const joined = shape.slice(start, axisOf(node.int('end', -1), shape.length) + 1);
  return viewed(node, shape.toSpliced(start, joined.length, product(joined)));
}

function toMatrix(node: Node): TensorFact {
  const shape = node.shape('x');
  const given = node.int('axis', 1);
  if (!shape) return tensor(node.type('x'), [given === 0 ? 1 : null, null]);
  const axis = given === shape.length ? given : axisOf(given, shape.length);
  return viewed(node, [product(shape.slice(0, axis)), product(shape.slice(axis))]);
}

function squeeze(node: Node): TensorFact {
  const shape = node.shape('x');
  const axes: Shape | undefined = node.has('axes') ? node.sizes('axes') : [];
  if (!shape || !axes) return tensor(node.type('x'));
  if (!isFixed(axes)) return viewed(node, repeated(null, shape.length - axes.length));
  const removed =
    axes.length > 0 ? axes.map((axis) => axisOf(axis, shape.length)) : [...shape.keys()];
  if (axes.length === 0 || node.flag('lenient')) {
    const isCertain = removed.every((axis) => shape[axis] === 1 || differ(shape[axis], 1));
    const left = shape.filter((size, axis) => size !== 1 || !removed.includes(axis));
    return viewed(node, isCertain ? left : undefined);
  }
  const wide = removed.find((axis) => differ(shape[axis], 1));
  if (wide !== undefined) {
    throw new ShapeError(`axis ${wide} of ${showShape(shape)} cannot be removed, as it is not 1`);
  }
  for (const axis of removed) constrain('equal', shape[axis], 1);
  const kept = shape.filter((_, axis) => !removed.includes(axis));
  return viewed(node, kept);
}

function unsqueeze(node: Node): TensorFact {
  const shape = node.shape('x');
  const axes = node.sizes('axes');
  if (!shape || !axes) return tensor(node.type('x'));
  const rank = shape.length + axes.length;
  if (!isFixed(axes)) return tensor(node.type('x'), repeated(null, rank));
  const added = axes.map((axis) => axisOf(axis, rank)).sort((a, b) => a - b);
  if (new Set(added).size < added.length) throw UNKNOWN_ARGUMENT;
  const result = added.reduce((sizes, axis) => sizes.toSpliced(axis, 0, 1), shape);
  return viewed(node, result);
}

function transpose(node: Node): TensorFact {
  if (node.has('perm') && !node.numbers('perm')) {
    return tensor(node.type('x'), repeated(null, (node.shape('x') ?? node.sizes('perm'))?.length));
  }
  const given = node.ints('perm');
  const shape = given?.length ? node.ranked('x', given.length) : node.shape('x');
  if (!shape) return tensor(node.type('x'));
  const order = (given?.length ? given : impliedOrder(node, shape)).map((axis) =>
    axisOf(axis, shape.length),
  );
  if (new Set(order).size < order.length) throw UNKNOWN_ARGUMENT;
  const result = order.map((axis) => shape[axis]);
  const from = (at: readonly number[]): number[] => at.map((_, axis) => at[order.indexOf(axis)]);
  return tensor(node.type('x'), result, rearrange(node.tensor('x'), result, from));
}

function impliedOrder(node: Node, shape: Shape): number[] {
  const order = [...shape.keys()];
  if (!node.has('swap')) return order.reverse();
  const [one, other] = known(node.ints('swap')).map((axis) => axisOf(axis, shape.length));
  return order.with(one, other).with(other, one);
}

function expand(node: Node): TensorFact {
  const target = node.sizes('shape')?.map((size) => (size === -1 ? 1 : size));
  const shape = broadcast(node.shape('x'), target);
  const elements = rearrange(node.tensor('x'), shape, (at) => at);
  return tensor(node.type('x'), shape, elements);
}

function tile(node: Node): TensorFact {
  const given = node.sizes('repeats');
  if (!given) return node.flag('padsRank') ? tensor(node.type('x')) : ofSameRank(node);
  const own = node.flag('padsRank') ? known(node.shape('x')) : node.ranked('x', given.length);
  const [from, repeats] = [own, given].map((sizes) => [
    ...Array<Size>(Math.max(own.length, given.length) - sizes.length).fill(1),
    ...sizes,
  ]);
  const shape = from.map((size, axis) => multiply(size, repeats[axis]));
  const wrap = (at: readonly number[]): number[] => at.map((i, axis) => i % Number(from[axis]));
  return tensor(node.type('x'), shape, rearrange(node.tensor('x'), shape, wrap));
}

export const LAYOUT = { reshape, flatten, toMatrix, squeeze, unsqueeze, transpose, expand, tile };
