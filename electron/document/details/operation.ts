import type { DetailRow, Details } from '../../contract/document-api';
import { formatAttribute, type Attribute } from '../../model/attribute';
import type { Captures } from '../../model/captures';
import { NONE, innerGraphs, inputName } from '../../model/model';
import type { Operation, Value, ValueId } from '../../model/model';
import { parameterName } from '../../model/operator';
import type { Structure } from '../../model/structure';
import { linkRow, tensorRow, valueRow } from './rows';
import type { Allowance, Sheet } from './sheet';

export function operationDetails(
  structure: Structure,
  captures: Captures,
  operation: Operation,
  sheet: Sheet,
): Details {
  const { values } = structure.model;
  const { operator, inputs, outputs, attributes } = operation;
  const argumentRow = (id: ValueId, label?: string): DetailRow =>
    id === NONE
      ? { label, value: 'not given', tone: 'muted' }
      : valueRow(structure, values[id], label);

  const operands = inputs.slice(0, operation.firstSetting);
  sheet.add('Inputs', operands, (id, _, i) => argumentRow(id, inputName(operation, i)));
  sheet.add('Captured from outside', captures.ofOperation(operation), (id) =>
    valueRow(structure, values[id]),
  );

  const stored = new Set(attributes.map(({ name }) => name));
  const defaults = operator.defaults.filter(({ name }) => !stored.has(name));
  const settings = inputs.map((_, position) => position).slice(operation.firstSetting);
  const title = operation.inputNames ? 'Arguments' : 'Attributes';
  sheet.add(title, [...settings, ...attributes, ...defaults], (item, allowance) =>
    typeof item === 'number'
      ? settingRow(values[inputs[item]], inputName(operation, item), allowance)
      : attributeRow(item, allowance, !stored.has(item.name)),
  );

  sheet.add(operation.callee === NONE ? 'Subgraphs' : 'Calls', innerGraphs(operation), (id) =>
    linkRow(structure, { kind: 'graph', id }),
  );
  const namesOutputs = !operation.inputNames;
  sheet.add('Outputs', outputs, (id, _, i) =>
    argumentRow(id, namesOutputs ? parameterName(operator.outputs, i) : undefined),
  );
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

/** A constant that configures an operation reads as its value: its name tells nothing. */
function settingRow({ tensor }: Value, label: string, { items }: Allowance): DetailRow {
  const { block, ...fault } = tensor ? tensorRow(tensor, items) : {};
  const isWord = tensor?.elementType === 'string' && /^"\w+"$/.test(block ?? '');
  return { label, value: isWord ? block?.slice(1, -1) : block, ...fault };
}

function attributeRow(attribute: Attribute, { items }: Allowance, isDefault: boolean): DetailRow {
  const { name: label, value, meaning } = attribute;
  if (typeof value === 'object' && !Array.isArray(value) && value.kind === 'unreadable') {
    return { label, remark: `Unreadable: ${value.fault}.`, tone: 'warning' };
  }
  const text = meaning ? `${meaning} (${String(value)})` : formatAttribute(attribute, items);
  return isDefault ? { label, value: `${text} (default)`, tone: 'muted' } : { label, value: text };
}
