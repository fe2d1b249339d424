// Code that the operators on images share: the place of the channels, and padding.
import { range, rankOf, refuse, repeat, shapeOf, type Wire } from '../nodes';
import type { Step } from '../step';

export function hasChannelsLast(step: Step): boolean {
  const layouts = ['data_format', 'data_layout'].map((name) => step.text(name, 'NCHW'));
  const unknown = layouts.find((each) => !/^(NC[DHWL]*|N[DHWL]+C|AnyLayout)$/.test(each));
  if (unknown) refuse(`its layout is “${unknown}”`);
  return layouts.some((each) => /^N.+C$/.test(each));
}

/** ONNX has channels only on axis 1, so other data is transposed there and back. */
export function withChannelsFirst(step: Step, x: Wire, apply: (x: Wire) => Wire): Wire {
  if (!hasChannelsLast(step) || rankOf(x) <= 2) return apply(x);
  const last = rankOf(x) - 1;
  const order = [0, last, ...range(1, last)];
  const moved = step.transpose(x, order);
  moved.shape = order.map((axis) => x.shape?.[axis] ?? null);
  return step.transpose(apply(moved), [0, ...range(2, last + 1), 1]);
}

/** How a kernel moves over the axes after the channels. */
export interface Window {
  readonly kernel: number[];
  readonly strides: number[];
  /** Padded so that the result's size is the input's divided by the stride. */
  readonly isSame: boolean;
}

export function windowOf(step: Step, kernel: number[]): Window {
  const strides = numbersPerAxis(step, 'strides', kernel.length, 1);
  const isSame = paddingAlgorithmOf(step) === 'SAME';
  if (isSame) step.ignore('paddings');
  return { kernel, strides, isSame };
}

export function numbersPerAxis(step: Step, name: string, axes: number, usual: number): number[] {
  const values = step.numbers(name);
  if (values.length === 0) return repeat(usual, axes);
  return values.length === axes ? values : refuse(`its ${name} do not fit its rank`);
}

/**
 * Whether to leave SAME padding to the runtime, since it depends on the input's size. With gaps
 * between the windows it would come out negative there, and not as Paddle's 0.
 */
export function padsAtRunTime({ kernel, strides, isSame }: Window): boolean {
  const hasGaps = kernel.some((size, axis) => size < strides[axis]);
  return isSame && !hasGaps && strides.some((stride) => stride > 1);
}

/** All beginnings and then all ends. */
export function padsOf(step: Step, x: Wire, window: Window): number[] {
  const [paddings, axes] = [step.numbers('paddings'), window.kernel.length];
  if (window.isSame) return samePads(x, window);
  if (paddingAlgorithmOf(step) === 'VALID' || paddings.length === 0) return repeat(0, 2 * axes);
  if (paddings.length === axes) return [...paddings, ...paddings];
  if (paddings.length !== 2 * axes) refuse('its paddings do not fit its rank');
  return unpair(paddings);
}

function samePads(x: Wire, { kernel, strides }: Window): number[] {
  const totals = kernel.map((width, axis) => {
    const stride = strides[axis];
    if (width === 1 || stride === 1) return width - 1;
    const size = shapeOf(x)[axis + 2] ?? refuse('its SAME padding needs a fixed size');
    return Math.max(width - (size % stride || stride), 0);
  });
  return unpair(totals.flatMap((total) => [Math.floor(total / 2), Math.ceil(total / 2)]));
}

function paddingAlgorithmOf(step: Step): string {
  return step.choice('padding_algorithm', ['EXPLICIT', 'SAME', 'VALID']);
}

/** Reorders pads from a beginning and an end for each axis to all beginnings and then all ends. */
export function unpair(pairs: readonly number[]): number[] {
  return [0, 1].flatMap((side) => pairs.filter((_, i) => i % 2 === side));
}

/** A vector with one element for each channel, shaped to broadcast over a tensor of this rank. */
export function perChannel(step: Step, vector: Wire, rank: number): Wire {
  return step.reshape(vector, [-1, ...repeat(1, rank - 2)]);
}
