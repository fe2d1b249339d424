import families from '#resources/operators/executorch.json';
import type { Operator } from '../../model/operator';
import { OperatorTable, plainOperator } from '../operator-table';

/** Kernels go by their names without namespace or overload. */
export const OPERATORS = new OperatorTable(families);

const delegates = new Map<string, Operator>();

export function delegateOperator(id: string): Operator {
  const operator = delegates.get(id) ?? {
    ...plainOperator(id),
    kind: 'control',
    trait: 'delegate',
    summary: 'A part of the model that was compiled for another runtime.',
  };
  delegates.set(id, operator);
  return operator;
}
