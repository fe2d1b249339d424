// Operators that resample images, move their pixels between axes, or work on regions of them.
import { multiply, product, subtract, sum } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { UNKNOWN_ARGUMENT, known } from '../../errors';
import { asSize, repeated, tensor, type Element, type Shape, type TensorFact } from '../../facts';
import type { Node, Rule } from '../../node';
import { axisOf, evenly, needRank, reshaping } from '../axes';
import { CALCULATIONS, cast, representAs } from '../calculation';
import { bySpatialAxis, imagesOf, pairsIn } from '../windows';

/** Scales a size in float32, as runtimes do: 10 times 0.7 is 7 there, and 6.99… in doubles. */
function scaled(size: Size, scale: Element): Size {
  if (scale === 1) return size;
  return asSize(cast(representAs(CALCULATIONS.mul([size, scale], 'float32'), 'float32'), 'int64'));
}

function resize(node: Node): TensorFact {
  const type = node.type('x');
  const bySize = node.has('sizes') && node.sizes('sizes')?.length !== 0;
  const given = node.elements(bySize ? 'sizes' : 'scales');
  const resized = (size: Size, target: Element): Size =>
    bySize ? asSize(target) : scaled(size, target);

  if (node.has('layout')) {
    const images = imagesOf(node);
    if (!images) return tensor(type);
    const targets = bySpatialAxis(node, given ?? [null], images.spatial.length);
    const spatial = images.spatial.map((size, axis) => resized(size, targets[axis]));
    return tensor(type, images.resized(images.channels, spatial));
  }

  const stated = node.ints('axes');
  const shape = given && !stated ? node.ranked('x', given.length) : node.shape('x');
  if (!shape) return tensor(type);
  const axes = stated?.map((axis) => axisOf(axis, shape.length)) ?? [...shape.keys()];
  if (given && given.length !== axes.length) throw UNKNOWN_ARGUMENT;
  const result = shape.map((size, axis) =>
    axes.includes(axis) ? resized(size, given?.[axes.indexOf(axis)] ?? null) : size,
  );
  return tensor(type, result);
}

function depthToSpace(node: Node): TensorFact {
  const [images, block] = [known(imagesOf(node, 2)), node.positive('block')];
  const channels = evenly(images.channels, block * block, images.shape);
  const spatial = images.spatial.map((size) => multiply(size, block));
  return tensor(node.type('x'), images.resized(channels, spatial));
}

function spaceToDepth(node: Node): TensorFact {
  const [images, block] = [known(imagesOf(node, 2)), node.positive('block')];
  const spatial = images.spatial.map((size) => evenly(size, block, images.shape));
  return tensor(node.type('x'), images.resized(multiply(images.channels, block * block), spatial));
}

/** A rule that changes the batch, and each axis of the block by its size and its two pads. */
function inBlocks(
  batchOf: (shape: Shape, blocks: Size) => Size,
  sizeOf: (size: Size, block: Size, pads: Size, shape: Shape) => Size,
): Rule {
  return reshaping((shape, node) => {
    const block = known(node.sizes('block'));
    const pads = pairsIn(known(node.sizes('padPairs') ?? repeated(null, 2 * block.length)));
    needRank(shape, block.length + 1);
    const others = shape
      .slice(1)
      .map((size, i) => (i < block.length ? sizeOf(size, block[i], sum(pads[i]), shape) : size));
    return [batchOf(shape, product(block)), ...others];
  });
}

function gridSample(node: Node): TensorFact {
  const rank = (node.shape('x') ?? node.shape('grid'))?.length;
  if (rank === undefined) return tensor(node.type('x'));
  const [image, grid] = [node.ranked('x', rank), node.ranked('grid', rank)];
  needRank(image, 3);
  return tensor(node.type('x'), [image[0] ?? grid[0], image[1], ...grid.slice(1, -1)]);
}

function roiPool(node: Node): TensorFact {
  const images = known(imagesOf(node, 2));
  const sizes = bySpatialAxis(node, node.sizes('sizes') ?? [null], 2);
  const count = node.shape('boxes')?.[0] ?? null;
  return tensor(node.type('x'), images.resized(images.channels, sizes).with(0, count));
}

export const IMAGES = {
  resize,
  depthToSpace,
  spaceToDepth,
  spaceToBatch: inBlocks(
    ([batch], blocks) => multiply(batch, blocks),
    (size, block, pads, shape) => evenly(sum([size, pads]), block, shape),
  ),
  batchToSpace: inBlocks(
    (shape, blocks) => evenly(shape[0], blocks, shape),
    (size, block, crops) => subtract(multiply(size, block), crops),
  ),
  gridSample,
  roiPool,
};
