// Builds a model out of the rows of others, with changes.
import { ModelBuilder } from './builder';
import type { Model, Operation, Value } from './model';

export type OperationRow = Omit<Operation, 'id' | 'controlUsers'>;
export type ValueRow = Pick<
  Value,
  'graph' | 'name' | 'origin' | 'type' | 'tensor' | 'isOverridable' | 'properties'
>;

/** A row with some fields replaced. Spreading would lose the others, which are getters. */
export function changed<Row extends object>(row: Row, changes: Partial<Row>): Row {
  return Object.create(
    row,
    Object.getOwnPropertyDescriptors(changes) as PropertyDescriptorMap,
  ) as Row;
}

/** Each row's id is its position. The graphs that list them are the caller's to make. */
export function storeRows(
  operationRows: readonly OperationRow[],
  valueRows: readonly ValueRow[],
): Pick<Model, 'columns' | 'operations' | 'values'> {
  const builder = new ModelBuilder();
  const { columns, operations, values } = builder;
  const unlisted = builder.addGraph({ name: '' });
  for (const row of valueRows) {
    const value = builder.addValue(unlisted, row.name, row.origin);
    columns.valueGraph[value.id] = row.graph;
    columns.tensor.set(value.id, row.tensor);
    columns.isOverridable.set(value.id, row.isOverridable || undefined);
    [value.type, value.properties] = [row.type, row.properties];
  }
  for (const row of operationRows) {
    const { id } = builder.addOperation(unlisted, row);
    columns.operationGraph[id] = row.graph;
    if (row.subgraphs.length > 0) columns.subgraphs.set(id, row.subgraphs);
  }
  operationRows.forEach((row, id) => builder.setControlInputs(operations[id], row.controlInputs));
  return { columns, operations, values };
}
