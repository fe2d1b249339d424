import type { DetailRow, Details } from '../../contract/document-api';
import { formatAttribute, type Attribute } from '../../model/attribute';
import type { Captures } from '../../model/captures';
import { NONE, innerGraphs, inputName, type Operation, type ValueId } from '../../model/model';
import { parameterName } from '../../model/operator';
import type { Structure } from '../../model/structure';
import { linkRow, valueRow } from './rows';
import type { Allowance, Sheet } from './sheet';

export function operationDetails(
  structure: Structure,
  captures: Captures,
  operation: Operation,
  sheet: Sheet,
): Details {
  const { values } = structure.model;
  const { operator, inputs, outputs, attributes } = operation;
  const argumentRow = (id: ValueId, label: string): DetailRow =>
    id === NONE
      ? { label, value: 'not given', tone: 'muted' }
      : valueRow(structure, values[id], label);

  sheet.add('Inputs', inputs, (id, _, i) => argumentRow(id, inputName(operation, i)));
  sheet.add('Captured from outside', captures.ofOperation(operation), (id) =>
    valueRow(structure, values[id]),
  );

  const stored = new Set(attributes.map(({ name }) => name));
  const defaults = operator.defaults.filter(({ name }) => !stored.has(name));
  sheet.add('Attributes', [...attributes, ...defaults], (attribute, allowance, i) =>
    attributeRow(attribute, allowance, i >= attributes.length),
  );

  sheet.add(operation.callee === NONE ? 'Subgraphs' : 'Calls', innerGraphs(operation), (id) =>
    linkRow(structure, { kind: 'graph', id }),
  );
  sheet.add('Outputs', outputs, (id, _, i) => argumentRow(id, parameterName(operator.outputs, i)));
  sheet.addProperties(operation.properties);

  return {
    title: operator.name || '(no operator)',
    subtitle: operation.name,
    summary: operator.summary,
    reference: operator.origin
      ? { text: operator.origin, url: operator.documentationUrl }
      : undefined,
    sections: sheet.sections,
  };
}

function attributeRow(attribute: Attribute, { items }: Allowance, isDefault: boolean): DetailRow {
  const { name: label, value, meaning } = attribute;
  if (typeof value === 'object' && !Array.isArray(value) && value.kind === 'unreadable') {
    return { label, remark: `Unreadable: ${value.fault}.`, tone: 'warning' };
  }
  const text = meaning ? `${meaning} (${String(value)})` : formatAttribute(attribute, items);
  return isDefault ? { label, value: `${text} (default)`, tone: 'muted' } : { label, value: text };
}
