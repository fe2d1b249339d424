// The arguments of shared operators that ONNX does not state outright.
import { NONE, type Operation } from '../../model/model';
import { product } from '../../model/sizes/arithmetic';
import { known } from '../../semantics/errors';
import { repeated, tensor, type Shape } from '../../semantics/facts';
import { inputsFrom, viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { axisOf } from '../../semantics/shapes/axes';
import { constantTensor } from './attributes';
import { opsetOf } from './opset';

function alignedShape(node: Node): Shape | undefined {
  const [first, second] = [node.shape(0), node.shape(1)];
  if (!first || !second || !node.has('axis')) return second;
  const trailing = first.length - axisOf(node.int('axis'), first.length) - second.length;
  return [...second, ...(repeated(1, trailing) ?? [])];
}

/** Before opset 7, the second operand had to fit the first, from an axis that it stated. */
const secondOperand: Adapter = (node) =>
  node.flag('broadcast') ? viewOf(node, 1, alignedShape(node)) : { arguments: inputsFrom(node, 1) };

/** The first exporters relied on Caffe2, which flattens the axes after the first. */
function matrixAt(input: number): Adapter {
  return (node) => {
    const shape = opsetOf(node) < 7 ? node.shape(input) : undefined;
    if (!shape || shape.length <= 2) return { arguments: node.find(input) };
    return viewOf(node, input, [shape[0], product(shape.slice(1))]);
  };
}

/** An operand whose first axis may have to go behind the other batch axes. */
function batchAt(input: number, side: string): Adapter {
  return (node) => {
    const shape = node.flag(`transBatch${side}`) ? node.shape(input) : undefined;
    if (!shape || shape.length <= 2) return { arguments: node.find(input) };
    return viewOf(node, input, [...shape.slice(1, -1), shape[0], ...shape.slice(-1)]);
  };
}

/** The first version of Tile takes a count and an axis. */
const repeats: Adapter = (node) => {
  if (!node.has(2)) return { arguments: node.find(1) };
  const [ones, axis] = [repeated(1, node.shape(0)?.length), node.scalar(2)];
  if (!ones || typeof axis !== 'number') return tensor('int64');
  return ones.with(axisOf(axis, ones.length), node.scalar(1));
};

/** Each part of a QLinearConcat comes with its scale and zero point, as the result does first. */
function everyThird(first: number): Adapter {
  return (node) => ({ arguments: inputsFrom(node, first).filter((_, i) => i % 3 === 0) });
}

/** Dynamic quantization multiplies the integer result by the product of the two scales. */
const scaleAfterwards: Adapter = ({ site: { model }, operation }) => {
  const { operations, values } = model;
  const next = (from: Operation | undefined, name: string): Operation | undefined =>
    values[from?.outputs[0] ?? NONE]?.users
      .map((id) => operations[id])
      .find(({ operator }) => operator.name === name);
  const scales = next(next(operation, 'Cast'), 'Mul')
    ?.inputs.map((id): Operation | undefined => operations[values[id]?.producer])
    .find((producer) => producer?.operator.name === 'Mul')
    ?.inputs.flatMap((id) => values[id]?.tensor ?? []);
  // With two stored scales, nothing says which is the weight's.
  return scales?.length === 1 ? { kind: 'tensor', tensor: scales[0] } : undefined;
};

export const ADAPTERS: Record<string, Adapter> = {
  secondOperand,
  leftMatrix: matrixAt(0),
  rightMatrix: matrixAt(1),
  leftBatch: batchAt(0, 'A'),
  rightBatch: batchAt(1, 'B'),
  repeats,
  concatenated: everyThird(2),
  concatenatedScales: everyThird(3),
  concatenatedZeroPoints: everyThird(4),
  scaleAfterwards,
  /** Rows that are reordered by groups have no scales by block. */
  scalesInOrder: (node) => (node.has('g_idx') ? undefined : { arguments: node.find(2) }),
  constant: (node) => ({ kind: 'tensor', tensor: known(constantTensor(node.site.attributes)) }),
  directions: (node) => (node.text('direction', 'forward') === 'bidirectional' ? 2 : 1),
  layout: (node) => (node.flag('channels_last') ? 'NHWC' : undefined),
  hasOutputCount: (node) => node.has('num_outputs'),
  copiesZeros: (node) => !node.flag('allowzero'),
  /** Runtimes check the axis on loading only from opset 11 on. */
  checkedAxis: (node) => (opsetOf(node) < 11 ? undefined : { arguments: node.find('axis') }),
  concatAxis: (node) => (opsetOf(node) < 4 ? 1 : undefined),
  isBatched: (node) => opsetOf(node) < 9,
  /** 0 means that it is left out. */
  outputType: (node) => node.int('output_dtype', 0) || undefined,
  fillType: (node) => (node.has('value') ? node.type('value') : 'float32'),
  widerInteger: (node) => (known(node.type(0)) === 'int8' ? 'int32' : 'uint32'),
};
