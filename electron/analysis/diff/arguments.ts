// Which argument of one operation became which of its partner's.
import { attributeValue } from '../../model/attribute';
import { NONE, inputName, type Operation, type Value } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import type { Node } from '../../semantics/node';
import { operandAt } from '../../semantics/roles';
import { AFTER, BEFORE, both, pairBy, withUnpaired, type Both } from './both';
import { commutes } from './families';
import type { Pairing } from './pairing';

/** The values that two paired operations read in one role; undefined if omitted. */
export interface Argument {
  /** `NONE` where an operation lacks it. */
  readonly positions: Both<number>;
  readonly values: Both<Value | undefined>;
  /** It has changed places with the other operand of a commutative operator. */
  readonly isSwapped?: boolean;
}

/** A linear layer is a matrix product, whose operands have other names. */
const AS_PRODUCT: Partial<Record<string, string>> = { x: 'a', weight: 'b' };

/** The inputs that go with each operand of a commutative operator. */
const OPERAND_PARTS = ['', 'Scale', 'ZeroPoint'];

/** Whether two paired operations have different operators. A function's name does not count. */
export function areRespelled([before, after]: Both<Operation>): boolean {
  return (
    before.operator.name !== after.operator.name &&
    (before.callee === NONE || after.callee === NONE)
  );
}

/** Operands that commute are taken in the order in which `likenessOf`, at most 1, sums highest. */
export function argumentsOf(
  pairing: Pairing,
  operations: Both<Operation>,
  likenessOf = (values: Argument['values']): number => Number(isSameSource(pairing, values)),
): Argument[] {
  const { sides } = pairing;
  const inputs = both((side) => operations[side].inputs);
  const argumentAt = (positions: Both<number>): Argument => ({
    positions,
    values: both((side) => sides[side].valueAt(inputs[side][positions[side]] ?? NONE)),
  });
  const straight = align(pairing, operations).map(argumentAt);
  if (!sides.every(({ meanings }, side) => commutes(meanings[operations[side].id])))
    return straight;

  const scoreOf = (args: readonly Argument[]): number =>
    args.reduce((sum, { values }) => sum + likenessOf(values), 0);
  const score = scoreOf(straight);
  const swaps = score < straight.length && swapsOf(sides[AFTER].nodeOf(operations[AFTER]));
  if (!swaps) return straight;
  const crossed = straight.map((argument) => {
    const other = swaps.get(argument.positions[AFTER]);
    if (other === undefined) return argument;
    return { ...argumentAt([argument.positions[BEFORE], other]), isSwapped: true };
  });
  return scoreOf(crossed) > score ? crossed : straight;
}

/** One operator takes its arguments by position or by name, and two take them by role. */
function align({ sides }: Pairing, operations: Both<Operation>): Both<number>[] {
  const [before, after] = operations;
  const isByRole = areRespelled(operations);
  if (!isByRole && !before.inputNames && !after.inputNames) {
    const [count, newCount] = [before.inputs.length, after.inputs.length];
    const longer = count > newCount ? before : after;
    return longer.inputs.map((_, at) => [at < count ? at : NONE, at < newCount ? at : NONE]);
  }
  const nodes = both((side) => (isByRole ? sides[side].nodeOf(operations[side]) : undefined));
  const paired = pairBy(
    both((side) => [...operations[side].inputs.keys()]),
    (at, side) => roleAt(nodes[side], at) ?? inputName(operations[side], at),
  );
  return withUnpaired(paired, NONE);
}

function roleAt(node: Node | undefined, position: number): string | undefined {
  const operand = node && operandAt(node, position);
  if (!operand) return undefined;
  const { operator, role, index } = operand;
  return `${(operator === 'linear' && AS_PRODUCT[role]) || role} ${index}`;
}

/** Maps each input's position to that of its counterpart; undefined if the order matters after all. */
function swapsOf(node: Node | undefined): Map<number, number> | undefined {
  if (!node || mayWeighOperands(node.operation)) return undefined;
  // Adding text joins it.
  if (unlessUnknown(() => node.type('a')) === 'string') return undefined;
  const swaps = new Map<number, number>();
  for (const part of OPERAND_PARTS) {
    const found = unlessUnknown(() => [...node.find(`a${part}`), ...node.find(`b${part}`)]);
    if (found?.length === 0) continue;
    const [a, b] = found?.length === 2 ? found : [];
    if (typeof a !== 'number' || typeof b !== 'number') return undefined;
    swaps.set(a, b).set(b, a);
  }
  return swaps;
}

/** No role covers a coefficient, so any number that an operation sets to other than 1 may be one. */
function mayWeighOperands({ attributes, operator }: Operation): boolean {
  return attributes.some(({ name, value, meaning }) => {
    if (meaning !== undefined || attributeValue(operator.defaults, name) === value) return false;
    return [value].flat().some((item) => typeof item === 'number' && item !== 1);
  });
}

export function nameOfArgument(operations: Both<Operation>, { positions }: Argument): string {
  const side = positions[BEFORE] === NONE ? AFTER : BEFORE;
  return inputName(operations[side], positions[side]);
}

/** The arguments that come from somewhere else now. */
export function rewiringOf(pairing: Pairing, operations: Both<Operation>): Argument[] {
  return argumentsOf(pairing, operations).filter(({ values }) => !isSameSource(pairing, values));
}

/** Stored values go by their data, which is compared apart. */
export function isSameSource(pairing: Pairing, [before, after]: Both<Value | undefined>): boolean {
  if (!before || !after) return before === after;
  if (isData(before) && isData(after)) return true;
  if (before.origin === 'undefined') return after.origin === 'undefined';
  return pairing.successorOf(before) === after.id;
}

/** A weight counts although its file may be missing. */
export function isData({ tensor, origin }: Value): boolean {
  return tensor !== undefined || origin === 'weight';
}

/** Whether it only follows from an operation's being added or removed, and is no edit of its own. */
export function followsFromNeighbour({ operations }: Pairing, { values }: Argument): boolean {
  return ([BEFORE, AFTER] as const).some((side) => {
    const value = values[side];
    return value && value.producer !== NONE && !operations.has(side, value.producer);
  });
}
