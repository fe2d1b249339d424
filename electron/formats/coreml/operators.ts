import type { Model, Operation, OperationId } from '../../model/model';

/** Whether an operation writes a state. It also gives the new state, which need not be read. */
export function writesState({ operator }: Operation): boolean {
  return operator.name === 'coreml_update_state';
}

/** A stage of a pipeline that cannot be read has an unknown number of parameters. */
export function countInUnreadStages({ columns }: Model): Map<OperationId, number> {
  const stages = columns.operationsWhere(({ name }) => name === 'unreadable');
  return new Map(stages.map((id) => [id, NaN]));
}
