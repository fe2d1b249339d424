// Layers that slide a window.
import type { Settings } from '../settings';
import { ShapeError, axisIn, differ, shown, type Rule, type Rules, type Shape } from './rule';

interface Window {
  /** The kernel's span, with its dilation. */
  readonly extent: number;
  readonly stride: number;
  readonly pad: number;
}

function windowsOf(settings: Settings, axes: number): Window[] {
  const [kernels, strides, pads, dilations] = (
    ['kernel', 'stride', 'pad', 'dilation'] as const
  ).map((name) => settings.byAxis(name, axes));
  return kernels.map((kernel, i) => ({
    extent: dilations[i] * (kernel - 1) + 1,
    stride: strides[i],
    pad: pads[i],
  }));
}

function slid(
  size: number,
  { extent, stride, pad }: Window,
  round: (steps: number) => number,
): number {
  const count = round((size + 2 * pad - extent) / stride) + 1;
  if (count < 1)
    throw new ShapeError(`its window of ${extent} is larger than its input of ${size}`);
  return count;
}

function convolving(resize: (size: number, window: Window) => number): Rule {
  return ({ settings, inputs }) =>
    inputs.map((input) => {
      const axis = axisIn(input, settings.number('axis', 1));
      const spatial = input.slice(axis + 1);
      const windows = windowsOf(settings, spatial.length);
      const sizes = spatial.map((size, i) => resize(size, windows[i]));
      return [...input.slice(0, axis), settings.number('num_output'), ...sizes];
    });
}

// Caffe divides integers, so a kernel that overhangs by less than a stride still gives one step.
const convolved = convolving((size, window) => slid(size, window, Math.trunc));

const convolution: Rule = (site) => {
  const { settings, inputs, weights } = site;
  const expected = (weights[0]?.[1] ?? NaN) * settings.number('group', 1);
  if (differ(inputs[0][axisIn(inputs[0], settings.number('axis', 1))], expected)) {
    throw new ShapeError(
      `its weight takes ${expected} channels, and its input is ${shown(inputs[0])}`,
    );
  }
  return convolved(site);
};

const pooling: Rule = ({ settings, inputs: [input], outputCount }) => {
  if (input.length !== 4) return [];
  const windows = windowsOf(settings, 2);
  const isPadded = windows.some(({ pad }) => pad > 0);
  const mode =
    settings.get('ceil_mode') === false ? 'FLOOR' : (settings.get('round_mode') ?? 'CEIL');

  function pooled(size: number, window: Window): number {
    if (settings.get('global_pooling')) return 1;
    const [fewer, more] = [Math.floor, Math.ceil].map((round) => () => {
      const count = slid(size, window, round);
      // The last window must start inside the image.
      return isPadded && (count - 1) * window.stride >= size + window.pad ? count - 1 : count;
    });
    if (mode === 'CEIL') return more();
    return mode === 'FLOOR' || fewer() === more() ? fewer() : NaN;
  }
  const sizes = windows.map((window, i) => pooled(input[2 + i], window));
  return new Array<Shape>(outputCount).fill([input[0], input[1], ...sizes]);
};

export const WINDOW_RULES: Rules = {
  Convolution: convolution,
  'DepthwiseConvolution ConvolutionDepthwise': convolved,
  Deconvolution: convolving(
    (size, { extent, stride, pad }) => stride * (size - 1) + extent - 2 * pad,
  ),
  Pooling: pooling,
  Padding: ({ settings, inputs: [input] }) => [
    input.map((size, axis) => (axis < 2 ? size : size + 2 * settings.number('pad', 0))),
  ],
};
