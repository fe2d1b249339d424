import { refuse, repeat, shapeOf, type OnnxAttributes, type Wire } from '../nodes';
import type { Step } from '../step';
import { numbersPerAxis, padsAtRunTime, padsOf, windowOf, withChannelsFirst } from './windows';
import type { Window } from './windows';

interface Filter extends Window {
  readonly dilations: number[];
}

export function convolution(step: Step): Wire {
  const filter = filterOf(step);
  const result = withChannelsFirst(step, step.input('Input'), (x) => {
    const padding = padsAtRunTime(filter)
      ? { auto_pad: 'SAME_UPPER' }
      : { pads: padsOf(step, x, filter) };
    return convolve(step, 'Conv', x, filter, padding);
  });
  const activation = step.choice('fuse_activation', ['', 'relu']);
  return activation ? step.add('Relu', [result]) : result;
}

export function transposedConvolution(step: Step): Wire {
  const filter = filterOf(step);
  return withChannelsFirst(step, step.input('Input'), (x) => {
    const pads = padsOf(step, x, filter);
    const settings = { pads, output_padding: outputPaddingOf(step, x, filter, pads) };
    return convolve(step, 'ConvTranspose', x, filter, settings);
  });
}

/** An `output_size` says the same in other words. */
function outputPaddingOf(step: Step, x: Wire, filter: Filter, pads: number[]): number[] {
  const { kernel, strides, dilations } = filter;
  const stated = numbersPerAxis(step, 'output_padding', kernel.length, 0);
  const wanted = step.numbers('output_size');
  if (wanted.length === 0) return stated;
  return kernel.map((width, axis) => {
    const size = shapeOf(x)[axis + 2] ?? refuse('its output_size needs an input of fixed size');
    const full = (size - 1) * strides[axis] + (width - 1) * dilations[axis] + 1;
    const extra = wanted[axis] - (full - pads[axis] - pads[axis + kernel.length]);
    return extra >= 0 && extra < strides[axis] ? extra : refuse('its output_size is out of reach');
  });
}

function filterOf(step: Step): Filter {
  const sizes = shapeOf(step.input('Filter')).slice(2);
  const kernel = sizes.map((size) => size ?? refuse('the size of its filter is not fixed'));
  const window = windowOf(step, kernel);
  const dilations = numbersPerAxis(step, 'dilations', kernel.length, 1);
  // With SAME, Paddle ignores the dilations.
  return { ...window, dilations: window.isSame ? repeat(1, kernel.length) : dilations };
}

function convolve(
  step: Step,
  operator: string,
  x: Wire,
  filter: Filter,
  more: OnnxAttributes,
): Wire {
  const weights = step.input('Filter');
  if (weights.type !== x.type) refuse('its filter and its input differ in type');
  return step.add(operator, [x, weights, step.optional('Bias')], {
    kernel_shape: filter.kernel,
    strides: filter.strides,
    dilations: filter.dilations,
    group: Math.max(step.number('groups', 1), 1),
    ...more,
  });
}
