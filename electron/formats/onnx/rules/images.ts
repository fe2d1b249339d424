import { product, subtract } from '../../../model/sizes/arithmetic';
import { modulo } from '../../../model/sizes/division';
import { isFixed } from '../../../semantics/elements';
import { known } from '../../../semantics/errors';
import { repeated, tensor, type Shape, type TensorFact } from '../../../semantics/facts';
import type { Adapter, Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { axisOf, evenly, reshaping } from '../../../semantics/shapes/axes';
import { spread, windowsOf } from '../../../semantics/shapes/windows';

/** A policy may keep the aspect ratio, and then the sizes are only bounds. */
const resizedSizes: Adapter = (node) => {
  const policy = node.text('keep_aspect_ratio_policy', 'stretch');
  if (policy === 'stretch' || !node.has('sizes')) return { arguments: node.find('sizes') };
  const [shape, sizes] = [node.shape(0), node.sizes('sizes')];
  const from =
    shape && (node.ints('axes')?.map((axis) => shape[axisOf(axis, shape.length)]) ?? shape);
  if (!isFixed(from) || !isFixed(sizes)) return tensor('int64');
  const ratios = sizes.map((size, i) => Math.fround(size / from[i]));
  const scale = policy === 'not_larger' ? Math.min(...ratios) : Math.max(...ratios);
  return from.map((size) => Math.round(Math.fround(size * scale)));
};

const resizingScales: Adapter = (node) => {
  if (node.has('height_scale'))
    return [1, 1, node.number('height_scale'), node.number('width_scale')];
  // Whether the region of interest scales the result is not agreed between runtimes.
  const isCropped = node.text('coordinate_transformation_mode', '') === 'tf_crop_and_resize';
  if (isCropped) return tensor('float32', node.shape('scales'));
  // Some exporters leave out the region of interest that comes before the scales.
  return { arguments: node.has('scales') ? node.find('scales') : node.find(1) };
};

export const ADAPTERS = { resizedSizes, resizingScales };

function col2Im(node: Node): TensorFact {
  const [shape, image] = [node.ranked(0, 3), node.sizes(1)];
  const channels = evenly(shape[1], product(node.sizes(2) ?? [null]), shape);
  return tensor(node.type(0), image && [shape[0], channels, ...image]);
}

function maxUnpool(node: Node): TensorFact {
  const kernel = known(node.ints('kernel_shape'));
  const [batch, channels, ...sizes] = node.ranked(0, kernel.length + 2);
  if (node.has(2)) {
    return tensor(node.type(0), node.sizes(2) ?? [batch, channels, ...sizes.map(() => null)]);
  }
  const spatial = windowsOf(node, kernel).map((window, axis) => spread(sizes[axis], window));
  return tensor(node.type(0), [batch, channels, ...spatial]);
}

export const STANDARD: Rules = {
  AffineGrid(node) {
    const [batch, rows] = node.ranked(0, 3);
    const spatial = node.sizes(1)?.slice(2) ?? repeated(null, rows);
    return tensor(
      node.type(0),
      spatial && [node.sizes(1)?.[0] ?? batch, ...spatial, spatial.length],
    );
  },
  Col2Im: col2Im,
  Crop: reshaping((_, node) => {
    const [batch, channels, height, width] = node.ranked(0, 4);
    const [left, top, right, bottom] = node.ints('border') ?? [];
    const cut = [subtract(height, top + bottom), subtract(width, left + right)];
    return [batch, channels, ...(node.ints('scale') ?? cut)];
  }),
  CenterCropPad: reshaping((shape, node) => {
    const axes = (node.ints('axes') ?? [...shape.keys()]).map((axis) => axisOf(axis, shape.length));
    const sizes = node.sizes(1);
    return shape.map((size, axis) =>
      axes.includes(axis) ? (sizes?.[axes.indexOf(axis)] ?? null) : size,
    );
  }),
  ImageDecoder: (node) =>
    tensor('uint8', [null, null, node.text('pixel_format', 'RGB') === 'Grayscale' ? 1 : 3]),
  MaxUnpool: maxUnpool,
  NonMaxSuppression: () => tensor('int64', [null, 3]),
};

// onnxruntime's layout for x86, whose channels are padded to a block size that is not stated.

const MAX_BLOCK_SIZE = 16;

const channelsSecond = (shape: Shape): Shape => [
  shape[0],
  ...shape.slice(-1),
  ...shape.slice(1, -1),
];

export const BLOCKED: Rules = {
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
};
