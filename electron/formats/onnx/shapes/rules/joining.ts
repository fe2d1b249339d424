// Operators that join tensors along an axis, or part them.
import { multiply, subtract, sum } from '../../../../model/sizes/arithmetic';
import { rejoined } from '../../../../model/sizes/comparison';
import { ceilDivide, floorDivide } from '../../../../model/sizes/division';
import type { Size } from '../../../../model/sizes/expression';
import { agreed, axisOf } from '../axes';
import { elementAt, isFixed, rearrange, smallCount, tabulate } from '../elements';
import { ShapeError, MalformedError, showShape } from '../errors';
import { repeated, tensor, type Element, type Shape, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

export function concatenate(parts: readonly TensorFact[], givenAxis: number): TensorFact {
  const type = parts.find(({ elementType }) => elementType)?.elementType;
  const shapes = parts.flatMap(({ shape }) => (shape ? [shape] : []));
  // Runtimes pass over a part without elements, whatever its other sizes.
  const filled = shapes.filter((shape) => !shape.includes(0));
  const [first, ...others] = filled.length > 0 ? filled : shapes;
  if (!first) return tensor(type);

  const axis = axisOf(givenAxis, first.length);
  let common = first;
  for (const other of others) {
    const subject = (): string =>
      `${showShape(first)} and ${showShape(other)} cannot be joined along axis ${axis}`;
    if (other.length !== first.length) throw new ShapeError(`${subject()}: their ranks differ`);
    common = common.map((size, i) => (i === axis ? size : agreed(size, other[i], subject)));
  }
  const lengths = parts.map(({ shape }) => (shape?.length === first.length ? shape[axis] : null));
  const shape = common.with(axis, lengths.reduce(rejoined));
  return tensor(type, shape, joinElements(parts, lengths, shape, axis));
}

function joinElements(
  parts: readonly TensorFact[],
  lengths: Shape,
  shape: Shape,
  axis: number,
): Element[] | undefined {
  if (smallCount(shape) === undefined || !isFixed(lengths)) return undefined;
  if (!parts.some(({ elements }) => elements)) return undefined;
  return tabulate(shape, (at) => {
    let [part, index] = [0, at[axis]];
    while (index >= lengths[part]) index -= lengths[part++];
    return elementAt(parts[part], at.with(axis, index));
  });
}

/** The parts of a tensor, which have these lengths along an axis. */
export function part(whole: TensorFact, shape: Shape, axis: number, lengths: Shape): TensorFact[] {
  const subject = (): string => `the parts do not add up to axis ${axis} of ${showShape(shape)}`;
  agreed(sum(lengths), shape[axis], subject);
  let start = 0;
  return lengths.map((length) => {
    const result = shape.with(axis, length);
    const shift = (at: readonly number[]): number[] => at.with(axis, at[axis] + start);
    const elements = isFixed(lengths) ? rearrange(whole, result, shift) : undefined;
    if (typeof length === 'number') start += length;
    return tensor(whole.elementType, result, elements);
  });
}

function split(node: Node): TensorFact[] {
  const shape = node.shape(0);
  if (!shape) return node.operation.outputs.map(() => tensor(node.type(0)));
  const axis = axisOf(node.int('axis', 0), shape.length);
  const given = node.isGiven('split', 1) ? node.list('split', 1) : [];
  const lengths = given?.length === 0 ? evenLengths(node, shape[axis]) : given;
  const all = lengths ?? repeated(null, node.outputCount);
  if (all?.length !== node.outputCount) throw new MalformedError();
  return part(node.tensor(0), shape, axis, all);
}

/** With `num_outputs`, the last part takes what is left. */
function evenLengths(node: Node, total: Size): Size[] | undefined {
  const count = node.outputCount;
  if (node.attribute('num_outputs') === undefined) {
    return repeated(floorDivide(total, count), count);
  }
  const length = ceilDivide(total, count);
  return repeated(length, count)?.with(-1, subtract(total, multiply(length, count - 1)));
}

export const STANDARD: Rules = {
  Concat: (node) => concatenate(node.tensors(), node.int('axis', node.opset < 4 ? 1 : undefined)),
  Split: split,
};

export const RUNTIME: Rules = {
  QLinearConcat(node) {
    // Each part comes with its scale and zero point, as the result does first.
    const parts = node.tensors().filter((_, input) => input % 3 === 2);
    return tensor(node.type(1), concatenate(parts, node.int('axis')).shape);
  },
};
