import type { Model, Operation, ValueId } from '../../model/model';

const WRITES_FIRST_INPUT = /^(Assign(Add|Sub)?(VariableOp)?|(Resource)?Scatter(Nd)?(Update|Add))$/;

/** The variables that a run writes to. */
export function findStates({ values }: Model, running: readonly Operation[]): ValueId[] {
  const written = running.flatMap(({ operator, inputs }) =>
    WRITES_FIRST_INPUT.test(operator.name) ? inputs.slice(0, 1) : [],
  );
  return [...new Set(written)].filter((id) => values[id]?.origin === 'weight');
}
