// Sequences and optionals.
import { add, multiply, subtract } from '../../../../model/sizes/arithmetic';
import { ceilDivide, modulo } from '../../../../model/sizes/division';
import type { Size } from '../../../../model/sizes/expression';
import { axisOf } from '../axes';
import { ShapeError, MalformedError } from '../errors';
import { joinFacts, repeated, sequence, tensor } from '../facts';
import type { Fact, SequenceFact, TensorFact } from '../facts';
import type { Node, Rules } from '../node';
import { factOfType } from '../stored';
import { concatenate, part } from './joining';

const MAX_BUILT_LENGTH = 256;

function listing(items: readonly Fact[], ifEmpty?: Fact): SequenceFact {
  return sequence(items.length > 0 ? items.reduce(joinFacts) : ifEmpty, items.length, items);
}

/** The position that an input gives, counted from the front, where all items are known. */
function positionIn(
  items: readonly Fact[],
  position: Size,
  slots = items.length,
): number | undefined {
  if (typeof position !== 'number') return undefined;
  if (position < -items.length || position >= slots) {
    throw new ShapeError(`a sequence of ${items.length} has no position ${position}`);
  }
  return position < 0 ? position + items.length : position;
}

function insert(node: Node): SequenceFact {
  const { element, length, items } = node.sequence(0);
  const item = node.tensor(1);
  // Each insertion copies the list, so a long one is summed up instead.
  const isListed = items && items.length < MAX_BUILT_LENGTH;
  const position = isListed
    ? positionIn(items, node.has(2) ? node.scalar(2) : length, items.length + 1)
    : undefined;
  const common = length === 0 ? item : joinFacts(element, item);
  return sequence(
    common,
    add(length, 1),
    position === undefined ? undefined : items?.toSpliced(position, 0, item),
  );
}

function erase(node: Node): SequenceFact {
  const { element, length, items } = node.sequence(0);
  const position = items && positionIn(items, node.has(1) ? node.scalar(1) : -1);
  if (!items || position === undefined) return sequence(element, subtract(length, 1));
  return listing(items.toSpliced(position, 1), element);
}

function itemAt(node: Node): Fact {
  const { element, items } = node.sequence(0);
  const position = items && positionIn(items, node.scalar(1));
  return items && position !== undefined ? items[position] : element;
}

function splitToSequence(node: Node): SequenceFact {
  const whole = node.tensor(0);
  const { elementType, shape } = whole;
  if (!shape) return sequence(tensor(elementType), null);
  const axis = axisOf(node.int('axis', 0), shape.length);
  const partOf = (length: Size): TensorFact => tensor(elementType, shape.with(axis, length));

  if (!node.has(1)) {
    const item = node.flag('keepdims', true)
      ? partOf(1)
      : tensor(elementType, shape.toSpliced(axis, 1));
    return sequence(item, shape[axis]);
  }
  if (node.shape(1)?.length !== 0) {
    const lengths = node.sizes(1);
    return lengths
      ? listing(part(whole, shape, axis, lengths), partOf(null))
      : sequence(partOf(null), null);
  }
  const length = node.scalar(1);
  const count = ceilDivide(shape[axis], length);
  if (modulo(shape[axis], length) === 0) return sequence(partOf(length), count);
  const last = subtract(shape[axis], multiply(length, subtract(count, 1)));
  const lengths = repeated(length, count)?.with(-1, last);
  return lengths ? listing(lengths.map(partOf)) : sequence(partOf(null), count);
}

function concatFromSequence(node: Node): TensorFact {
  const { element, length, items } = node.sequence(0);
  const asPart = (item: Fact): TensorFact => {
    if (item?.kind !== 'tensor') return tensor(undefined);
    if (!item.shape || !node.flag('new_axis')) return item;
    const axis = axisOf(node.int('axis'), item.shape.length + 1);
    return tensor(item.elementType, item.shape.toSpliced(axis, 0, 1), item.elements);
  };
  if (items?.length) return concatenate(items.map(asPart), node.int('axis'));
  const { elementType, shape } = asPart(element);
  const axis = shape ? axisOf(node.int('axis'), shape.length) : 0;
  return tensor(elementType, shape?.with(axis, multiply(shape[axis], length)));
}

function optional(node: Node): Fact {
  if (node.inputs[0]?.kind === 'optional') throw new MalformedError();
  if (node.has(0)) return { kind: 'optional', element: node.input(0) };
  const stated = node.attribute('type');
  const type = typeof stated === 'object' && 'type' in stated ? stated.type : undefined;
  return { kind: 'optional', element: factOfType(type) };
}

export const STANDARD: Rules = {
  ConcatFromSequence: concatFromSequence,
  SequenceAt: itemAt,
  SequenceConstruct: (node) => listing(node.tensors()),
  SequenceEmpty: (node) => listing([], tensor(node.codedType('dtype', 'float32'))),
  SequenceErase: erase,
  SequenceInsert: insert,
  SequenceLength: (node) => tensor('int64', [], [node.sequence(0).length]),
  SplitToSequence: splitToSequence,

  Optional: optional,
  OptionalGetElement(node) {
    const given = node.input(0);
    return given?.kind === 'optional' ? given.element : given;
  },
  OptionalHasElement: (node) => tensor('bool', [], node.has(0) ? undefined : [0]),
};
