// Operators that pick elements by index, write them, or find them.
import { add, multiply, product } from '../../../model/sizes/arithmetic';
import { differ, isLess } from '../../../model/sizes/comparison';
import type { Size } from '../../../model/sizes/expression';
import { elementAt, smallCount, tabulate } from '../../elements';
import { ShapeError, known, showShape, showSize } from '../../errors';
import { tensor, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { codesPerElement } from '../../packing';
import { axisOf, likeInput, reshaping } from '../axes';
import { constrain } from '../constraints';

function gather(node: Node): TensorFact {
  const [data, indices] = [node.tensor('x'), node.tensor('indices')];
  if (!data.shape || !indices.shape) return tensor(data.elementType);
  const axis = axisOf(node.int('axis', 0), data.shape.length);
  const batchDims = node.int('batchDims', 0);
  // Codes are packed along the last axis.
  const unpacked = data.shape.with(
    -1,
    multiply(known(data.shape.at(-1)), codesPerElement(node, 'x')),
  );
  const shape = unpacked.toSpliced(axis, 1, ...indices.shape.slice(batchDims));
  if (batchDims !== 0 || node.has('xBits')) return tensor(data.elementType, shape);

  const size = data.shape[axis];
  if (data.progression && data.shape.length === 1 && !data.elements) {
    const { first, step } = data.progression;
    const at = (index: number): Size =>
      add(first, multiply(step, index < 0 ? add(size, index) : index));
    return tensor(
      data.elementType,
      shape,
      smallCount(shape) ? node.numbers('indices')?.map(at) : undefined,
    );
  }
  if (typeof size !== 'number' || !indices.elements) return tensor(data.elementType, shape);

  const outside = node.numbers('indices')?.find((index) => index < -size || index >= size);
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

const gatherNd = reshaping((data, node) => {
  const indices = node.shape('indices');
  const depth = indices?.at(-1);
  if (!indices || typeof depth !== 'number') return undefined;
  const indexed = node.int('batchDims', 0) + depth;
  if (indexed > data.length) {
    throw new ShapeError(`${showShape(data)} has fewer than the ${indexed} axes that are indexed`);
  }
  return [...indices.slice(0, -1), ...data.slice(indexed)];
});

/** Exporters write into a list of sizes where the model assigns to one of them. */
function scatter(node: Node): TensorFact {
  const { elementType, shape } = node.tensor('x');
  const isList = shape?.length === 1 && smallCount(shape) !== undefined;
  if (!isList || node.text('reduction', 'none') !== 'none') return likeInput(node);
  const [elements, indices, updates] = [
    node.sizes('x'),
    node.numbers('indices'),
    node.sizes('updates'),
  ];
  if (!elements || !indices || indices.length !== updates?.length) return likeInput(node);
  const written = indices.reduce((list, index, i) => list.with(index, updates[i]), elements);
  return tensor(elementType, shape, written);
}

function topK(node: Node): TensorFact[] {
  const shape = node.shape('x');
  if (!shape) return [tensor(node.type('x')), tensor('int64')];
  const axis = axisOf(node.int('axis', -1), shape.length);
  const count = node.has('k') ? node.scalar('k') : shape[axis];
  if (isLess(shape[axis], count)) {
    throw new ShapeError(
      `axis ${axis} of ${showShape(shape)} has fewer than ${showSize(count)} elements`,
    );
  }
  constrain('at-least', shape[axis], count);
  const result = shape.with(axis, count);
  return [tensor(node.type('x'), result), tensor('int64', result)];
}

function nonZero(node: Node): TensorFact {
  const found = nonZeroByColumn(node);
  return node.flag('byRow') ? { ...found, shape: found.shape?.toReversed() } : found;
}

function nonZeroByColumn(node: Node): TensorFact {
  const shape = node.shape('x');
  // The standard and onnxruntime disagree on the rank that a scalar counts as.
  const rank = shape?.length || null;
  // Before there was Range, PyTorch counted by finding all of a list of ones.
  const { progression, elements } = node.tensor('x');
  if (shape && !elements && progression?.step === 0 && differ(progression.first, 0)) {
    return tensor('int64', [rank, product(shape)]);
  }
  const numbers = smallCount(shape) === undefined ? undefined : node.numbers('x');
  const found = numbers?.flatMap((number, index) => (number === 0 ? [] : [index]));
  return tensor('int64', [rank, found?.length ?? null], rank === 1 ? found : undefined);
}

function oneHot(node: Node): TensorFact {
  const shape = node.shape('indices');
  const axis = shape ? axisOf(node.int('axis', -1), shape.length + 1) : 0;
  return tensor(undefined, shape?.toSpliced(axis, 0, node.scalar('depth')));
}

export const INDEXING = {
  gather,
  gatherElements: (node: Node) => tensor(node.type('x'), node.shape('indices')),
  gatherNd,
  scatter,
  nonZero,
  oneHot,
  topK,
};
