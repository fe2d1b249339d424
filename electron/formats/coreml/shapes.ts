// Shape rules that programs and neural networks have in common.
import { add, multiply, subtract } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { known } from '../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../semantics/facts';
import type { Node, Rule, Slot } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { axisOf, reshaping } from '../../semantics/shapes/axes';

/** The end of a slice that crops nothing. */
const TO_THE_END = Number.MAX_SAFE_INTEGER;

/** The ends of a slice that takes these amounts off the ends of its axes. */
export function endsBefore(amounts: readonly number[]): number[] {
  return amounts.map((amount) => -amount || TO_THE_END);
}

/** With "same" padding, a transposed convolution multiplies each of the last axes by its stride. */
export function timesStrides(shape: Shape | undefined, strides: readonly number[]): Shape {
  return strides.map((stride, i) => multiply(shape?.at(i - strides.length) ?? null, stride));
}

export function slidingWindows(size: Slot, stride: Slot): Rule {
  return reshaping((shape, node) => {
    const [axis, width] = [axisOf(node.int('axis'), shape.length), node.positive(size)];
    const count = add(floorDivide(subtract(shape[axis], width), node.positive(stride, 1)), 1);
    return shape.toSpliced(axis, 1, count, width);
  });
}

/** Interleaved parts have the shape of joined ones, but their elements take turns. */
export function concat(node: Node): TensorFact {
  const joined = sharedResults(node)[0] as TensorFact;
  if (!node.flag('interleave')) return joined;
  const { elementType, shape, elements } = joined;
  if (shape?.length !== 1 || !elements) return tensor(elementType, shape);
  const parts = known(node.shared).inputs('values').length;
  const from = (i: number): number =>
    (i % parts) * (elements.length / parts) + Math.floor(i / parts);
  return tensor(
    elementType,
    shape,
    elements.map((_, i) => elements[from(i)] ?? null),
  );
}

/** Boxes are [count, 1, 4, 1, 1] and cut from every image, or have a fifth number that picks one. */
export function cropsOf(images: Shape, boxes: Shape, sizes: Shape): Shape {
  const [batch, channels] = images.slice(-4);
  const perBox = boxes[2] === 4 ? batch : boxes[2] === 5 ? 1 : null;
  return [boxes[0], perBox, channels, ...sizes];
}

/** The boxes that are kept, their scores, their indices, and how many there are. */
export function suppressed([batch, , classes]: Shape, count: Size): TensorFact[] {
  const shapes = [[batch, count, 4], [batch, count, classes], [batch, count], [batch]];
  return shapes.map((shape) => tensor(undefined, shape));
}
