// Operators that cut a tensor down or pad it out.
import { add, subtract, sum } from '../../../../model/sizes/arithmetic';
import { isLess, isNonNegative, max, min } from '../../../../model/sizes/comparison';
import { ceilDivide } from '../../../../model/sizes/division';
import { lowerBoundOf, upperBoundOf, type Size } from '../../../../model/sizes/expression';
import { axisOf, ofSameRank, reshaping } from '../axes';
import { isFixed, rearrange, smallCount, tabulate } from '../elements';
import { ShapeError, MalformedError, showShape } from '../errors';
import { repeated, tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

/** Exporters write "to the end" as some large number, of which this is the smallest in use. */
const ENDLESS = 999_999_999;

interface Span {
  readonly first: Size;
  readonly length: Size;
}

/** An index as counted from the front. It may still lie outside the axis. */
function position(index: Size, size: Size): Size {
  if (typeof size !== 'number' || size < ENDLESS) {
    if (lowerBoundOf(index) >= ENDLESS) return size;
    if (upperBoundOf(index) <= -ENDLESS) return -1;
  }
  if (isNonNegative(index)) return index;
  return isLess(index, 0) ? add(size, index) : null;
}

function span(size: Size, start: Size, end: Size, step: Size): Span {
  if (step === 0) throw new MalformedError();
  if (typeof step !== 'number') return { first: null, length: null };
  const [from, to] = [position(start, size), position(end, size)];
  if (step > 0) {
    const stop = min(to, size);
    const distance = min(subtract(stop, from), stop);
    return { first: max(from, 0), length: ceilDivide(max(distance, 0), Math.min(step, ENDLESS)) };
  }
  // Backwards to the largest integer is nothing by the standard, and everything in onnxruntime.
  if (lowerBoundOf(end) >= ENDLESS) return { first: null, length: null };
  const first = min(max(from, 0), subtract(size, 1));
  const distance = subtract(first, max(to, -1));
  return { first, length: ceilDivide(max(distance, 0), Math.min(-step, ENDLESS)) };
}

function slice(node: Node): TensorFact {
  const { elementType, shape } = node.tensor(0);
  if (!shape) return tensor(elementType);
  const [starts, ends] = [node.list('starts', 1), node.list('ends', 2)];
  const axes: Shape | undefined = node.isGiven('axes', 3)
    ? node.list('axes', 3)
    : starts?.map((_, i) => i);
  if (!isFixed(axes)) return ofSameRank(node);
  const steps = node.has(4) ? node.sizes(4) : repeated(1, axes.length);
  if ([starts, ends, steps].some((list) => list && list.length !== axes.length)) {
    throw new MalformedError();
  }

  const result = [...shape];
  const firsts = shape.map((): Size => 0);
  const strides = shape.map((): Size => 1);
  axes.forEach((given, i) => {
    const axis = axisOf(given, shape.length);
    strides[axis] = steps?.[i] ?? null;
    const { first, length } = span(
      shape[axis],
      starts?.[i] ?? null,
      ends?.[i] ?? null,
      strides[axis],
    );
    [firsts[axis], result[axis]] = [first, length];
  });
  if (!isFixed(firsts) || !isFixed(strides)) return tensor(elementType, result);
  const from = (at: readonly number[]): number[] =>
    at.map((index, axis) => Number(firsts[axis]) + index * Number(strides[axis]));
  return tensor(elementType, result, rearrange(node.tensor(0), result, from));
}

function pad(node: Node): TensorFact {
  const { elementType, shape } = node.tensor(0);
  if (!shape) return tensor(elementType);
  const given: Shape | undefined = node.has(3) ? node.sizes(3) : [...shape.keys()];
  if (!isFixed(given)) return ofSameRank(node);
  const axes = given.map((axis) => axisOf(axis, shape.length));
  const pads = node.ints('paddings') ?? node.list('pads', 1) ?? repeated(null, 2 * axes.length);
  if (pads?.length !== 2 * axes.length) {
    throw new ShapeError(`${showShape(shape)} needs ${2 * axes.length} pads, not ${pads?.length}`);
  }
  const result = shape.map((size, axis) => {
    const i = axes.indexOf(axis);
    return i < 0 ? size : sum([pads[i], size, pads[i + axes.length]]);
  });
  return tensor(elementType, result, paddedList(node, result, pads[0]));
}

/** TensorFlow's exporters pad lists of sizes. */
function paddedList(node: Node, shape: Shape, before: Size): TensorFact['elements'] {
  const isPlain = shape.length === 1 && node.text('mode', 'constant') === 'constant';
  if (!isPlain || typeof before !== 'number' || smallCount(shape) === undefined) return undefined;
  const { elements } = node.tensor(0);
  const fill = node.has(2) ? node.scalar(2) : node.attribute('value') === undefined ? 0 : null;
  const isInside = (i: number): boolean => i >= before && i - before < (elements?.length ?? 0);
  return elements && tabulate(shape, ([i]) => (isInside(i) ? elements[i - before] : fill));
}

export const STANDARD: Rules = {
  CenterCropPad: reshaping((shape, node) => {
    const axes = (node.ints('axes') ?? [...shape.keys()]).map((axis) => axisOf(axis, shape.length));
    const sizes = node.sizes(1);
    return shape.map((size, axis) =>
      axes.includes(axis) ? (sizes?.[axes.indexOf(axis)] ?? null) : size,
    );
  }),
  DynamicSlice: slice,
  Pad: pad,
  Slice: slice,
};

export const RUNTIME: Rules = { Pad: pad };
