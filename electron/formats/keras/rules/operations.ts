// The functions of `keras.ops` whose results a config may list only in part, or that no shared one computes.
import { multiply, product, subtract } from '../../../model/sizes/arithmetic';
import { known } from '../../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../../semantics/facts';

import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { axisOf, evenly, reshaping } from '../../../semantics/shapes/axes';

/** Into a number of equal parts, at NumPy's points, or into TensorFlow's sizes. */
function split(node: Node): TensorFact[] {
  const shape = known(node.shape(0));
  const axis = axisOf(node.int('axis', 0), shape.length);
  const name = node.has('indices_or_sections') ? 'indices_or_sections' : 'num_or_size_splits';
  const given = known(node.ints(name));
  let lengths: Shape = given.map((size) => (size < 0 ? null : size));
  if (!Array.isArray(node.attribute(name))) {
    lengths = node.operation.outputs.map(() => evenly(shape[axis], node.positive(name), shape));
  } else if (name === 'indices_or_sections') {
    lengths = [...lengths, shape[axis]].map((end, i, ends) =>
      subtract(end, i > 0 ? ends[i - 1] : 0),
    );
  }
  return lengths.map((length) => tensor(node.type(0), shape.with(axis, length)));
}

function unstack(node: Node): TensorFact[] {
  const shape = known(node.shape(0));
  const slice = shape.toSpliced(axisOf(node.int('axis', 0), shape.length), 1);
  return node.operation.outputs.map(() => tensor(node.type(0), slice));
}

function repeat(shape: Shape, node: Node): Shape {
  const repeats = node.int('repeats');
  if (!node.has('axis')) return [product([...shape, repeats])];
  const axis = axisOf(node.int('axis'), shape.length);
  return shape.with(axis, multiply(shape[axis], repeats));
}

export const OPERATION_RULES: Rules = { Split: split, Unstack: unstack, Repeat: reshaping(repeat) };
