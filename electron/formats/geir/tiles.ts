// A compiled tensor is tiled and padded for the chip. Rules compute with its framework's shape, and
// this converts between that and the one that the file stores.
import { memoized } from '../../model/memoize';
import { NONE, type Value } from '../../model/model';
import { product } from '../../model/sizes/arithmetic';
import { differ } from '../../model/sizes/comparison';
import { ceilDivide, floorDivide } from '../../model/sizes/division';
import { shapeIn } from '../../model/value-type';
import { numbersIn, tensor, type Shape, type TensorFact } from '../../semantics/facts';
import type { Node } from '../../semantics/node';
import { callOf, descriptorOf, originIn } from './facts';
import type { TensorDescriptor } from './messages';
import { readShape } from './types';

/** A stored axis: one of the framework's, counted in tiles of some size, or the size of a tile. */
type StoredAxis = readonly [axis: number, tile: number] | number;

interface Description {
  readonly stored: Shape | undefined;
  /** The framework's shape. Undefined where a tiled tensor does not say. */
  readonly plain: Shape | undefined;
  readonly isConverted: boolean;
  /** Undefined for a layout that is not known, of which only the stated shapes are. */
  readonly axes?: readonly StoredAxis[];
}

const describe = memoized((descriptor: TensorDescriptor): Description => {
  const [stored, layout] = [numbersIn(readShape(descriptor.shape?.dim)), descriptor.layout ?? ''];
  const origin = originIn(descriptor);
  if (!origin) {
    // HiAI names a tiled layout, yet gives the plain sizes. Those have no fifth axis.
    const isTiled =
      layout === 'FRACTAL_NZ' || (layout.includes('C0') && Number(stored?.length) > 4);
    return { stored, plain: isTiled ? undefined : stored, isConverted: isTiled };
  }
  const plain = numbersIn(origin.shape);
  if (layout === origin.layout || layout === 'ND' || !plain || !stored) {
    return { stored, plain: stored, isConverted: false };
  }
  const axes = storedAxes(layout, origin.layout ?? '', plain.length, stored);
  const isRight = axes && agree(inTiles(plain, axes), stored);
  return { stored, plain, isConverted: true, axes: isRight ? axes : undefined };
});

function storedAxes(
  layout: string,
  letters: string,
  rank: number,
  stored: Shape,
): StoredAxis[] | undefined {
  const [height, width] = [stored.at(-2), stored.at(-1)].map(Number);
  const whole = Array.from({ length: rank }, (_, axis): StoredAxis => [axis, 1]);
  if (layout === 'FRACTAL_NZ') {
    if (rank < 2 || !(height > 0 && width > 0)) return undefined;
    return [...whole.slice(0, -2), [rank - 1, width], [rank - 2, height], height, width];
  }
  if (stored.length === rank && letters.length !== rank) return whole;
  const names = layout.match(/C[01]|./g) ?? [];
  if (letters.length !== rank || names.some((name) => !letters.includes(name[0]))) return undefined;
  if (layout.endsWith('C0') && !(width > 0)) return undefined;
  return names.map((name) =>
    name === 'C0' ? width : [letters.indexOf(name[0]), name === 'C1' ? width : 1],
  );
}

function inTiles(shape: Shape, axes: readonly StoredAxis[]): Shape {
  return axes.map((each) =>
    typeof each === 'number' ? each : ceilDivide(shape[each[0]], each[1]),
  );
}

/** Whether two shapes may be the same. */
function agree(a: Shape | undefined, b: Shape | undefined): boolean {
  return !!a && a.length === b?.length && !a.some((size, axis) => differ(size, b[axis]));
}

/** A constant's own descriptor counts, and in HiAI files that of its result is a dummy. */
function descriptionOf(value: Value): Description | undefined {
  const descriptor = descriptorOf(value);
  const description = descriptor && describe(descriptor);
  return !value.layout || agree(value.layout.shape, description?.stored) ? description : undefined;
}

function untiledShape(fact: TensorFact, { stored, plain, axes }: Description): Shape | undefined {
  const { shape } = fact;
  if (fact.untiledShape || !shape) return fact.untiledShape;
  if (shape.length !== axes?.length) return agree(shape, stored) ? plain : undefined;
  return plain?.map((size, axis) => {
    const place = axes.findIndex((each) => typeof each !== 'number' && each[0] === axis);
    const found = axes[place];
    if (typeof found === 'object' && found[1] === 1) return shape[place];
    return shape[place] === stored?.[place] ? size : null;
  });
}

/** An input or a result as its operator computes with it. */
export function view(node: Node, value: Value, fact: TensorFact, input?: number): TensorFact {
  const description = descriptionOf(value);
  if (!description || node.operation.subgraphs.length > 0) return fact;
  const untiled = description.isConverted
    ? tensor(fact.elementType, untiledShape(fact, description))
    : fact;

  // The compiler drops a Reshape, and leaves only its reader's descriptor to say so.
  const declared = input === undefined ? undefined : callOf(node.operation)?.op.inputDesc?.[input];
  const target = declared && originIn(declared) ? describe(declared).plain : undefined;
  if (!target?.length || !description.plain || agree(target, description.plain)) return untiled;
  if (differ(product(target), product(description.plain))) return untiled;
  return tensor(fact.elementType, reshaped(untiled.shape, target), untiled.elements);
}

function reshaped(shape: Shape | undefined, target: Shape): Shape | undefined {
  if (!shape) return undefined;
  const stated = target.filter((size) => size !== null);
  const rest = floorDivide(product(shape), product(stated));
  if (stated.length === target.length) return differ(rest, 1) ? undefined : target;
  return stated.length === target.length - 1 ? target.map((size) => size ?? rest) : target;
}

/** A result as the file stores it. */
export function tiled(value: Value, fact: TensorFact): TensorFact {
  const description = descriptionOf(value);
  if (!description || !fact.shape) return fact;
  const { stored, plain, axes, isConverted } = description;
  const isPlaceholder = plain?.length === 0 && !shapeIn(value.type);
  const shape = isPlaceholder ? fact.shape : withRankOf(fact.shape, plain);
  if (!isConverted)
    return shape === fact.shape ? fact : tensor(fact.elementType, shape, fact.elements);
  if (!axes || shape.length !== plain?.length) {
    return tensor(fact.elementType, agree(shape, plain) ? stored : undefined);
  }
  return { ...tensor(fact.elementType, inTiles(shape, axes)), untiledShape: shape };
}

/** Compilers add and drop axes of size 1 at the end, as between 8×10 and 8×10×1×1. */
function withRankOf(shape: Shape, stated: Shape | undefined): Shape {
  if (!stated || stated.length === shape.length) return shape;
  const extra = [...shape.slice(stated.length), ...stated.slice(shape.length)];
  if (extra.some((size) => size !== 1)) return shape;
  return stated.map((_, axis) => (axis < shape.length ? shape[axis] : 1));
}

/** Whether every input has the very sizes that the operation was compiled for. */
export function hasCompiledSizes(node: Node): boolean {
  const { model, operation } = node.site;
  return operation.inputs
    .filter((id) => id !== NONE)
    .every((id) => {
      const [value, fact] = [model.values[id], node.site.factOf(id)];
      if (fact?.kind !== 'tensor' || value.layout) return true;
      const stored = descriptionOf(value)?.stored;
      return !stored?.includes(null) && agree(fact.shape, stored);
    });
}
