import { multiply, subtract } from '../../../../model/sizes/arithmetic';
import { isLess } from '../../../../model/sizes/comparison';
import { knownAtLeast } from '../../../../model/sizes/expression';
import { agreed, likeInput, needRank } from '../axes';
import { showShape } from '../errors';
import { tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';
import { positions, roomIn, sliding, spread, tooSmall, windowsOf } from '../windows';

/** The input's and the weight's shape, which have one rank, and the kernel's. */
function operandsOf(
  node: Node,
  input: Shape | undefined,
  weight: number,
): [Shape, Shape, Shape] | undefined {
  const stated = node.ints('kernel_shape');
  const rank = node.shape(weight)?.length ?? input?.length ?? (stated && stated.length + 2);
  if (rank === undefined) return undefined;
  node.ranked(0, rank);
  const filters = node.ranked(weight, rank);
  needRank(filters, 3);
  const kernel = filters.slice(2).map((size, axis) => stated?.[axis] ?? size);
  return [input ?? node.ranked(0, rank), filters, kernel];
}

export function convolved(
  node: Node,
  input: Shape | undefined,
  weight = 1,
  bias = 2,
): Shape | undefined {
  const operands = operandsOf(node, input, weight);
  if (!operands) return undefined;
  const [shape, filters, kernel] = operands;
  const [batch, channels, ...sizes] = shape;
  const unfit = (what: string) => (): string =>
    `${what} do not fit the weight ${showShape(filters)}`;
  agreed(
    channels,
    multiply(filters[1], node.positive('group', 1)),
    unfit(`the channels of ${showShape(shape)}`),
  );
  if (node.has(bias)) agreed(node.shape(bias)?.[0] ?? null, filters[0], unfit('the biases'));
  const counts = windowsOf(node, kernel).map((window, axis) => {
    if (!window.isSame && isLess(roomIn(sizes[axis], window), 0)) throw tooSmall(shape, window);
    return knownAtLeast(positions(sizes[axis], window), 1);
  });
  return [batch, filters[0], ...counts];
}

function convTranspose(node: Node): TensorFact {
  const operands = operandsOf(node, node.shape(0), 1);
  if (!operands) return tensor(node.type(0));
  const [shape, filters, kernel] = operands;
  const [batch, channels, ...sizes] = shape;
  agreed(
    channels,
    filters[0],
    () => `the channels of ${showShape(shape)} do not fit the weight ${showShape(filters)}`,
  );
  const [stated, extra] = [node.ints('output_shape'), node.ints('output_padding')];
  const spatial = stated?.length
    ? stated.slice(-sizes.length)
    : windowsOf(node, kernel).map((window, axis) => spread(sizes[axis], window, extra?.[axis]));
  return tensor(node.type(0), [batch, multiply(filters[1], node.positive('group', 1)), ...spatial]);
}

const qLinearConv = sliding((node, input) => convolved(node, input, 3, 8), { type: 7 });

/** The state is the end of the input, as much as the next call's first window needs. */
function causalConv(node: Node): TensorFact[] {
  const kernel = node.shape(1)?.at(-1) ?? null;
  return [likeInput(node), tensor(node.type(0), node.shape(0)?.with(-1, subtract(kernel, 1)))];
}

export const STANDARD: Rules = {
  CausalConvWithState: causalConv,
  Conv: sliding(convolved),
  ConvInteger: (node) => tensor('int32', convolved(node, node.shape(0), 1, Infinity)),
  ConvTranspose: convTranspose,
  DeformConv: sliding((node, input) => convolved(node, input, 1, 3)),
  QLinearConv: qLinearConv,
};

export const RUNTIME: Rules = {
  CausalConvWithState: causalConv,
  FusedConv: sliding(convolved),
  'NhwcConv NhwcFusedConv': sliding(convolved, { channelsLast: true }),
  QLinearConv: qLinearConv,
};
