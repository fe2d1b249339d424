import { multiply } from '../../../../model/sizes/arithmetic';
import { isLess } from '../../../../model/sizes/comparison';
import { modulo } from '../../../../model/sizes/division';
import { reshaping } from '../axes';
import { MalformedError } from '../errors';
import { tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';
import { channelsSecond, positions, roomIn, sliding, spread, tooSmall } from '../windows';
import { windowsOf } from '../windows';
import { convolved } from './convolution';

function kernelOf(node: Node): number[] {
  const kernel = node.ints('kernel_shape');
  if (!kernel?.length || kernel.some((size) => size < 1)) throw new MalformedError();
  return kernel;
}

function pooled(node: Node, input: Shape | undefined): Shape {
  const kernel = kernelOf(node);
  const ranked = node.ranked(0, kernel.length + 2);
  const shape = input ?? ranked;
  const [batch, channels, ...sizes] = shape;
  const counts = windowsOf(node, kernel).map((window, axis) => {
    // onnxruntime pads for the window without its gaps, and the standard with them.
    if (window.isSame && window.extent !== kernel[axis]) return null;
    const room = roomIn(sizes[axis], window);
    const isPlain = !window.isSame && !node.flag('ceil_mode');
    // Runtimes round towards 0, so a window that overhangs by less than a stride still counts.
    const count =
      isPlain && typeof room === 'number'
        ? Math.trunc(room / window.stride) + 1
        : positions(sizes[axis], window, node.flag('ceil_mode'));
    if (isLess(count, 0)) throw tooSmall(shape, window);
    return count;
  });
  return [batch, channels, ...counts];
}

function pooledWhole(_: Node, input: Shape | undefined): Shape | undefined {
  return input?.map((size, axis) => (axis < 2 ? size : 1));
}

function maxUnpool(node: Node): TensorFact {
  const kernel = kernelOf(node);
  const [batch, channels, ...sizes] = node.ranked(0, kernel.length + 2);
  if (node.has(2)) {
    return tensor(node.type(0), node.sizes(2) ?? [batch, channels, ...sizes.map(() => null)]);
  }
  const spatial = windowsOf(node, kernel).map((window, axis) => spread(sizes[axis], window));
  return tensor(node.type(0), [batch, channels, ...spatial]);
}

export const STANDARD: Rules = {
  'AveragePool LpPool': sliding(pooled),
  'GlobalAveragePool GlobalLpPool GlobalMaxPool': sliding(pooledWhole),
  MaxPool(node) {
    const shape = pooled(node, node.shape(0));
    return [tensor(node.type(0), shape), tensor('int64', shape)];
  },
  MaxUnpool: maxUnpool,
};

export const RUNTIME: Rules = {
  'MaxpoolWithMask QLinearAveragePool': sliding(pooled),
  NhwcMaxPool: sliding(pooled, { channelsLast: true }),
  QLinearGlobalAveragePool: sliding(pooledWhole),
};

// onnxruntime's layout for x86, whose channels are padded to a block size that is not stated.

const MAX_BLOCK_SIZE = 16;

export const BLOCKED: Rules = {
  Conv: sliding(convolved),
  'AveragePool MaxPool': sliding(pooled),
  'GlobalAveragePool GlobalMaxPool': sliding(pooledWhole),
  ReorderInput: reshaping((shape, node) => {
    const [batch, channels, ...spatial] = node.flag('channels_last')
      ? channelsSecond(shape)
      : shape;
    return [batch, modulo(channels, MAX_BLOCK_SIZE) === 0 ? channels : null, ...spatial];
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
