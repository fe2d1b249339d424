import families from '#resources/operators/executorch.json';
import { cached } from '../../model/lazily';
import type { Operator } from '../../model/operator';
import { OperatorTable, plainOperator } from '../operator-table';

/** Kernels go by their names without namespace or overload. */
export const OPERATORS = new OperatorTable(families);

export const delegateOperator = cached((id: string): Operator => ({
  ...plainOperator(id),
  kind: 'control',
  trait: 'delegate',
  summary: 'A part of the model that was compiled for another runtime.',
}));
