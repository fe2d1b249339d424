// A window that slides over the spatial axes of images, as convolution and pooling have it.
import { add, multiply, subtract, sum } from '../../model/sizes/arithmetic';
import { min } from '../../model/sizes/comparison';
import { ceilDivide, floorDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { ShapeError, UNKNOWN_ARGUMENT, showShape, showSize } from '../errors';
import type { Shape } from '../facts';
import type { Node } from '../node';
import { needRank } from './axes';

const ANY_BATCH = '...';

/** The axes of `x`, by their meaning. */
export interface Images {
  readonly shape: Shape;
  readonly channels: Size;
  readonly spatial: Shape;
  /** The shape of as many images in the same layout, with other sizes. */
  resized(channels: Size, spatial: Shape): Shape;
}

/** Undefined if neither `x` nor `spatialRank` tells the rank. */
export function imagesOf(node: Node, spatialRank?: number): Images | undefined {
  const layout = node.text('layout', 'NCHW');
  const isAnyBatch = layout.startsWith(ANY_BATCH);
  const shape =
    isAnyBatch || spatialRank === undefined ? node.shape('x') : node.ranked('x', spatialRank + 2);
  if (!shape) return undefined;

  const axes = isAnyBatch ? (spatialRank ?? layout.length - ANY_BATCH.length - 1) + 1 : 0;
  needRank(shape, axes || 2);
  const batch = shape.slice(0, isAnyBatch ? -axes : 1);
  const image = shape.slice(batch.length);
  const isLast = hasChannelsLast(node);
  return {
    shape,
    channels: image[isLast ? image.length - 1 : 0],
    spatial: isLast ? image.slice(0, -1) : image.slice(1),
    resized: (channels, spatial) =>
      isLast ? [...batch, ...spatial, channels] : [...batch, channels, ...spatial],
  };
}

function hasChannelsLast(node: Node): boolean {
  return node.text('layout', 'NCHW').endsWith('C');
}

/** A list with an item for each spatial axis, from one that has one for all, or for all axes. */
export function bySpatialAxis<Item>(node: Node, items: readonly Item[], rank: number): Item[] {
  if (items.length === rank) return [...items];
  if (items.length === 1) return Array<Item>(rank).fill(items[0]);
  if (items.length !== rank + 2) throw UNKNOWN_ARGUMENT;
  return hasChannelsLast(node) ? items.slice(1, -1) : items.slice(2);
}

/** How the window moves along one axis. */
export interface Window {
  /** The window's span from its first element to its last, with the gaps of a dilation. */
  readonly extent: Size;
  readonly stride: number;
  readonly before: Size;
  readonly after: Size;
  /** Padded with as much as it takes for every stride to give a result. */
  readonly isSame: boolean;
}

export function windowsOf(node: Node, kernel: Shape): Window[] {
  const rank = kernel.length;
  const [strides, dilations] = ['strides', 'dilations'].map((role) => {
    const given = node.ints(role);
    if (given?.some((step) => step < 1)) throw UNKNOWN_ARGUMENT;
    return bySpatialAxis(node, given?.length ? given : [1], rank);
  });
  const padding = node.text('padding', '').toLowerCase();
  const isSame = padding.startsWith('same');
  const pads = isSame || padding.startsWith('valid') ? undefined : padsOf(node, rank);
  return kernel.map((size, axis) => ({
    extent: add(multiply(subtract(size, 1), dilations[axis]), 1),
    stride: strides[axis],
    before: pads ? pads[axis][0] : 0,
    after: pads ? pads[axis][1] : 0,
    isSame,
  }));
}

/** The pads before and after each spatial axis. */
function padsOf(node: Node, rank: number): Shape[] | undefined {
  const role = ['padPairs', 'pads'].find(
    (each) => node.has(each) && node.sizes(each)?.length !== 0,
  );
  if (!role) return undefined;
  const pads = node.sizes(role) ?? [null];
  if (role === 'padPairs' && pads.length > 1) return bySpatialAxis(node, pairsIn(pads), rank);
  if (pads.length === 2 * rank) return pads.slice(rank).map((after, axis) => [pads[axis], after]);
  return bySpatialAxis(node, pads, rank).map((pad) => [pad, pad]);
}

export function pairsIn(items: Shape): Shape[] {
  if (items.length % 2 !== 0) throw UNKNOWN_ARGUMENT;
  return Array.from({ length: items.length / 2 }, (_, i) => items.slice(2 * i, 2 * i + 2));
}

/** How far the window can move. */
export function roomIn(size: Size, { extent, before, after }: Window): Size {
  return subtract(sum([size, before, after]), extent);
}

/** The places of a window that stays within the padded input. */
export function positions(size: Size, window: Window): Size {
  if (window.isSame) return ceilDivide(size, window.stride);
  return add(floorDivide(roomIn(size, window), window.stride), 1);
}

export function tooSmall(shape: Shape, { extent }: Window): ShapeError {
  return new ShapeError(`${showShape(shape)} is too small for a window of ${showSize(extent)}`);
}

/** The size that a transposed convolution spreads an axis to. */
export function spread(size: Size, window: Window, extra: Size = 0): Size {
  const { extent, stride, before, after, isSame } = window;
  const full = sum([multiply(subtract(size, 1), stride), extent, extra]);
  return isSame ? min(multiply(size, stride), full) : subtract(full, add(before, after));
}
