import { cached } from '../../../model/memoize';
import { multiply, product } from '../../../model/sizes/arithmetic';
import { isLess } from '../../../model/sizes/comparison';
import { floorDivide } from '../../../model/sizes/division';
import { knownAtLeast, type Size } from '../../../model/sizes/expression';
import { ShapeError, known, showShape } from '../../errors';
import { tensor, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { agreed, needRank } from '../axes';
import { constrain } from '../constraints';
import { bySpatialAxis, imagesOf, positions, roomIn, spread, tooSmall } from '../windows';
import { windowsOf, type Images } from '../windows';

/** The axes of a convolution's weight. A letter that its layout lacks has no size. */
interface Filters {
  readonly shape?: Shape;
  readonly kernel: Shape;
  readonly sizes: Readonly<Partial<Record<string, Size>>>;
}

interface Convolution {
  readonly kernel: Shape;
  readonly strides: readonly number[];
  readonly inputs: Size;
  readonly outputs: Size;
  readonly isDepthwise: boolean;
}

/** The letters before and after those of the kernel. */
const parseLayout = cached((layout: string) =>
  known(/^([OIM1]*)[^OIM1]+([OIM1]*)$/.exec(layout)?.slice(1)),
);

function weightLayoutOf(node: Node): string[] {
  const isTransposed = node.meaning?.operator === 'convTranspose';
  return parseLayout(node.text('weightLayout', isTransposed ? 'IOHW' : 'OIHW'));
}

/** The axis of a convolution's weight that has the output channels. */
export function outputAxisOf(node: Node): number {
  const [front, back] = weightLayoutOf(node);
  return front.includes('O') ? front.indexOf('O') : back.indexOf('O') - back.length;
}

/** The sizes of a convolution's weight along the kernel's axes. */
export function kernelAxesOf(node: Node): Shape | undefined {
  const [{ length: first }] = weightLayoutOf(node);
  const shape = node.shape('weight');
  return shape?.slice(first, first + shape.length - 2);
}

function operandsOf(node: Node): [Images, Filters] | undefined {
  const stated = node.ints('kernel');
  const weight = node.has('weight') ? node.shape('weight') : undefined;
  if (weight) needRank(weight, 3);
  // With a layout, one size may stand for all spatial axes, and so does not tell how many there are.
  const tellsRank = !node.shape('x') && (stated?.length !== 1 || !node.has('layout'));
  const rank = weight ? weight.length - 2 : tellsRank ? stated?.length : undefined;
  const images = imagesOf(node, rank);
  if (!images) return undefined;

  const { length } = images.spatial;
  const kernel = stated?.length ? bySpatialAxis(node, stated, length) : undefined;
  if (!node.has('weight')) return [images, { kernel: known(kernel), sizes: {} }];
  const filters = filtersIn(node, node.ranked('weight', length + 2));
  return [images, { ...filters, kernel: kernel ?? filters.kernel }];
}

function filtersIn(node: Node, shape: Shape): Filters {
  const [front, back] = weightLayoutOf(node);
  const kernel = shape.slice(front.length, shape.length - back.length);
  const others = shape.toSpliced(front.length, kernel.length);
  const sizes = Object.fromEntries([...(front + back)].map((letter, i) => [letter, others[i]]));
  return { shape, kernel, sizes };
}

/** The channels of one group, which each element on the other side meets at each kernel position. */
function inputsOfGroup(node: Node, { channels }: Images, { sizes, shape }: Filters): Size {
  if (!shape) return floorDivide(channels, node.has('groups') ? node.scalar('groups') : 1);
  return sizes.I === undefined || sizes.M !== undefined ? 1 : sizes.I;
}

function outputChannels(node: Node, { sizes }: Filters, groups: Size): Size {
  if (node.has('filters')) return node.scalar('filters');
  if (sizes.M !== undefined) return multiply(sizes.I ?? null, sizes.M);
  return multiply(sizes.O ?? null, groups);
}

function checkChannels({ shape, channels }: Images, filters: Filters, groups: Size): void {
  const { I: inputs } = filters.sizes;
  if (inputs === undefined) return;
  const subject = (): string =>
    `the channels of ${showShape(shape)} do not fit the weight ${showShape(filters.shape)}`;
  if (groups !== null) agreed(channels, multiply(inputs, groups), subject);
  else if (typeof channels === 'number' && typeof inputs === 'number' && channels % inputs !== 0) {
    throw new ShapeError(`${subject()}: ${channels} does not divide by ${inputs}`);
  }
}

function conv(node: Node): TensorFact {
  const operands = operandsOf(node);
  if (!operands) return tensor(node.type('x'));
  const [images, filters] = operands;
  const isDepthwise = filters.sizes.M !== undefined;
  checkChannels(
    images,
    filters,
    isDepthwise ? 1 : node.has('groups') ? node.scalar('groups') : null,
  );
  const channels = outputChannels(node, filters, 1);
  if (node.has('bias')) {
    const subject = (): string => `the biases do not fit the weight ${showShape(filters.shape)}`;
    agreed(product(node.shape('bias') ?? [null]), channels, subject);
  }
  const spatial = windowsOf(node, filters.kernel).map((window, axis) => {
    const size = images.spatial[axis];
    if (!window.isSame && isLess(roomIn(size, window), 0)) throw tooSmall(images.shape, window);
    if (!window.isSame) constrain('at-least', roomIn(size, window), 0);
    return knownAtLeast(positions(size, window), 1);
  });
  return tensor(node.type('x'), images.resized(channels, spatial));
}

function convTranspose(node: Node): TensorFact {
  const operands = operandsOf(node);
  if (!operands) return tensor(node.type('x'));
  const [images, filters] = operands;
  const rank = images.spatial.length;
  if (!node.has('filters')) checkChannels(images, filters, 1);
  const [stated, extra] = ['outputShape', 'outputPadding'].map((role) => {
    const sizes = node.has(role) ? (node.sizes(role) ?? [null]) : [];
    return sizes.length > 0 ? bySpatialAxis(node, sizes, rank) : undefined;
  });
  const spatial =
    stated ??
    windowsOf(node, filters.kernel).map((window, axis) =>
      spread(images.spatial[axis], window, extra ? extra[axis] : 0),
    );
  const channels = outputChannels(node, filters, node.positive('groups', 1));
  return tensor(node.type('x'), images.resized(channels, spatial));
}

/** The products that go into one element of a convolution's result. */
export function productsPerResult(node: Node): Size {
  const [images, filters] = known(operandsOf(node));
  return multiply(product(filters.kernel), inputsOfGroup(node, images, filters));
}

/** The products that one element of a transposed convolution's input goes into. */
export function productsPerInput(node: Node): Size {
  const [, filters] = known(operandsOf(node));
  const groups = node.positive('groups', 1);
  const outputs = floorDivide(outputChannels(node, filters, groups), groups);
  return multiply(product(filters.kernel), outputs);
}

/** A convolution's weight, as far as it can be told without the input's shape. */
export function kernelOf(node: Node): Convolution | undefined {
  const shape = node.has('weight') ? node.shape('weight') : undefined;
  const stated = node.ints('kernel');
  const filters: Filters | undefined = shape
    ? filtersIn(node, shape)
    : stated && { kernel: bySpatialAxis(node, stated, Math.max(stated.length, 2)), sizes: {} };
  if (!filters) return undefined;
  const { I: inputs, M: multiplier } = filters.sizes;
  const groups = node.has('groups') ? node.scalar('groups') : 1;
  const isTransposed = node.meaning?.operator === 'convTranspose';
  const outputs = outputChannels(node, filters, isTransposed ? groups : 1);
  const isOnePerGroup = shape ? inputs === 1 : groups === outputs;
  return {
    kernel: filters.kernel,
    strides: windowsOf(node, filters.kernel).map(({ stride }) => stride),
    inputs: multiply(inputs ?? null, isTransposed || multiplier !== undefined ? 1 : groups),
    outputs,
    isDepthwise:
      multiplier !== undefined ||
      (!!shape && inputs === undefined) ||
      (groups !== 1 && isOnePerGroup),
  };
}

export const CONVOLUTION = { conv, convTranspose };
