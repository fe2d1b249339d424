// Operators that slide a window over the axes after batch and channels.
import { add, multiply, subtract, sum } from '../../../../model/sizes/arithmetic';
import { isLess, min } from '../../../../model/sizes/comparison';
import { ceilDivide, floorDivide, modulo } from '../../../../model/sizes/division';
import { knownAtLeast, type Size } from '../../../../model/sizes/expression';
import { agreed, likeInput, needRank, reshaping } from '../axes';
import { Disagreement, Malformed, showShape, showSize } from '../faults';
import { tensor, type Shape, type TensorFact } from '../facts';
import { each, type Node, type Rule, type Rules } from '../node';

/** How the window moves along one axis. */
interface Window {
  /** From its first element to its last, with the gaps of a dilation. */
  readonly extent: Size;
  readonly stride: number;
  readonly before: number;
  readonly after: number;
  /** Padded with as much as it takes for every stride to give a result. */
  readonly isSame: boolean;
}

function windowsOf(node: Node, kernel: Shape): Window[] {
  const rank = kernel.length;
  const list = (name: string, length: number, fallback: number): number[] => {
    const given = node.ints(name);
    if (!given?.length) return Array<number>(length).fill(fallback);
    if (given.length !== length || (fallback > 0 && given.some((each) => each < 1)))
      throw new Malformed();
    return given;
  };
  const [strides, dilations] = [list('strides', rank, 1), list('dilations', rank, 1)];
  const mode = node.text('auto_pad', 'NOTSET');
  const pads = mode === 'VALID' ? undefined : list('pads', 2 * rank, 0);
  return kernel.map((size, axis) => ({
    extent: add(multiply(subtract(size, 1), dilations[axis]), 1),
    stride: strides[axis],
    before: pads?.[axis] ?? 0,
    after: pads?.[rank + axis] ?? 0,
    isSame: mode.startsWith('SAME'),
  }));
}

/** How far the window can move. */
function roomIn(size: Size, { extent, before, after }: Window): Size {
  return subtract(add(size, before + after), extent);
}

function positions(size: Size, window: Window, roundsUp = false): Size {
  const { stride, before, isSame } = window;
  if (isSame) return ceilDivide(size, stride);
  const room = roomIn(size, window);
  // Rounding up must not add a window that starts beyond the input.
  const lastStart = roundsUp ? min(add(room, stride - 1), add(size, before - 1)) : room;
  return add(floorDivide(lastStart, stride), 1);
}

function tooSmall(shape: Shape, { extent }: Window): Disagreement {
  return new Disagreement(`${showShape(shape)} is too small for a window of ${showSize(extent)}`);
}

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

