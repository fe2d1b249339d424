// Operators that pick elements by index, write them, or find them.
import { add, multiply, product, subtract } from '../../../../model/sizes/arithmetic';
import { differ, isLess } from '../../../../model/sizes/comparison';
import { floorDivide } from '../../../../model/sizes/division';
import { unknown, type Size } from '../../../../model/sizes/expression';
import { axisOf, likeInput, reshaping } from '../axes';
import { elementAt, smallCount, tabulate } from '../elements';
import { ShapeError, showShape, showSize } from '../errors';
import { tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

function gatheredShape(
  data: Shape | undefined,
  indices: Shape | undefined,
  axis: number,
): Shape | undefined {
  return data && indices && data.toSpliced(axisOf(axis, data.length), 1, ...indices);
}

function gather(node: Node): TensorFact {
  const [data, indices] = [node.tensor(0), node.tensor(1)];
  const shape = gatheredShape(data.shape, indices.shape, node.int('axis', 0));
  if (!data.shape || !indices.shape) return tensor(data.elementType);
  const axis = axisOf(node.int('axis', 0), data.shape.length);
  const size = data.shape[axis];
  if (data.progression && data.shape.length === 1 && !data.elements) {
    const { first, step } = data.progression;
    const at = (index: number): Size =>
      add(first, multiply(step, index < 0 ? add(size, index) : index));
    return tensor(
      data.elementType,
      shape,
      smallCount(shape) ? node.numbers(1)?.map(at) : undefined,
    );
  }
  if (typeof size !== 'number' || !indices.elements) return tensor(data.elementType, shape);

  const outside = node.numbers(1)?.find((index) => index < -size || index >= size);
  if (outside !== undefined) {
    throw new ShapeError(`axis ${axis} of ${showShape(data.shape)} has no index ${outside}`);
  }
  if (smallCount(shape) === undefined || !data.elements) return tensor(data.elementType, shape);
  const rank = indices.shape.length;
  const elements = tabulate(shape, (at) => {
    const index = elementAt(indices, at.slice(axis, axis + rank));
    if (typeof index !== 'number') return null;
    return elementAt(data, at.toSpliced(axis, rank, index < 0 ? index + size : index));
  });
  return tensor(data.elementType, shape, elements);
}

const gatherND = reshaping((data, node) => {
  const indices = node.shape(1);
  const depth = indices?.at(-1);
  if (!indices || typeof depth !== 'number') return undefined;
  const indexed = node.int('batch_dims', 0) + depth;
  if (indexed > data.length) {
    throw new ShapeError(`${showShape(data)} has fewer than the ${indexed} axes that are indexed`);
  }
  return [...indices.slice(0, -1), ...data.slice(indexed)];
});

/** Exporters write into a list of sizes where the model assigns to one of them. */
function scatter(node: Node): TensorFact {
  const { elementType, shape } = node.tensor(0);
  const isList = shape?.length === 1 && smallCount(shape) !== undefined;
  if (!isList || node.text('reduction', 'none') !== 'none') return likeInput(node);
  const [elements, indices, updates] = [node.sizes(0), node.numbers(1), node.sizes(2)];
  if (!elements || !indices || indices.length !== updates?.length) return likeInput(node);
  const written = indices.reduce((list, index, i) => list.with(index, updates[i]), elements);
  return tensor(elementType, shape, written);
}

function topK(node: Node): TensorFact[] {
  const shape = node.shape(0);
  if (!shape) return [tensor(node.type(0)), tensor('int64')];
  const axis = axisOf(node.int('axis', -1), shape.length);
  const count = node.list('k', 1)?.[0] ?? null;
  if (isLess(shape[axis], count)) {
    throw new ShapeError(
      `axis ${axis} of ${showShape(shape)} has fewer than ${showSize(count)} elements`,
    );
  }
  const result = shape.with(axis, count);
  return [tensor(node.type(0), result), tensor('int64', result)];
}

function nonZero(node: Node): TensorFact {
  const shape = node.shape(0);
  // The standard and onnxruntime disagree on the rank that a scalar counts as.
  const rank = shape?.length || null;
  // Before there was Range, PyTorch counted by finding all of a list of ones.
  const { progression, elements } = node.tensor(0);
  if (shape && !elements && progression?.step === 0 && differ(progression.first, 0)) {
    return tensor('int64', [rank, product(shape)]);
  }
  const numbers = smallCount(shape) === undefined ? undefined : node.numbers(0);
  const found = numbers?.flatMap((number, index) => (number === 0 ? [] : [index]));
  return tensor('int64', [rank, found?.length ?? null], rank === 1 ? found : undefined);
}

function compress(node: Node): TensorFact {
  const count = node.numbers(1)?.filter(Boolean).length ?? null;
  if (node.attribute('axis') === undefined) return tensor(node.type(0), [count]);
  const shape = node.shape(0);
  return tensor(node.type(0), shape?.with(axisOf(node.int('axis'), shape.length), count));
}

function unique(node: Node): TensorFact[] {
  const shape = node.shape(0);
  const count = unknown();
  const isFlat = node.attribute('axis') === undefined;
  const from = isFlat ? [product(shape ?? [null])] : shape;
  const axis = from ? axisOf(node.int('axis', 0), from.length) : 0;
  const perValue = tensor('int64', [count]);
  const inverse = tensor('int64', [from?.[axis] ?? null]);
  return [tensor(node.type(0), from?.with(axis, count)), perValue, inverse, perValue];
}

export const STANDARD: Rules = {
  Compress: compress,
  Gather: gather,
  GatherElements: (node) => tensor(node.type(0), node.shape(1)),
  GatherND: gatherND,
  NonZero: nonZero,
  'Scatter ScatterElements ScatterND': scatter,
  'ReverseSequence TensorScatter Trilu': likeInput,
  TopK: topK,
  Unique: unique,
};

export const RUNTIME: Rules = {
  GatherBlockQuantized(node) {
    // Bytes hold several elements each, packed along the last axis.
    const perByte = node.type(0) === 'uint8' ? floorDivide(8, node.positive('bits', 4)) : 1;
    const data = node.type(0) && node.shape(0);
    const unpacked = data?.with(-1, multiply(data.at(-1) ?? null, perByte));
    return tensor(node.type(2), gatheredShape(unpacked, node.shape(1), node.int('gather_axis', 0)));
  },
  GatherND: gatherND,
  TorchEmbedding: (node) =>
    tensor(node.type(0), gatheredShape(node.ranked(0, 2), node.shape(1), 0)),
  Trilu: likeInput,
  UnfoldTensor: reshaping((shape, node) => {
    const [axis, size] = [axisOf(node.int('dim', -1), shape.length), node.positive('size')];
    const count = add(floorDivide(subtract(shape[axis], size), node.positive('step', 1)), 1);
    return [...shape.with(axis, count), size];
  }),
  Unique(node) {
    const [values, , inverse, counts] = unique(node);
    return [values, inverse, counts];
  },
};
