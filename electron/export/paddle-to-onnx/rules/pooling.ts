import { range, rankOf, refuse, repeat, shapeOf, typeOf, type Wire } from '../nodes';
import type { Step } from '../step';
import { reduceOver } from './reduction';
import { padsAtRunTime, padsOf, windowOf, withChannelsFirst, type Window } from './windows';

type Pooling = 'MaxPool' | 'AveragePool';

export function pool(step: Step): Wire {
  const isMax = step.choice('pooling_type', ['max', 'avg']) === 'max';
  const operator = isMax ? 'MaxPool' : 'AveragePool';
  const [sizes, isAdaptive] = [step.numbers('ksize'), step.flag('adaptive')];
  const isGlobal = step.flag('global_pooling') || (isAdaptive && sizes.every((size) => size === 1));
  if (!isGlobal && sizes.length !== rankOf(step.input()) - 2) {
    refuse('its kernel does not fit its rank');
  }
  if (step.numbers('dilations').some((each) => each !== 1)) refuse('its windows are dilated');
  return withChannelsFirst(step, step.input(), (x) => {
    if (!isGlobal && !isAdaptive) return slide(step, operator, x, windowOf(step, sizes));
    step.ignore('strides', 'paddings', 'padding_algorithm', 'ceil_mode', 'exclusive');
    return isGlobal ? step.add(`Global${operator}`, [x]) : adapt(step, operator, x, sizes);
  });
}

function slide(step: Step, operator: Pooling, x: Wire, window: Window): Wire {
  const { kernel, strides } = window;
  const mayRoundUp = step.flag('ceil_mode');
  const isInclusive = !step.flag('exclusive', true) && operator === 'AveragePool';
  if (!isInclusive && padsAtRunTime(window)) {
    return step.add(operator, [x], { kernel_shape: kernel, strides, auto_pad: 'SAME_UPPER' });
  }

  const declared = padsOf(step, x, window);
  const axes = kernel
    .map((width, axis) => ({
      size: x.shape?.[axis + 2] ?? undefined,
      width,
      stride: strides[axis],
      before: declared[axis],
      after: declared[axis + kernel.length],
    }))
    .map((axis) => withWindowCut(axis, mayRoundUp));
  const pads = [...axes.map(({ before }) => before), ...axes.map(({ after }) => after)];
  const rounded = mayRoundUp ? axes.filter(mayLeaveRest) : [];
  const isOverPadded = ({ width, before, after }: Axis): boolean =>
    Math.max(before, after) >= width;
  if (axes.some(isOverPadded) || !rounded.every(endsInData)) {
    refuse('one of its windows may lie wholly in the padding');
  }
  const countsPadding = isInclusive && pads.some((amount) => amount > 0);
  if (countsPadding && (rounded.length > 0 || axes.some(({ before, after }) => after > before))) {
    refuse('it counts padding that is longer at the end, which ONNX does differently');
  }
  const apply = (input: Wire): Wire =>
    step.add(operator, [input], {
      kernel_shape: axes.map(({ width }) => width),
      strides,
      pads,
      ceil_mode: rounded.length > 0,
      count_include_pad: countsPadding || undefined,
    });
  if (!axes.some(mayBeOversized)) return apply(x);
  return poolFilledUp(step, x, axes, { operator, countsPadding, apply });
}

/** Fills the input up to one window at run time, in a way that leaves the result as Paddle's. */
function poolFilledUp(
  step: Step,
  x: Wire,
  axes: readonly Axis[],
  pooling: { operator: Pooling; countsPadding: boolean; apply: (x: Wire) => Wire },
): Wire {
  const { operator, countsPadding, apply } = pooling;
  const sizes = step.sizes(x, [2, axes.length + 2]);
  const shortest = step.constant(axes.map(({ width, before, after }) => width - before - after));
  const lacking = step.add('Max', [step.add('Sub', [shortest, sizes]), 0]);
  const paddings = step.concat([step.constant(repeat(0, axes.length + 4)), lacking]);
  if (operator === 'MaxPool') return apply(step.add('Pad', [x, paddings], { mode: 'edge' }));

  // The zeros that fill the window must not count for the mean.
  const margins = step.constant(axes.map(({ before }) => (countsPadding ? 2 * before : 0)));
  const filled = countsPadding
    ? step.constant(axes.map(({ width }) => width))
    : step.add('Add', [sizes, lacking]);
  const counted = step.add('Min', [filled, step.add('Add', [sizes, margins])]);
  const ratios = step.add(
    'Div',
    [filled, counted].map((each) => step.cast(each, typeOf(x))),
  );
  const means = apply(step.add('Pad', [x, paddings]));
  return step.add('Mul', [means, step.add('ReduceProd', [ratios])]);
}

