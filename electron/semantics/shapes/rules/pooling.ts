import { add, subtract, sum } from '../../../model/sizes/arithmetic';
import { isLess, min } from '../../../model/sizes/comparison';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { UNKNOWN_ARGUMENT, known } from '../../errors';
import { tensor, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { each } from '../../operators';
import { constrain } from '../constraints';
import { bySpatialAxis, imagesOf, positions, roomIn, tooSmall, windowsOf } from '../windows';
import type { Window } from '../windows';

/** The pooled values, and where they were found. */
function withIndices(node: Node, shape: Shape | undefined): TensorFact[] {
  return [tensor(node.type('x'), shape), tensor('int64', shape)];
}

function pool(node: Node): TensorFact[] {
  const stated = known(node.ints('kernel'));
  if (stated.length === 0 || stated.some((size) => size < 1)) throw UNKNOWN_ARGUMENT;
  // A layout lets the list have one item for all spatial axes, or one for each of all axes.
  const images = imagesOf(node, node.has('layout') ? undefined : stated.length);
  if (!images) return withIndices(node, undefined);

  const kernel = bySpatialAxis(node, stated, images.spatial.length);
  const windows = windowsOf(node, kernel);
  const lastWindow = node.text('lastWindow', 'inside');
  const isPadded = windows.some(({ before, after }) => before !== 0 || after !== 0);
  const startsInside = lastWindow === 'inside' || (lastWindow === 'insideIfPadded' && isPadded);
  const spatial = windows.map((window, axis) => {
    // Runtimes differ on whether they pad for a window with its gaps or without them.
    if (window.isSame && window.extent !== kernel[axis]) return null;
    const size = images.spatial[axis];
    const count = node.flag('ceil')
      ? roundedUp(size, window, startsInside)
      : roundedDown(size, window);
    if (isLess(count, 0)) throw tooSmall(images.shape, window);
    constrain('at-least', count, 1);
    return count;
  });
  return withIndices(node, images.resized(images.channels, spatial));
}

/** Runtimes round towards 0, so a window that overhangs by less than a stride still counts. */
function roundedDown(size: Size, window: Window): Size {
  const room = roomIn(size, window);
  if (window.isSame || typeof room !== 'number') return positions(size, window);
  return Math.trunc(room / window.stride) + 1;
}

function roundedUp(size: Size, window: Window, startsInside: boolean): Size {
  const { stride, before, isSame } = window;
  if (isSame) return positions(size, window);
  const reach = add(roomIn(size, window), stride - 1);
  const lastStart = startsInside ? min(reach, subtract(sum([size, before]), 1)) : reach;
  return add(floorDivide(lastStart, stride), 1);
}

function globalPool(node: Node): TensorFact[] {
  const images = imagesOf(node);
  const ones = images?.spatial.map(() => 1) ?? [];
  return withIndices(node, images?.resized(images.channels, ones));
}

function adaptivePool(node: Node): TensorFact[] {
  const images = imagesOf(node);
  if (!images) return withIndices(node, undefined);
  const sizes = bySpatialAxis(node, node.sizes('sizes') ?? [null], images.spatial.length);
  return withIndices(node, images.resized(images.channels, sizes));
}

export const POOLING = {
  ...each(['avgPool', 'maxPool', 'lpPool'], pool),
  ...each(['globalAvgPool', 'globalMaxPool', 'globalLpPool'], globalPool),
  ...each(['adaptiveAvgPool', 'adaptiveMaxPool'], adaptivePool),
};
