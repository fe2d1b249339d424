// Operators that resample images, move their pixels between axes, or work on regions of them.
import { multiply, product, subtract } from '../../../../model/sizes/arithmetic';
import { floorDivide } from '../../../../model/sizes/division';
import type { Size } from '../../../../model/sizes/expression';
import { axisOf, needRank, reshaping } from '../axes';
import { CALCULATIONS, cast, representAs } from '../calculation';
import { isFixed } from '../elements';
import { ShapeError, MalformedError, showShape } from '../errors';
import { asSize, repeated, tensor, type Element, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

/** Scales a size in float32, as runtimes do: 10 times 0.7 is 7 there, and 6.99… in doubles. */
function scaled(size: Size, scale: Element): Size {
  if (scale === 1) return size;
  return asSize(cast(representAs(CALCULATIONS.Mul([size, scale], 'float32'), 'float32'), 'int64'));
}

function scalesOf(node: Node): readonly Element[] | undefined {
  const number = (value: unknown): Element => (typeof value === 'number' ? value : null);
  const height = node.attribute('height_scale');
  if (height !== undefined) return [1, 1, number(height), number(node.attribute('width_scale'))];
  const stated = node.items('scales')?.map(number);
  if (stated) return stated;
  // From opset 11 on, a region of interest comes first.
  const input = node.inputs.length > 2 ? 2 : 1;
  return node.tensor(input).elements ?? node.sizes(input);
}

function resize(node: Node): TensorFact {
  const bySize = node.has(3) && !node.shape(3)?.includes(0);
  const given = bySize ? node.sizes(3) : scalesOf(node);
  const stated = node.ints('axes');
  const shape = given && !stated ? node.ranked(0, given.length) : node.shape(0);
  if (!shape) return tensor(node.type(0));

  const axes = stated?.map((axis) => axisOf(axis, shape.length)) ?? [...shape.keys()];
  if (given && given.length !== axes.length) throw new MalformedError();
  const from = axes.map((axis) => shape[axis]);
  // Whether the region of interest scales the result is not agreed between runtimes.
  const isCropped = node.text('coordinate_transformation_mode', '') === 'tf_crop_and_resize';
  const sizes = bySize
    ? given && keepAspect(node, from, given.map(asSize))
    : given?.map((scale, i) => (isCropped ? null : scaled(from[i], scale)));
  const result = shape.map((size, axis) =>
    axes.includes(axis) ? (sizes?.[axes.indexOf(axis)] ?? null) : size,
  );
  return tensor(node.type(0), result);
}

function keepAspect(node: Node, from: Shape, sizes: Shape): Shape | undefined {
  const policy = node.text('keep_aspect_ratio_policy', 'stretch');
  if (policy === 'stretch') return sizes;
  if (!isFixed(from) || !isFixed(sizes)) return undefined;
  const ratios = sizes.map((size, i) => Math.fround(size / from[i]));
  const scale = policy === 'not_larger' ? Math.min(...ratios) : Math.max(...ratios);
  return from.map((size) => Math.round(Math.fround(size * scale)));
}

function evenly(size: Size, parts: Size, shape: Shape): Size {
  if (typeof size === 'number' && typeof parts === 'number' && size % parts !== 0) {
    throw new ShapeError(`in ${showShape(shape)}, ${size} does not divide by ${parts}`);
  }
  return floorDivide(size, parts);
}

function depthToSpace(node: Node): TensorFact {
  const [shape, block] = [node.ranked(0, 4), node.positive('blocksize')];
  const spatial = shape.slice(2).map((size) => multiply(size, block));
  return tensor(node.type(0), [shape[0], evenly(shape[1], block * block, shape), ...spatial]);
}

function spaceToDepth(node: Node): TensorFact {
  const [shape, block] = [node.ranked(0, 4), node.positive('blocksize')];
  const spatial = shape.slice(2).map((size) => evenly(size, block, shape));
  return tensor(node.type(0), [shape[0], multiply(shape[1], block * block), ...spatial]);
}

function col2Im(node: Node): TensorFact {
  const [shape, image] = [node.ranked(0, 3), node.sizes(1)];
  const channels = evenly(shape[1], product(node.sizes(2) ?? [null]), shape);
  return tensor(node.type(0), image && [shape[0], channels, ...image]);
}

function gridSample(node: Node): TensorFact {
  const rank = (node.shape(0) ?? node.shape(1))?.length;
  if (rank === undefined) return tensor(node.type(0));
  const [image, grid] = [node.ranked(0, rank), node.ranked(1, rank)];
  needRank(image, 3);
  return tensor(node.type(0), [image[0] ?? grid[0], image[1], ...grid.slice(1, -1)]);
}

/** One image of this size for each region. */
function regions(node: Node, size: Shape | undefined): TensorFact {
  if (size && size.length !== 2) throw new MalformedError();
  const [count, channels] = [node.ranked(1, 2)[0], node.ranked(0, 4)[1]];
  return tensor(node.type(0), [count, channels, ...(size ?? [null, null])]);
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
  DepthToSpace: depthToSpace,
  GridSample: gridSample,
  ImageDecoder: (node) =>
    tensor('uint8', [null, null, node.text('pixel_format', 'RGB') === 'Grayscale' ? 1 : 3]),
  MaxRoiPool: (node) => regions(node, node.ints('pooled_shape')),
  NonMaxSuppression: () => tensor('int64', [null, 3]),
  'Resize Upsample': resize,
  RoiAlign: (node) => regions(node, [node.int('output_height', 1), node.int('output_width', 1)]),
  SpaceToDepth: spaceToDepth,
};

export const RUNTIME: Rules = {
  CropAndResize: (node) => regions(node, node.sizes(3)),
  GridSample: gridSample,
};
