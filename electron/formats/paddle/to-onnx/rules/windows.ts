// What the operators on images share: the place of the channels, and padding.
import type { Wire } from '../nodes';
import { refuse } from '../row';
import { range, rankOf, repeat, type Step } from '../step';

export function hasChannelsLast(step: Step): boolean {
  return /^N[DHWL]*C$/.test(String(step.attribute('data_format') ?? step.attribute('data_layout')));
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

/** All beginnings and then all ends; undefined where the padding depends on the input's size. */
export function padsOf(step: Step, axes: number): number[] | undefined {
  const algorithm = step.text('padding_algorithm', 'EXPLICIT');
  if (algorithm === 'SAME') return undefined;
  const paddings = step.numbers('paddings');
  if (algorithm === 'VALID' || paddings.length === 0) return repeat(0, 2 * axes);
  if (paddings.length === axes) return [...paddings, ...paddings];
  if (paddings.length !== 2 * axes) refuse('its paddings do not fit its rank');
  return unpair(paddings);
}

/** From a beginning and an end for each axis to all beginnings and then all ends. */
export function unpair(pairs: readonly number[]): number[] {
  return [0, 1].flatMap((side) => pairs.filter((_, i) => i % 2 === side));
}

/** A vector with one element for each channel, shaped to broadcast over a tensor of this rank. */
export function perChannel(step: Step, vector: Wire, rank: number): Wire {
  return rank > 2 ? step.reshape(vector, [-1, ...repeat(1, rank - 2)]) : vector;
}

/** An attribute that has a value for each spatial axis, if the operation has it. */
export function ifAny(values: number[]): number[] | undefined {
  return values.length > 0 ? values : undefined;
}
