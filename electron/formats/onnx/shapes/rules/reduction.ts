import { axisOf, likeInput, needRank } from '../axes';
import { CALCULATIONS, representAs, type Calculation } from '../calculation';
import { isFixed, smallCount } from '../elements';
import { repeated, tensor, type Element, type Shape, type TensorFact } from '../facts';
import type { Node, Rule, Rules } from '../node';

function collapse(node: Node, shape: Shape, axes: readonly number[]): Shape {
  const reduced = axes.map((axis) => axisOf(axis, shape.length));
  if (!node.flag('keepdims', true)) return shape.filter((_, axis) => !reduced.includes(axis));
  return shape.map((size, axis) => (reduced.includes(axis) ? 1 : size));
}

function reducedShape(node: Node): Shape | undefined {
  const shape = node.shape(0);
  const keepsAxes = node.flag('keepdims', true);
  const axes = node.isGiven('axes', 1) ? node.list('axes', 1) : [];
  if (axes?.length === 0) {
    if (node.flag('noop_with_empty_axes')) return shape;
    return keepsAxes ? shape?.map(() => 1) : [];
  }
  if (!shape) return undefined;
  if (isFixed(axes)) return collapse(node, shape, axes);
  if (keepsAxes) return shape.map((size) => (size === 1 ? 1 : null));
  return axes && repeated(null, shape.length - axes.length);
}

/** A result of one element is worked out, as when the sizes of a shape are multiplied. */
function reducing(calculate?: Calculation): Rule {
  return (node) => {
    const [type, shape] = [node.type(0), reducedShape(node)];
    const elements = calculate && smallCount(shape) === 1 ? node.tensor(0).elements : undefined;
    if (!calculate || !type || !elements?.length) return tensor(type, shape);
    return tensor(type, shape, [
      elements.reduce((a, b) => representAs(calculate([a, b], type), type)),
    ]);
  };
}

function argExtreme(node: Node): TensorFact {
  const shape = node.shape(0);
  return tensor('int64', shape && collapse(node, shape, [node.int('axis', 0)]));
}

/** Running totals of a list of sizes are where its parts start. */
function cumulative(calculate: Calculation): Rule {
  return (node) => {
    const { elementType: type, shape } = node.tensor(0);
    const isPlain = shape?.length === 1 && !node.flag('exclusive') && !node.flag('reverse');
    if (!type || !isPlain || smallCount(shape) === undefined) return likeInput(node);
    let total: Element;
    const totals = node.tensor(0).elements?.map((element, i) => {
      total = i === 0 ? element : representAs(calculate([total, element], type), type);
      return total;
    });
    return tensor(type, shape, totals);
  };
}

function loss(node: Node): TensorFact {
  const scores = node.shape(0);
  if (scores) needRank(scores, 2);
  const perSample = scores?.toSpliced(1, 1) ?? node.shape(1);
  return tensor(node.type(0), node.text('reduction', 'mean') === 'none' ? perSample : []);
}

export const STANDARD: Rules = {
  'ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare': reducing(),
  ReduceMax: reducing(CALCULATIONS.Max),
  ReduceMin: reducing(CALCULATIONS.Min),
  ReduceProd: reducing(CALCULATIONS.Mul),
  ReduceSum: reducing(CALCULATIONS.Add),
  'ArgMax ArgMin': argExtreme,
  CumProd: cumulative(CALCULATIONS.Mul),
  CumSum: cumulative(CALCULATIONS.Add),
  NegativeLogLikelihoodLoss: loss,
  SoftmaxCrossEntropyLoss: (node) => [loss(node), likeInput(node)],
};

export const RUNTIME: Rules = {
  QLinearReduceMean: (node) => tensor(node.type(0), node.ints('axes') && reducedShape(node)),
  ReduceSumInteger: (node) =>
    tensor(node.type(0) && (node.type(0) === 'int8' ? 'int32' : 'uint32'), reducedShape(node)),
};
