import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { range, rankOf, shapeOf, typeOf } from '../wires';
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
  const settings = { kernel_shape: kernel, strides };
  const mayRoundUp = step.flag('ceil_mode');
  const isInclusive = !step.flag('exclusive', true) && operator === 'AveragePool';
  if (!isInclusive && padsAtRunTime(window)) {
    return step.add(operator, [x], { ...settings, auto_pad: 'SAME_UPPER' });
  }

  const pads = padsOf(step, x, window);
  const axes = kernel.map((width, axis) => ({
    size: x.shape?.[axis + 2] ?? undefined,
    width,
    stride: strides[axis],
    before: pads[axis],
    after: pads[axis + kernel.length],
  }));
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
  return step.add(operator, [x], {
    ...settings,
    pads,
    ceil_mode: rounded.length > 0,
    count_include_pad: countsPadding || undefined,
  });
}

interface Axis {
  readonly size: number | undefined;
  readonly width: number;
  readonly stride: number;
  readonly before: number;
  readonly after: number;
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
