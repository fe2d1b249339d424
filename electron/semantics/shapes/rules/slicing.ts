// Operators that cut a tensor down or pad it out.
import { add, subtract, sum } from '../../../model/sizes/arithmetic';
import { isLess, isNonNegative, max, min } from '../../../model/sizes/comparison';
import { ceilDivide } from '../../../model/sizes/division';
import { lowerBoundOf, upperBoundOf, type Size } from '../../../model/sizes/expression';
import { isFixed, rearrange, smallCount, tabulate } from '../../elements';
import { ShapeError, UNKNOWN_ARGUMENT, known, showShape } from '../../errors';
import { repeated, tensor, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { axisOf, needRank, ofSameRank } from '../axes';
import { pairsIn } from '../windows';

/** Exporters write "to the end" as some large number, of which this is the smallest in use. */
const ENDLESS = 999_999_999;

interface Span {
  readonly first: Size;
  readonly length: Size;
  readonly step: Size;
}

const UNKNOWN_SPAN: Span = { first: null, length: null, step: null };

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
  if (step === 0) throw UNKNOWN_ARGUMENT;
  if (typeof step !== 'number') return UNKNOWN_SPAN;
  const [from, to] = [position(start, size), position(end, size)];
  if (step > 0) {
    const stop = min(to, size);
    const distance = min(subtract(stop, from), stop);
    return {
      first: max(from, 0),
      length: ceilDivide(max(distance, 0), Math.min(step, ENDLESS)),
      step,
    };
  }
  // Backwards to the largest integer is nothing by the standard, and everything in onnxruntime.
  if (lowerBoundOf(end) >= ENDLESS) return UNKNOWN_SPAN;
  const first = min(max(from, 0), subtract(size, 1));
  const distance = subtract(first, max(to, -1));
  return { first, length: ceilDivide(max(distance, 0), Math.min(-step, ENDLESS)), step };
}

/** The elements within a span of each axis. */
function cut(whole: TensorFact, spans: readonly Span[]): TensorFact {
  const shape = spans.map(({ length }) => length);
  const [firsts, steps] = [spans.map(({ first }) => first), spans.map(({ step }) => step)];
  if (!isFixed(firsts) || !isFixed(steps)) return tensor(whole.elementType, shape);
  const from = (at: readonly number[]): number[] =>
    at.map((index, axis) => firsts[axis] + index * steps[axis]);
  return tensor(whole.elementType, shape, rearrange(whole, shape, from));
}

const wholeAxis = (length: Size): Span => ({ first: 0, length, step: 1 });

/** The items of a list with one for each of `count` axes. */
function itemsOf(node: Node, role: string, count: number, usual: Size): Shape {
  const given = node.has(role) ? node.sizes(role) : [];
  if (given && given.length !== 0 && given.length !== count) throw UNKNOWN_ARGUMENT;
  return given?.length ? given : known(repeated(given ? usual : null, count));
}

function slice(node: Node): TensorFact {
  const whole = node.tensor('x');
  const { shape } = whole;
  if (!shape) return tensor(whole.elementType);
  const given = node.has('axes') ? node.sizes('axes') : node.sizes('starts')?.map((_, i) => i);
  if (!isFixed(given)) return ofSameRank(node);
  const starts = itemsOf(node, 'starts', given.length, 0);
  const ends = itemsOf(node, 'ends', given.length, ENDLESS);
  const sizes = itemsOf(node, 'sizes', given.length, -1);
  const steps = itemsOf(node, 'steps', given.length, 1);

  const spans = shape.map(wholeAxis);
  given.forEach((each, i) => {
    const axis = axisOf(each, shape.length);
    const toEnd = span(shape[axis], starts[i], ends[i], steps[i]);
    const length = isNonNegative(sizes[i]) ? sizes[i] : null;
    spans[axis] = sizes[i] === -1 ? toEnd : { ...toEnd, length };
  });
  const dropped = node.ints('dropsAxes')?.map((axis) => axisOf(axis, shape.length)) ?? [];
  const result = cut(whole, spans);
  return { ...result, shape: result.shape?.filter((_, axis) => !dropped.includes(axis)) };
}

