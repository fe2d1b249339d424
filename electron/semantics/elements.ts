// Moving the elements of the small tensors that shapes are computed from.
import type { Element, Shape, TensorFact } from './facts';

/** Sizes come in short lists. Larger tensors are data, and working them out would only cost time. */
export const MAX_ELEMENTS = 64;

export const isFixed = (shape: Shape | undefined): shape is readonly number[] =>
  shape !== undefined && shape.every((size) => typeof size === 'number');

/** The number of elements, if a tensor of this shape is small enough to be worked out. */
export function smallCount(shape: Shape | undefined): number | undefined {
  if (!isFixed(shape) || shape.some((size) => size < 0)) return undefined;
  const count = shape.reduce((product, size) => product * size, 1);
  return count <= MAX_ELEMENTS ? count : undefined;
}

/** The elements of a small tensor, each from its coordinates. */
export function tabulate(
  shape: Shape | undefined,
  elementAt: (coordinates: readonly number[]) => Element,
): Element[] | undefined {
  const count = smallCount(shape);
  if (count === undefined || !isFixed(shape)) return undefined;
  const coordinates = shape.map(() => 0);
  const elements: Element[] = [];
  while (elements.length < count) {
    elements.push(elementAt(coordinates));
    for (let axis = shape.length - 1; axis >= 0 && ++coordinates[axis] === shape[axis]; axis--) {
      coordinates[axis] = 0;
    }
  }
  return elements;
}

/** The element at these coordinates. A tensor with fewer axes, or axes of 1, is broadcast. */
export function elementAt(
  { shape, elements }: TensorFact,
  coordinates: readonly number[],
): Element {
  if (!elements || !isFixed(shape)) return null;
  const skipped = coordinates.length - shape.length;
  let index = 0;
  for (const [axis, size] of shape.entries()) {
    index = index * size + (size === 1 ? 0 : coordinates[skipped + axis]);
  }
  return elements[index] ?? null;
}

/** The elements of a tensor of this shape, each taken from the place in `source` that `from` gives. */
export function rearrange(
  source: TensorFact,
  shape: Shape | undefined,
  from: (coordinates: readonly number[]) => readonly number[],
): Element[] | undefined {
  if (smallCount(shape) === undefined || !source.elements) return undefined;
  return tabulate(shape, (coordinates) => elementAt(source, from(coordinates)));
}