interface Axis {
  readonly size: number | undefined;
  readonly width: number;
  readonly stride: number;
  readonly before: number;
  readonly after: number;
}

/**
 * Paddle rounds the count of steps towards zero, so a window that is less than a stride too large
 * still gives one result, of the part that it covers. In ONNX it gives none.
 */
function withWindowCut(axis: Axis, mayRoundUp: boolean): Axis {
  const { size, width, stride, before, after } = axis;
  if (size === undefined || width <= before + size + after) return axis;
  const excess = width - (before + size + after);
  if (excess - (mayRoundUp ? stride - 1 : 0) >= stride)
    refuse('its kernel is larger than its input');
  // Paddle takes the padding at the end to be as long as that at the beginning.
  const end = Math.min(before, width - before - size);
  return { ...axis, width: before + size + end, after: end };
}

function mayBeOversized({ size, width, stride, before, after }: Axis): boolean {
  return size === undefined && stride > 1 && width > before + 1 + after;
}

/** Whether rounding up can add a window. */
function mayLeaveRest({ size, width, stride, before, after }: Axis): boolean {
  return size === undefined ? stride > 1 : (size + before + after - width) % stride !== 0;
}

/** ONNX leaves out an added window that starts beyond the data, and Paddle does not. */
function endsInData({ size, width, stride, before, after }: Axis): boolean {
  if (size === undefined) return width >= stride + after;
  const lastStart = Math.ceil((size + before + after - width) / stride) * stride;
  return lastStart < before + size;
}

function adapt(step: Step, operator: Pooling, x: Wire, counts: number[]): Wire {
  if (counts.some((count) => count < 1)) refuse('its result has no size');
  const widths = counts.map((count, axis) => (shapeOf(x)[axis + 2] ?? NaN) / count);
  if (widths.every(Number.isInteger)) {
    return step.add(operator, [x], { kernel_shape: widths, strides: widths });
  }
  return counts.reduce((wire, count, i) => adaptAxis(step, operator, wire, i + 2, count), x);
}

/**
 * Window i of n reaches from floor(i × size / n) to ceil((i + 1) × size / n). All are gathered at
 * one width, for which a narrower one repeats its last element.
 */
function adaptAxis(step: Step, operator: Pooling, x: Wire, axis: number, count: number): Wire {
  const size = step.reshape(step.sizes(x, [axis, axis + 1]), []);
  const column = (first: number): Wire =>
    step.add('Mul', [step.reshape(step.constant(range(first, first + count)), [-1, 1]), size]);
  const starts = step.add('Div', [column(0), count]);
  const lasts = step.add('Div', [step.add('Sub', [column(1), 1]), count]);
  const widest = step.add('Add', [step.add('Div', [size, count]), 2]);
  const places = step.add('Add', [starts, step.add('Range', [0, widest, 1])]);
  const isInside = step.add('LessOrEqual', [places, lasts]);
  const windows = step.add('Gather', [x, step.add('Where', [isInside, places, lasts])], { axis });
  if (operator === 'MaxPool') return reduceOver(step, 'ReduceMax', windows, [axis + 1], false);

  const laterAxes = range(2, rankOf(step.input()) - axis + 1);
  const mask = step.unsqueeze(step.cast(isInside, typeOf(x)), laterAxes);
  const sums = reduceOver(step, 'ReduceSum', step.add('Mul', [windows, mask]), [axis + 1], false);
  return step.add('Div', [sums, reduceOver(step, 'ReduceSum', mask, [1], false)]);
}
