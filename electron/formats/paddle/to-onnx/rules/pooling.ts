import type { Wire } from '../nodes';
import { refuse } from '../row';
import { shapeOf, type Step } from '../step';
import { padsOf, withChannelsFirst } from './windows';

export function pool(step: Step): Wire {
  const kind = step.text('pooling_type');
  if (kind !== 'max' && kind !== 'avg') refuse(`its pooling type is ${kind}`);
  const operator = kind === 'max' ? 'MaxPool' : 'AveragePool';
  const kernel = step.numbers('ksize');
  const isAdaptive = step.flag('adaptive');
  const isGlobal =
    step.flag('global_pooling') || (isAdaptive && kernel.every((size) => size === 1));
  return withChannelsFirst(step, step.input(), (x) => {
    if (isGlobal) return step.add(`Global${operator}`, [x]);
    return (isAdaptive ? adaptive : sliding)(step, operator, x, kernel);
  });
}

function adaptive(step: Step, operator: string, x: Wire, outputs: number[]): Wire {
  const windows = outputs.map((output, axis) => {
    const size = shapeOf(x)[axis + 2] ?? refuse('it adapts to a size that is not fixed');
    return size % output === 0 ? size / output : refuse('its adaptive windows differ in size');
  });
  return step.add(operator, [x], { kernel_shape: windows, strides: windows });
}

function sliding(step: Step, operator: string, x: Wire, kernel: number[]): Wire {
  const strides = step.numbers('strides');
  const pads = padsOf(step, kernel.length);
  const countsPadding = operator === 'AveragePool' && !step.flag('exclusive', true);

  /** Whether rounding up adds a window along this axis, or may. */
  const overhangs = (window: number, axis: number): boolean => {
    if (!pads || strides[axis] === 1) return false;
    const [size, stride] = [x.shape?.[axis + 2], strides[axis]];
    const [before, after] = [pads[axis], pads[axis + kernel.length]];
    const steps = size == null ? undefined : (size + before + after - window) / stride;
    if (Number.isInteger(steps)) return false;
    if (countsPadding) refuse('it rounds up and counts padding, on which runtimes disagree');
    // ONNX leaves out a window that starts beyond the data, and Paddle does not.
    const startsWithin =
      size == null || steps === undefined
        ? window >= stride + after
        : Math.ceil(steps) * stride < size + before;
    return startsWithin || refuse('its last window may lie wholly in the padding');
  };

  return step.add(operator, [x], {
    kernel_shape: kernel,
    strides,
    ...(pads ? { pads } : { auto_pad: 'SAME_UPPER' }),
    ceil_mode: step.flag('ceil_mode') && kernel.filter(overhangs).length > 0,
    count_include_pad: countsPadding || undefined,
  });
}
