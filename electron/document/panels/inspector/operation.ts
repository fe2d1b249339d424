import type { DetailSection, DetailRow } from '../../../contract/document-api';
import { unlessRefused } from '../../../io/input-error';
import { plainText, formatAttribute, type Attribute } from '../../../model/attribute';
import { capturedBy } from '../../../model/captures';
import { NONE, innerGraphs, inputName } from '../../../model/model';
import type { Operation, Value, ValueId } from '../../../model/model';
import { parameterName } from '../../../model/operator';
import { addValues } from './rows';
import { isWorthCharts, linkRow, tensorRow, unreadableRow, valueRow, type Sources } from './rows';
import type { Heading, Allowance, Sheet } from './sheet';

/** Only an operation's first inputs get charts, each of which reads a whole weight. */
const MAX_CHARTED = 8;

export function operationDetails(
  sources: Sources,
  operation: Operation,
  sheet: Sheet,
  measured: readonly DetailSection[],
): Heading {
  const { hierarchy } = sources;
  const { values } = hierarchy.model;
  const { operator, inputs, outputs, attributes } = operation;
  const argumentRow = (id: ValueId, label?: string): DetailRow =>
    id === NONE ? { label, value: 'not given', tone: 'muted' } : valueRow(sources, id, label);

  const operands = inputs.slice(0, operation.firstConstantOperand);
  sheet.add('Inputs', operands, (id, _, i) => ({
    ...argumentRow(id, inputName(operation, i)),
    tensor: id !== NONE && i < MAX_CHARTED ? chartsOf(sources, values[id]) : undefined,
  }));
  addValues(sheet, sources, 'Captured from outside', capturedBy(hierarchy.model, operation));

  const stored = new Set(attributes.map(({ name }) => name));
  const defaults = operator.defaults.filter(({ name }) => !stored.has(name));
  const settings = inputs.map((_, position) => position).slice(operation.firstConstantOperand);
  const title = operation.inputNames ? 'Arguments' : 'Attributes';
  sheet.add(title, [...settings, ...attributes, ...defaults], (item, allowance) =>
    typeof item === 'number'
      ? constantOperandRow(values[inputs[item]], inputName(operation, item), allowance)
      : attributeRow(item, allowance, !stored.has(item.name)),
  );

  sheet.add(operation.callee === NONE ? 'Subgraphs' : 'Calls', innerGraphs(operation), (id) =>
    linkRow(hierarchy, { kind: 'graph', id }),
  );
  const namesOutputs = !operation.inputNames || operator.outputs.length > 0;
  sheet.add('Outputs', outputs, (id, _, i) =>
    argumentRow(id, namesOutputs ? parameterName(operator.outputs, i) : undefined),
  );
  sheet.sections.push(...measured);
  const operationRow = (id: number): DetailRow => linkRow(hierarchy, { kind: 'operation', id });
  sheet.add('Runs after', operation.controlInputs, operationRow);
  sheet.add('Runs before', operation.controlUsers, operationRow);
  sheet.addProperties(operation.properties);
  sheet.addRows('Defined at', [definedAtRow(operation)]);

  return {
    title: operator.name || '(no operator)',
    subtitle: operation.name,
    summary: operator.summary,
    reference: operator.origin
      ? { text: operator.origin, url: operator.documentationUrl }
      : undefined,
  };
}

/** The charts of the weight that an input is, or is converted from. */
function chartsOf({ hierarchy, tensors }: Sources, input: Value): DetailRow['tensor'] {
  const weight: Value | undefined =
    hierarchy.model.values[hierarchy.visibility.weightBehind(input.id)];
  const forms = weight?.tensor && isWorthCharts(weight.tensor) ? tensors.factsOf(weight.id) : [];
  return forms.length > 0 ? { forms, isBrief: true } : undefined;
}

function definedAtRow({ readDefinedAt }: Operation): DetailRow | undefined {
  const read = unlessRefused(() => readDefinedAt?.(), unreadableRow);
  return typeof read === 'object' ? read : read ? { block: read } : undefined;
}

/** A constant that configures an operation reads as its value: its name tells nothing. */
function constantOperandRow({ tensor }: Value, label: string, { items }: Allowance): DetailRow {
  const { block, ...error } = tensor ? tensorRow(tensor, items) : {};
  const isWord = tensor?.elementType === 'string' && /^"\w+"$/.test(block ?? '');
  return { label, value: isWord ? block?.slice(1, -1) : block, ...error };
}

function attributeRow(attribute: Attribute, { items }: Allowance, isDefault: boolean): DetailRow {
  const { name: label, value, meaning } = attribute;
  if (typeof value === 'object' && !Array.isArray(value) && value.kind === 'unreadable') {
    return { label, ...unreadableRow({ message: value.error }) };
  }
  const text = meaning ? `${meaning} (${plainText(value)})` : formatAttribute(attribute, items);
  return isDefault ? { label, value: `${text} (default)`, tone: 'muted' } : { label, value: text };
}
