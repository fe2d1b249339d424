// The part that an input plays in its operation.
import type { Model, Operation, ValueId } from '../model/model';
import { unlessUnknown } from './errors';
import { Node, type Argument } from './node';
import { SHARED_OPERATORS, type SharedOperator } from './operators';

/** A value as one operation reads it. */
export interface Operand {
  /** The operation, with its arguments by role. */
  readonly node: Node;
  readonly operator: SharedOperator;
  readonly role: string;
  /** Its place among the role's arguments, where that is a list. */
  readonly index: number;
}

/** An operation with its arguments by role, as far as the file stores them. */
export function sharedNodeOf(model: Model, operation: Operation): Node | undefined {
  return Node.of(model, operation).shared;
}

/** Undefined if the input at this position is a setting. */
export function operandAt(node: Node, position: number): Operand | undefined {
  if (!node.meaning) return undefined;
  const { operator } = node.meaning;
  const isInput = (argument: Argument): boolean =>
    position === (typeof argument === 'number' ? argument : argument.input);
  for (const role of SHARED_OPERATORS[operator].operands) {
    const index = unlessUnknown(() => node.find(role).findIndex(isInput)) ?? -1;
    if (index >= 0) return { node, operator, role, index };
  }
  return undefined;
}

/** Each use of a value as an operand of an operation that has a shared meaning. */
export function* usesOf(model: Model, id: ValueId): Generator<Operand> {
  for (const user of model.columns.users.of(id)) {
    const operation = model.operations[user];
    const node = sharedNodeOf(model, operation);
    const operand = node && operandAt(node, operation.inputs.indexOf(id));
    if (operand) yield operand;
  }
}

export function sharedOperatorOf(model: Model, operation: Operation): SharedOperator | undefined {
  return sharedNodeOf(model, operation)?.meaning?.operator;
}