function convolved(node: Node, input: Shape | undefined, weight = 1, bias = 2): Shape | undefined {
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

function spread(size: Size, { extent, stride, before, after, isSame }: Window, extra = 0): Size {
  const full = sum([multiply(subtract(size, 1), stride), extent, extra]);
  return isSame ? min(multiply(size, stride), full) : subtract(full, before + after);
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

function kernelOf(node: Node): number[] {
  const kernel = node.ints('kernel_shape');
  if (!kernel?.length || kernel.some((size) => size < 1)) throw new Malformed();
  return kernel;
}

function pooled(node: Node, input: Shape | undefined): Shape {
  const kernel = kernelOf(node);
  const ranked = node.ranked(0, kernel.length + 2);
  const shape = input ?? ranked;
  const [batch, channels, ...sizes] = shape;
  const counts = windowsOf(node, kernel).map((window, axis) => {
    const count = positions(sizes[axis], window, node.flag('ceil_mode'));
    if (isLess(count, 0)) throw tooSmall(shape, window);
    // Runtimes differ on a window that is larger than the input.
    return count === 0 && sizes[axis] !== 0 ? null : count;
  });
  return [batch, channels, ...counts];
}

function pooledWhole(_: Node, input: Shape | undefined): Shape | undefined {
  return input?.map((size, axis) => (axis < 2 ? size : 1));
}

function maxUnpool(node: Node): TensorFact {
  const kernel = kernelOf(node);
  const [batch, channels, ...sizes] = node.ranked(0, kernel.length + 2);
  if (node.has(2))
    return tensor(node.type(0), node.sizes(2) ?? [batch, channels, ...sizes.map(() => null)]);
  const spatial = windowsOf(node, kernel).map((window, axis) => spread(sizes[axis], window));
  return tensor(node.type(0), [batch, channels, ...spatial]);
}

const channelsSecond = (shape: Shape): Shape => [
  shape[0],
  ...shape.slice(-1),
  ...shape.slice(1, -1),
];

type Sliding = (node: Node, input: Shape | undefined) => Shape | undefined;

/** Channels come second, unless the operator or its attribute has them last. */
function sliding(slide: Sliding, { type = 0, channelsLast = false } = {}): Rule {
  return (node) => {
    const input = node.shape(0);
    if (!node.flag('channels_last', channelsLast))
      return tensor(node.type(type), slide(node, input));
    const shape = slide(node, input && channelsSecond(input));
    return tensor(node.type(type), shape && [shape[0], ...shape.slice(2), shape[1]]);
  };
}

const qLinearConv = sliding((node, input) => convolved(node, input, 3, 8), { type: 7 });

/** The state is the end of the input, as much as the next call's first window needs. */
function causalConv(node: Node): TensorFact[] {
  const kernel = node.shape(1)?.at(-1) ?? null;
  return [likeInput(node), tensor(node.type(0), node.shape(0)?.with(-1, subtract(kernel, 1)))];
}

export const CONVOLUTION: Rules = {
  CausalConvWithState: causalConv,
  Conv: sliding(convolved),
  ConvInteger: (node) => tensor('int32', convolved(node, node.shape(0), 1, Infinity)),
  ConvTranspose: convTranspose,
  DeformConv: sliding((node, input) => convolved(node, input, 1, 3)),
  QLinearConv: qLinearConv,

  ...each('AveragePool LpPool', sliding(pooled)),
  ...each('GlobalAveragePool GlobalLpPool GlobalMaxPool', sliding(pooledWhole)),
  MaxPool(node) {
    const shape = pooled(node, node.shape(0));
    return [tensor(node.type(0), shape), tensor('int64', shape)];
  },
  MaxUnpool: maxUnpool,
};

export const RUNTIME_CONVOLUTION: Rules = {
  CausalConvWithState: causalConv,
  FusedConv: sliding(convolved),
  ...each('NhwcConv NhwcFusedConv', sliding(convolved, { channelsLast: true })),
  QLinearConv: qLinearConv,

  ...each('MaxpoolWithMask QLinearAveragePool', sliding(pooled)),
  NhwcMaxPool: sliding(pooled, { channelsLast: true }),
  QLinearGlobalAveragePool: sliding(pooledWhole),
};

const LARGEST_BLOCK = 16;

/** onnxruntime's layout for x86, whose channels are padded to a block size that is not stated. */
export const BLOCKED_CONVOLUTION: Rules = {
  Conv: sliding(convolved),
  ...each('AveragePool MaxPool', sliding(pooled)),
  ...each('GlobalAveragePool GlobalMaxPool', sliding(pooledWhole)),
  ReorderInput: reshaping((shape, node) => {
    const [batch, channels, ...spatial] = node.flag('channels_last')
      ? channelsSecond(shape)
      : shape;
    return [batch, modulo(channels, LARGEST_BLOCK) === 0 ? channels : null, ...spatial];
  }),
  ReorderOutput: reshaping(([batch, , ...spatial], node) => {
    const channels = node.positive('channels');
    return node.flag('channels_last')
      ? [batch, ...spatial, channels]
      : [batch, channels, ...spatial];
  }),
  Upsample: reshaping((shape, node) =>
    shape.map((size, axis) => multiply(size, node.ints('scales')?.[axis] ?? null)),
  ),
};
