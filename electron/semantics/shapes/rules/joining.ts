// Operators that join tensors along an axis, or part them.
import { multiply, subtract, sum } from '../../../model/sizes/arithmetic';
import { rejoined } from '../../../model/sizes/comparison';
import { ceilDivide, floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { elementAt, isFixed, rearrange, smallCount, tabulate } from '../../elements';
import { ShapeError, UNKNOWN_ARGUMENT, known, showShape } from '../../errors';
import { repeated, tensor, type Element, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { agreed, axisOf } from '../axes';

export function concatenate(parts: readonly TensorFact[], givenAxis: number): TensorFact {
  const type = parts.find(({ elementType }) => elementType)?.elementType;
  const shapes = parts.map(({ shape }) => shape).filter((shape) => shape !== undefined);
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

/** Tensors of one shape, along a new axis. */
function stack(parts: readonly TensorFact[], givenAxis: number): TensorFact {
  const raised = parts.map(({ elementType, shape, elements }) =>
    tensor(elementType, shape?.toSpliced(axisOf(givenAxis, shape.length + 1), 0, 1), elements),
  );
  const joined = concatenate(raised, givenAxis);
  const axis = joined.shape ? axisOf(givenAxis, joined.shape.length) : 0;
  return { ...joined, shape: joined.shape?.with(axis, parts.length) };
}

function split(node: Node): TensorFact[] {
  const shape = node.shape('x');
  if (!shape) return onlyTypes(node);
  const axis = axisOf(node.int('axis', 0), shape.length);
  const isSequence = node.flag('asSequence');
  const lengths = known(
    lengthsOf(node, shape[axis]) ?? repeated(null, isSequence ? null : node.outputCount),
  );
  if (!isSequence && lengths.length !== node.outputCount) throw UNKNOWN_ARGUMENT;
  return part(node.tensor('x'), shape, axis, lengths);
}

/** The parts of a tensor of unknown rank. A sequence does not tell how many there are. */
function onlyTypes(node: Node): TensorFact[] {
  if (node.flag('asSequence')) throw UNKNOWN_ARGUMENT;
  return node.operation.outputs.map(() => tensor(node.type('x')));
}

function lengthsOf(node: Node, total: Size): Shape | undefined {
  const sizes = node.has('sizes') ? node.sizes('sizes') : [];
  if (sizes?.length !== 0) {
    const rest = sizes ? subtract(total, sum(sizes.filter((size) => size !== -1))) : null;
    return sizes?.map((size) => (size === -1 ? rest : size));
  }
  const points = node.ints('points');
  if (points?.length) return [...points, total].map((end, i) => subtract(end, points[i - 1] ?? 0));

  const count = node.positive('count', node.outputCount);
  if (!node.has('chunk') && !node.flag('roundsUp'))
    return repeated(floorDivide(total, count), count);
  const length = node.has('chunk') ? node.scalar('chunk') : ceilDivide(total, count);
  const parts = node.flag('asSequence') ? ceilDivide(total, length) : node.outputCount;
  return repeated(length, parts)?.with(-1, subtract(total, multiply(length, subtract(parts, 1))));
}

function unstack(node: Node): TensorFact[] {
  const shape = node.shape('x');
  if (!shape) return onlyTypes(node);
  const axis = axisOf(node.int('axis', 0), shape.length);
  const ones = known(repeated(1, node.flag('asSequence') ? shape[axis] : node.outputCount));
  const slices = part(node.tensor('x'), shape, axis, ones);
  return slices.map((slice) => ({ ...slice, shape: shape.toSpliced(axis, 1) }));
}

export const JOINING = {
  concat: (node: Node) => concatenate(node.tensors('values'), node.int('axis')),
  stack: (node: Node) => stack(node.tensors('values'), node.int('axis', 0)),
  split,
  unstack,
};
