// Operators that keep a tensor's elements, and arrange or repeat them.
import { multiply, product } from '../../../../model/sizes/arithmetic';
import { differ, isNonNegative } from '../../../../model/sizes/comparison';
import { floorDivide } from '../../../../model/sizes/division';
import { isSame, type Size } from '../../../../model/sizes/expression';
import { axisOf, broadcast, ofSameRank } from '../axes';
import { isFixed, rearrange, smallCount } from '../elements';
import { ShapeError, MalformedError, showShape, showSize } from '../errors';
import { repeated, tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

/** The first input's elements, in the same order, in another shape. */
function viewed(node: Node, shape: Shape | undefined): TensorFact {
  const elements = smallCount(shape) === undefined ? undefined : node.tensor(0).elements;
  return tensor(node.type(0), shape, elements);
}

function reshape(node: Node): TensorFact {
  const from = node.shape(0);
  const target = node.list('shape', 1);
  if (!target) return tensor(node.type(0));
  const shapeError = (reason: string): ShapeError =>
    new ShapeError(
      `${showShape(from)} cannot be reshaped to [${target.map(showSize).join(', ')}]: ${reason}`,
    );

  const hasWildcard = target.includes(-1);
  if (target.indexOf(-1) !== target.lastIndexOf(-1)) throw shapeError('only one size may be -1');
  const sizes = target.map((size, axis) => {
    if (size === 0 && !node.flag('allowzero')) {
      if (from && axis >= from.length) throw shapeError(`there is no axis ${axis} to copy`);
      return from?.[axis] ?? null;
    }
    if (typeof size === 'number') return size === -1 ? null : size;
    // A formula that may be negative may be the -1, unless that is taken.
    return hasWildcard || isNonNegative(size) ? size : null;
  });

  const open = sizes.indexOf(null);
  if (!from || open !== sizes.lastIndexOf(null)) return tensor(node.type(0), sizes);
  const stated = sizes.filter((size) => size !== null);
  const [have, want] = withoutCommonFactors(from, stated).map(product);
  if (typeof have === 'number' && typeof want === 'number') {
    const fits = open < 0 ? have === want : want <= 0 || have % want === 0;
    if (!fits) {
      const [all, asked] = [from, stated].map(product).map(showSize);
      throw shapeError(`${all} elements ${open < 0 ? 'are not' : 'do not divide by'} ${asked}`);
    }
  }
  return viewed(node, open < 0 ? sizes : sizes.with(open, floorDivide(have, want)));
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
  const shape = node.shape(0);
  const given = node.int('axis', 1);
  if (!shape) return tensor(node.type(0), [given === 0 ? 1 : null, null]);
  const axis = given === shape.length ? given : axisOf(given, shape.length);
  return viewed(node, [product(shape.slice(0, axis)), product(shape.slice(axis))]);
}

function squeeze(node: Node): TensorFact {
  const shape = node.shape(0);
  const axes: Shape | undefined = node.isGiven('axes', 1) ? node.list('axes', 1) : [];
  if (!shape || !axes) return tensor(node.type(0));
  if (!isFixed(axes)) return viewed(node, repeated(null, shape.length - axes.length));
  if (axes.length === 0) {
    const isCertain = shape.every((size) => size === 1 || differ(size, 1));
    return viewed(node, isCertain ? shape.filter((size) => size !== 1) : undefined);
  }
  const removed = axes.map((axis) => axisOf(axis, shape.length));
  const wide = removed.find((axis) => differ(shape[axis], 1));
  if (wide !== undefined) {
    throw new ShapeError(`axis ${wide} of ${showShape(shape)} cannot be removed, as it is not 1`);
  }
  const kept = shape.filter((_, axis) => !removed.includes(axis));
  return viewed(node, kept);
}

function unsqueeze(node: Node): TensorFact {
  const shape = node.shape(0);
  const axes = node.list('axes', 1);
  if (!shape || !axes) return tensor(node.type(0));
  const rank = shape.length + axes.length;
  if (!isFixed(axes)) return tensor(node.type(0), repeated(null, rank));
  const added = axes.map((axis) => axisOf(axis, rank)).sort((a, b) => a - b);
  if (new Set(added).size < added.length) throw new MalformedError();
  const result = added.reduce((sizes, axis) => sizes.toSpliced(axis, 0, 1), shape);
  return viewed(node, result);
}

function transpose(node: Node): TensorFact {
  const given = node.ints('perm');
  const shape = given?.length ? node.ranked(0, given.length) : node.shape(0);
  if (!shape) return tensor(node.type(0));
  const order = given?.length
    ? given.map((axis) => axisOf(axis, shape.length))
    : [...shape.keys()].reverse();
  if (new Set(order).size < order.length) throw new MalformedError();
  const result = order.map((axis) => shape[axis]);
  const from = (at: readonly number[]): number[] => at.map((_, axis) => at[order.indexOf(axis)]);
  return tensor(node.type(0), result, rearrange(node.tensor(0), result, from));
}

function expand(node: Node): TensorFact {
  const shape = broadcast(node.shape(0), node.sizes(1));
  const elements = rearrange(node.tensor(0), shape, (at) => at);
  return tensor(node.type(0), shape, elements);
}

function tile(node: Node): TensorFact {
  const repeats = node.has(2) ? repeatsAlongAxis(node) : node.sizes(1);
  if (!repeats) return ofSameRank(node);
  const from = node.ranked(0, repeats.length);
  const shape = from.map((size, axis) => multiply(size, repeats[axis]));
  const wrap = (at: readonly number[]): number[] => at.map((i, axis) => i % Number(from[axis]));
  return tensor(node.type(0), shape, rearrange(node.tensor(0), shape, wrap));
}

/** The first version of Tile takes a count and an axis. */
function repeatsAlongAxis(node: Node): Size[] | undefined {
  const [ones, axis] = [repeated(1, node.shape(0)?.length), node.scalar(2)];
  return typeof axis === 'number'
    ? ones?.with(axisOf(axis, ones.length), node.scalar(1))
    : undefined;
}

export const STANDARD: Rules = {
  Expand: expand,
  Flatten: flatten,
  Reshape: reshape,
  Squeeze: squeeze,
  Tile: tile,
  Transpose: transpose,
  Unsqueeze: unsqueeze,
};

export const RUNTIME: Rules = { ExpandDims: unsqueeze };
