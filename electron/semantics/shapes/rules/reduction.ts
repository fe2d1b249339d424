import { isFixed, smallCount } from '../../elements';
import { repeated, tensor, type Element, type Shape, type TensorFact } from '../../facts';
import type { Node, Rule } from '../../node';
import { each } from '../../operators';
import { axisOf, likeInput } from '../axes';
import { CALCULATIONS, representAs, type Calculation } from '../calculation';

function collapse(node: Node, shape: Shape, axes: readonly number[]): Shape {
  const reduced = axes.map((axis) => axisOf(axis, shape.length));
  if (!node.flag('keepDims')) return shape.filter((_, axis) => !reduced.includes(axis));
  return shape.map((size, axis) => (reduced.includes(axis) ? 1 : size));
}

function reducedShape(node: Node): Shape | undefined {
  const shape = node.shape('x');
  const keepsAxes = node.flag('keepDims');
  const axes = node.has('axes') ? node.sizes('axes') : [];
  if (axes?.length === 0) {
    if (node.flag('emptyMeansNone')) return shape;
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
    const [type, shape] = [node.type('x'), reducedShape(node)];
    const elements = calculate && smallCount(shape) === 1 ? node.tensor('x').elements : undefined;
    if (!calculate || !type || !elements?.length) return tensor(type, shape);
    return tensor(type, shape, [
      elements.reduce((a, b) => representAs(calculate([a, b], type), type)),
    ]);
  };
}

function argExtreme(node: Node): TensorFact {
  const shape = node.shape('x');
  return tensor('int64', shape && collapse(node, shape, node.ints('axis') ?? [...shape.keys()]));
}

/** Running totals of a list of sizes are where its parts start. */
function cumulative(calculate: Calculation): Rule {
  return (node) => {
    const { elementType: type, shape } = node.tensor('x');
    const isPlain = shape?.length === 1 && !node.flag('exclusive') && !node.flag('reverse');
    if (!type || !isPlain || smallCount(shape) === undefined) return likeInput(node);
    let total: Element;
    const totals = node.tensor('x').elements?.map((element, i) => {
      total = i === 0 ? element : representAs(calculate([total, element], type), type);
      return total;
    });
    return tensor(type, shape, totals);
  };
}

export const REDUCTION = {
  ...each(['reduce', 'reduceMean', 'reduceL2', 'reduceLogSumExp'], reducing()),
  reduceMax: reducing(CALCULATIONS.max),
  reduceMin: reducing(CALCULATIONS.min),
  reduceProd: reducing(CALCULATIONS.mul),
  reduceSum: reducing(CALCULATIONS.add),
  ...each(['argMax', 'argMin'], argExtreme),
  cumProd: cumulative(CALCULATIONS.mul),
  cumSum: cumulative(CALCULATIONS.add),
};
