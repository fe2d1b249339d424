// The stored data that two paired operations take in one role, and how its elements line up.
import { isConstantOperand, mixElements } from '../../model/hash';
import type { Operation, Value } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { canBeTransposed } from '../../model/tensor/transposed';
import { unlessUnknown } from '../../semantics/errors';
import { operandAt } from '../../semantics/roles';
import { hasData, type ValueWithData } from '../weights/stored';
import { areRespelled, type Argument } from './arguments';
import { AFTER, BEFORE, both, type Both } from './both';
import { familyOf } from './families';
import type { Pairing } from './pairing';
import type { Side } from './side';
import { haveEqualShapes } from './sizes';
import { viewOf } from './views';

/** How one tensor's elements follow the other's: as they lie, transposed, or in order in any shape. */
export type Arrangement = 'same' | 'transposed' | 'flat';

export interface StoredArgument {
  readonly values: Both<ValueWithData>;
  readonly arrangement: Arrangement;
  /** Only one of the operations transposes it, which the arrangement allows for. */
  readonly isReoriented: boolean;
  /** The operations get equal arguments if the data is equal. */
  readonly isExact: boolean;
}

/** Undefined if an argument is computed, or prepared by paired operations, which compare its data. */
export function storedArgument(
  pairing: Pairing,
  operations: Both<Operation>,
  { positions, values: read }: Argument,
): StoredArgument | undefined {
  const { sides } = pairing;
  if (!read[BEFORE] || !read[AFTER]) return undefined;
  if (!hasData(read[BEFORE]) && pairing.successorOf(read[BEFORE]) === read[AFTER].id)
    return undefined;
  const [before, after] = both((side) => viewOf(sides[side], read[side]));
  if (!before || !after) return undefined;

  const values = [before.value, after.value] as const;
  const isExact = !before.isConverted && !after.isConverted;
  const isTransposed = before.isTransposed !== after.isTransposed;
  const [turns, newTurns] = both((side) =>
    readsTransposed(sides[side], operations[side], positions[side]),
  );
  // Over one and the same matrix, another setting is the plainer account.
  const isReoriented =
    turns !== newTurns && (isTransposed || areRespelled(operations) || !beginAlike(values));

  if (before.isReshaped || after.isReshaped) {
    const isInOrder = !before.isTransposed && !after.isTransposed && !isReoriented;
    const isFlat = isInOrder && haveEqualCounts(values) && haveEqualShapes(pairing, read);
    return isFlat ? { values, arrangement: 'flat', isReoriented, isExact } : undefined;
  }
  if (isTransposed === isReoriented) return { values, arrangement: 'same', isReoriented, isExact };
  if (values.every(({ tensor }) => canBeTransposed(tensor))) {
    return { values, arrangement: 'transposed', isReoriented, isExact };
  }
  return { values, arrangement: 'same', isReoriented: false, isExact: isExact && !isTransposed };
}

/** Whether just one of two convolutions keeps this weight in an order that cannot be undone. */
export function isReordered(
  { sides }: Pairing,
  operations: Both<Operation>,
  { positions }: Argument,
): boolean {
  const [before, after] = both((side) => {
    const operation = operations[side];
    const node = sides[side].meanings[operation.id] === 'conv' && sides[side].nodeOf(operation);
    if (!node || !node.has('isBlocked')) return false;
    return operandAt(node, positions[side])?.role === 'weight';
  });
  return before !== after;
}

export function haveEqualCounts([before, after]: Both<ValueWithData>): boolean {
  return elementCount(before.tensor.shape) === elementCount(after.tensor.shape);
}

function beginAlike([{ tensor: before }, { tensor: after }]: Both<ValueWithData>): boolean {
  return (
    before.shape.join() === after.shape.join() && mixElements(0, before) === mixElements(0, after)
  );
}

/** Whether an operation reads a matrix the other way round than a plain product does. */
function readsTransposed(side: Side, operation: Operation, position: number): boolean {
  const family = familyOf(side.meanings[operation.id]);
  const node = (family === 'matmul' || family === 'recurrent') && side.nodeOf(operation);
  if (!node) return false;
  const isTransposed = unlessUnknown(() => {
    const role = operandAt(node, position)?.role;
    if (role === 'weight' || role === 'weights') return node.text('weightLayout', 'OI') === 'OI';
    return role === 'b' && node.flag('transposeB');
  });
  return isTransposed ?? false;
}

/** Two small constants that are paired operations, whose edit shows what differs. */
export function areKeptConstants(pairing: Pairing, [before, after]: Both<Value>): boolean {
  const isKept = before.origin === 'result' && pairing.successorOf(before) === after.id;
  return isKept && isConstantOperand(before) && isConstantOperand(after);
}

/** The data of two arguments if they are settings, such as a shape or an index, and no weights. */
export function settingsAt(
  pairing: Pairing,
  operations: Both<Operation>,
  { positions, values: [before, after] }: Argument,
): Both<Tensor> | undefined {
  if (!before || !after || !isFewIntegers(before) || !isFewIntegers(after)) return undefined;
  if (areKeptConstants(pairing, [before, after])) return undefined;
  const isWeight = operations.some((operation, side) => {
    const { kind } = operation.operator;
    const node =
      (kind === 'layer' || kind === 'quantization') && pairing.sides[side].nodeOf(operation);
    return node && operandAt(node, positions[side]);
  });
  return isWeight ? undefined : [before.tensor, after.tensor];
}

function isFewIntegers(value: Value): value is ValueWithData {
  if (!hasData(value) || !isConstantOperand(value) || value.tensor.dequantized) return false;
  return /int|bool/.test(value.tensor.elementType ?? '');
}
