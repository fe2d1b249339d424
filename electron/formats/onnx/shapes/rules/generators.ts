// Operators that make a tensor from attributes, sizes or another tensor's shape.
import { add, multiply, product, subtract } from '../../../../model/sizes/arithmetic';
import { max } from '../../../../model/sizes/comparison';
import { ceilDivide } from '../../../../model/sizes/division';
import type { Size } from '../../../../model/sizes/expression';
import { constantTensor } from '../../attributes';
import { axisOf } from '../axes';
import { representAs } from '../calculation';
import { Constant } from '../constants';
import { tabulate } from '../elements';
import { asSize, tensor, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

function constantOfShape(node: Node): TensorFact {
  const shape = node.sizes(0);
  const fill = node.tensorAttribute('value') ?? tensor('float32', [1], [0]);
  const element = fill.elements?.[0] ?? null;
  const progression = { first: asSize(element), step: 0 };
  return {
    ...tensor(
      fill.elementType,
      shape,
      tabulate(shape, () => element),
    ),
    progression,
  };
}

function range(node: Node): TensorFact {
  const type = node.type(0) ?? node.type(1);
  const [start, limit] = [node.scalar(0), node.scalar(1)];
  const delta = node.has(2) ? node.scalar(2) : 1;
  const count = max(ceilDivide(subtract(limit, start), delta), 0) ?? fractionalCount(node);
  const elements = tabulate([count], ([i]) => representAs(add(start, multiply(delta, i)), type));
  return { ...tensor(type, [count], elements), progression: { first: start, step: delta } };
}

/** Runtimes round a range of floats in different precisions. Where that matters, it is unknown. */
function fractionalCount(node: Node): Size {
  const [start, limit, delta] = [0, 1, 2].map((i) => (node.has(i) ? node.numbers(i)?.[0] : 1));
  if (start === undefined || limit === undefined || !delta) return null;
  const exact = Math.ceil((limit - start) / delta);
  const rounded = Math.ceil(Math.fround(Math.fround(limit - start) / delta));
  return exact === rounded ? Math.max(exact, 0) : null;
}

function shapeOf(node: Node): TensorFact {
  const sizes = node
    .shape(0)
    ?.slice(node.int('start', 0), node.int('end', Number.MAX_SAFE_INTEGER));
  return tensor('int64', [sizes?.length ?? null], sizes);
}

export const STANDARD: Rules = {
  Constant(node) {
    const stored = constantTensor(node.attributes);
    return stored && new Constant(stored);
  },
  ConstantOfShape: constantOfShape,
  Range: range,
  Shape: shapeOf,
  Size: (node) => tensor('int64', [], [product(node.shape(0) ?? [null])]),
  OneHot(node) {
    const shape = node.shape(0);
    const axis = shape ? axisOf(node.int('axis', -1), shape.length + 1) : 0;
    return tensor(node.type(2), shape?.toSpliced(axis, 0, node.scalar(1)));
  },

  EyeLike: (node) => tensor(node.codedType('dtype', node.type(0)), node.ranked(0, 2)),
  'Bernoulli RandomNormalLike RandomUniformLike': (node) =>
    tensor(node.codedType('dtype', node.type(0)), node.shape(0)),
  'RandomNormal RandomUniform': (node) =>
    tensor(node.codedType('dtype', 'float32'), node.ints('shape')),
  Multinomial: (node) =>
    tensor(node.codedType('dtype', 'int32'), [node.ranked(0, 2)[0], node.int('sample_size', 1)]),
};

export const RUNTIME: Rules = { Range: range };