const MASKS = ['startMask', 'endMask', 'shrinkMask', 'newAxisMask', 'ellipsisMask'];

/** Whether a mask is set, by position. */
function maskOf(node: Node, role: string): (position: number) => boolean {
  const flags = node.ints(role) ?? [];
  if (flags.length !== 1) return (position) => Boolean(flags[position]);
  return (position) => Boolean((flags[0] >> position) & 1);
}

function stridedSlice(node: Node): TensorFact {
  const whole = node.tensor('x');
  const { shape } = whole;
  const count = (node.sizes('starts') ?? node.sizes('ends'))?.length;
  if (!shape || count === undefined) return tensor(whole.elementType);
  const starts = itemsOf(node, 'starts', count, 0);
  const ends = itemsOf(node, 'ends', count, ENDLESS);
  const steps = itemsOf(node, 'steps', count, 1);
  const [fromStart, toEnd, shrinks, isNew, isEllipsis] = MASKS.map((role) => maskOf(node, role));
  const indexed = starts.filter((_, i) => !isNew(i) && !isEllipsis(i)).length;
  needRank(shape, indexed);

  const spans: Span[] = [];
  const result: Size[] = [];
  function keep(kept: Span): void {
    spans.push(kept);
    result.push(kept.length);
  }
  function skip(axes: number): void {
    for (const size of shape?.slice(spans.length, spans.length + axes) ?? []) keep(wholeAxis(size));
  }
  for (let i = 0; i < count; i++) {
    const size = shape[spans.length];
    const [first, last] = isLess(steps[i], 0) ? [ENDLESS, -ENDLESS] : [0, ENDLESS];
    const start = fromStart(i) ? first : starts[i];
    if (isEllipsis(i)) skip(shape.length - indexed);
    else if (isNew(i)) result.push(1);
    else if (shrinks(i)) spans.push({ ...wholeAxis(1), first: position(start, size) });
    else keep(span(size, start, toEnd(i) ? last : ends[i], steps[i]));
  }
  skip(shape.length);
  return { ...cut(whole, spans), shape: result };
}

function pad(node: Node): TensorFact {
  const { elementType, shape } = node.tensor('x');
  if (!shape) return tensor(elementType);
  const isPaired = node.has('padPairs');
  const stated = node.sizes(isPaired ? 'padPairs' : 'pads');
  const last = node.flag('lastAxes') ? known(stated).length / 2 : shape.length;
  const given = node.has('axes')
    ? node.sizes('axes')
    : [...shape.keys()].slice(shape.length - last);
  if (!isFixed(given)) return ofSameRank(node);
  const axes = given.map((axis) => axisOf(axis, shape.length));
  const pads = stated ?? repeated(null, 2 * axes.length);
  if (pads?.length !== 2 * axes.length) {
    throw new ShapeError(`${showShape(shape)} needs ${2 * axes.length} pads, not ${pads?.length}`);
  }
  const pairs = isPaired ? pairsIn(pads) : axes.map((_, i) => [pads[i], pads[i + axes.length]]);
  const result = shape.map((size, axis) => sum([size, ...(pairs[axes.indexOf(axis)] ?? [])]));
  return tensor(elementType, result, paddedList(node, result, pads[0]));
}

/** TensorFlow's exporters pad lists of sizes. */
function paddedList(node: Node, shape: Shape, before: Size): TensorFact['elements'] {
  const isPlain = shape.length === 1 && node.text('mode', 'constant').toLowerCase() === 'constant';
  if (!isPlain || typeof before !== 'number' || smallCount(shape) === undefined) return undefined;
  const { elements } = node.tensor('x');
  const fill = node.has('value') ? node.scalar('value') : 0;
  const isInside = (i: number): boolean => i >= before && i - before < (elements?.length ?? 0);
  return elements && tabulate(shape, ([i]) => (isInside(i) ? elements[i - before] : fill));
}

export const SLICING = { slice, stridedSlice, pad };
