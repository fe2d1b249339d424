import { add, multiply, subtract } from '../../../model/sizes/arithmetic';
import { ceilDivide, modulo } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { ShapeError, known } from '../../errors';
import { joinFacts, listing, repeated, sequence, tensor } from '../../facts';
import type { Fact, SequenceFact, TensorFact } from '../../facts';
import type { Node } from '../../node';
import { axisOf } from '../axes';
import { concatenate, part } from './joining';

const MAX_BUILT_LENGTH = 256;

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
  const { element, length, items } = node.sequence('sequence');
  const item = node.tensor('x');
  // Each insertion copies the list, so a long one is summed up instead.
  const isListed = items && items.length < MAX_BUILT_LENGTH;
  const position = isListed
    ? positionIn(items, node.has('position') ? node.scalar('position') : length, items.length + 1)
    : undefined;
  const common = length === 0 ? item : joinFacts(element, item);
  return sequence(
    common,
    add(length, 1),
    position === undefined ? undefined : items?.toSpliced(position, 0, item),
  );
}

const lastUnlessGiven = (node: Node): Size => (node.has('position') ? node.scalar('position') : -1);

function erase(node: Node): SequenceFact {
  const { element, length, items } = node.sequence('sequence');
  const position = items && positionIn(items, lastUnlessGiven(node));
  if (!items || position === undefined) return sequence(element, subtract(length, 1));
  return listing(items.toSpliced(position, 1), element);
}

function itemAt(node: Node): Fact {
  const { element, items } = node.sequence('sequence');
  const position = items && positionIn(items, lastUnlessGiven(node));
  return items && position !== undefined ? items[position] : element;
}

function splitToSequence(node: Node): SequenceFact {
  const whole = node.tensor('x');
  const { elementType, shape } = whole;
  if (!shape) return sequence(tensor(elementType), null);
  const axis = axisOf(node.int('axis', 0), shape.length);
  const partOf = (length: Size): TensorFact => tensor(elementType, shape.with(axis, length));

  if (!node.has('sizes')) {
    const item = node.flag('keepDims') ? partOf(1) : tensor(elementType, shape.toSpliced(axis, 1));
    return sequence(item, shape[axis]);
  }
  if (node.shape('sizes')?.length !== 0) {
    const lengths = node.sizes('sizes');
    return lengths
      ? listing(part(whole, shape, axis, lengths), partOf(null))
      : sequence(partOf(null), null);
  }
  const length = node.scalar('sizes');
  const count = ceilDivide(shape[axis], length);
  if (modulo(shape[axis], length) === 0) return sequence(partOf(length), count);
  const last = subtract(shape[axis], multiply(length, subtract(count, 1)));
  const lengths = repeated(length, count)?.with(-1, last);
  return lengths ? listing(lengths.map(partOf)) : sequence(partOf(null), count);
}

function concatFromSequence(node: Node): TensorFact {
  const { element, length, items } = node.sequence('sequence');
  const asPart = (item: Fact): TensorFact => {
    if (item?.kind !== 'tensor') return tensor(undefined);
    if (!item.shape || !node.flag('newAxis')) return item;
    const axis = axisOf(node.int('axis'), item.shape.length + 1);
    return tensor(item.elementType, item.shape.toSpliced(axis, 0, 1), item.elements);
  };
  if (items?.length) return concatenate(items.map(asPart), node.int('axis'));
  const { elementType, shape } = asPart(element);
  const axis = shape ? axisOf(node.int('axis'), shape.length) : 0;
  return tensor(elementType, shape?.with(axis, multiply(shape[axis], length)));
}

function makeSequence(node: Node): SequenceFact {
  const items = node.inputs('values').map((item) => item ?? tensor(undefined));
  return listing(items, tensor(node.elementType('type')));
}

export const SEQUENCES = {
  makeSequence,
  sequenceAt: itemAt,
  sequenceErase: erase,
  sequenceInsert: insert,
  sequenceLength: (node: Node) => tensor('int64', [], [node.sequence('sequence').length]),
  unpackSequence: (node: Node) => [...known(node.sequence('sequence').items)],
  splitToSequence,
  concatSequence: concatFromSequence,
};
