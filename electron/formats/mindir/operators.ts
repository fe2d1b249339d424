import families from '#resources/operators/mindir.json';
import { plainText, type Attribute } from '../../model/attribute';
import { cached } from '../../model/memoize';
import type { Operator } from '../../model/operator';
import { OperatorTable } from '../operator-table';
import { mappingOf } from './mapping';
import { withoutPrefix } from './names';

export const TABLE = new OperatorTable(families, { origin: 'MindSpore', mappingOf });

export const operatorNamed = cached((name: string): Operator => {
  const entry = name.startsWith('ClassType::') ? 'ClassType' : withoutPrefix(name);
  return { ...TABLE.get(entry), name };
});

/** An operator with the attributes that it was made with. Many operations may share one. */
export interface Primitive {
  readonly operator: Operator;
  readonly attributes: readonly Attribute[];
}

/** The names that a primitive gives its inputs serve where the table has none. */
export function primitiveOf(name: string, all: readonly Attribute[]): Primitive {
  const attributes = all.filter(
    (each) => each.name !== 'input_names' && each.name !== 'output_names',
  );
  attributes.sort((a, b) => (a.name < b.name ? -1 : 1));
  let operator = operatorNamed(name);
  const names = all.find((each) => each.name === 'input_names')?.value;
  if (operator.inputs.length === 0 && Array.isArray(names)) {
    operator = { ...operator, inputs: names.map((each) => ({ name: plainText(each) })) };
  }
  return { operator, attributes };
}
