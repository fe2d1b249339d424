// A window that slides over the axes after batch and channels, as convolution and pooling have it.
import { add, multiply, subtract, sum } from '../../../model/sizes/arithmetic';
import { min } from '../../../model/sizes/comparison';
import { ceilDivide, floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { ShapeError, MalformedError, showShape, showSize } from './errors';
import { tensor, type Shape } from './facts';
import type { Node, Rule } from './node';

/** How the window moves along one axis. */
interface Window {
  /** The window's span from its first element to its last, with the gaps of a dilation. */
  readonly extent: Size;
  readonly stride: number;
  readonly before: number;
  readonly after: number;
  /** Padded with as much as it takes for every stride to give a result. */
  readonly isSame: boolean;
}

export function windowsOf(node: Node, kernel: Shape): Window[] {
  const rank = kernel.length;
  const list = (name: string, length: number, fallback: number): number[] => {
    const given = node.ints(name);
    if (!given?.length) return Array<number>(length).fill(fallback);
    if (given.length !== length || (fallback > 0 && given.some((each) => each < 1))) {
      throw new MalformedError();
    }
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
export function roomIn(size: Size, { extent, before, after }: Window): Size {
  return subtract(add(size, before + after), extent);
}

export function positions(size: Size, window: Window, roundsUp = false): Size {
  const { stride, before, isSame } = window;
  if (isSame) return ceilDivide(size, stride);
  const room = roomIn(size, window);
  // Rounding up must not add a window that starts beyond the input.
  const lastStart = roundsUp ? min(add(room, stride - 1), add(size, before - 1)) : room;
  return add(floorDivide(lastStart, stride), 1);
}

export function tooSmall(shape: Shape, { extent }: Window): ShapeError {
  return new ShapeError(`${showShape(shape)} is too small for a window of ${showSize(extent)}`);
}

export function spread(
  size: Size,
  { extent, stride, before, after, isSame }: Window,
  extra = 0,
): Size {
  const full = sum([multiply(subtract(size, 1), stride), extent, extra]);
  return isSame ? min(multiply(size, stride), full) : subtract(full, before + after);
}

export const channelsSecond = (shape: Shape): Shape => [
  shape[0],
  ...shape.slice(-1),
  ...shape.slice(1, -1),
];

type Sliding = (node: Node, input: Shape | undefined) => Shape | undefined;

/** Channels come second, unless the operator or its attribute has them last. */
export function sliding(slide: Sliding, { type = 0, channelsLast = false } = {}): Rule {
  return (node) => {
    const input = node.shape(0);
    if (!node.flag('channels_last', channelsLast)) {
      return tensor(node.type(type), slide(node, input));
    }
    const shape = slide(node, input && channelsSecond(input));
    return tensor(node.type(type), shape && [shape[0], ...shape.slice(2), shape[1]]);
  };
}
