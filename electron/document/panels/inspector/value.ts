import type { DetailRow } from '../../../contract/document-api';
import type { TensorFacts } from '../../../contract/weights-api';
import { formatBytes, formatCount } from '../../../contract/wording';
import { packedSize } from '../../../model/element-type';
import { NONE, inputName, type Value } from '../../../model/model';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import type { ValueType } from '../../../model/value-type';
import { formatShape, formatType, type TensorType } from '../../../model/value-type';
import { quantizationRows } from './quantization';
import { describeCompression, isWorthCharts, linkRow, tensorRow, type Sources } from './rows';
import type { Heading, Sheet } from './sheet';

export function valueDetails(
  { hierarchy, tensors, inferred, run }: Sources,
  value: Value,
  sheet: Sheet,
): Heading {
  const { graphs, operations } = hierarchy.model;
  const { id, tensor, producer } = value;

  sheet.addRows('Type', typeRows(value.type, inferred[id]));
  if (!value.properties.some(({ title }) => title === 'Quantization'))
    sheet.addRows('Quantization', quantizationRows(hierarchy.model, value));
  if (tensor) addData(tensor, tensors.factsOf(id), sheet);
  if (run) sheet.addRows(run.title, run.rowsOf(id));

  sheet.addRows('Producer', [
    producer !== NONE && linkRow(hierarchy, { kind: 'operation', id: producer }),
  ]);
  const users = value.users;
  sheet.add('Users', users, (user) => {
    const parameter = inputName(operations[user], operations[user].inputs.indexOf(id));
    return linkRow(hierarchy, { kind: 'operation', id: user }, parameter);
  });
  const givers = graphs.filter(({ outputs }) => outputs.includes(id));
  sheet.add('Output of', givers, (graph) => linkRow(hierarchy, { kind: 'graph', id: graph.id }));
  sheet.addProperties(value.properties);

  return {
    title: titleOf(value, givers.length > 0),
    subtitle: value.name,
    summary: value.isOverridable
      ? 'Also listed as an input: a default that callers may override.'
      : undefined,
  };
}

function typeRows(stored?: ValueType, inferredType?: ValueType): (DetailRow | false | undefined)[] {
  const type = inferredType ?? stored;
  const stated = inferredType && stored && { label: 'In the file', value: formatType(stored) };
  if (type?.kind !== 'tensor') {
    const tone = inferredType ? 'inferred' : type ? undefined : 'muted';
    return [{ label: 'Type', value: formatType(type), tone }, stated];
  }
  const row = (label: string, textOf: (each: TensorType) => string): DetailRow => {
    const isStated = stored?.kind === 'tensor' && textOf(stored) === textOf(type);
    return { label, value: textOf(type), tone: isStated ? undefined : 'inferred' };
  };
  return [
    row('Element', ({ elementType }) => elementType ?? 'unknown'),
    row('Shape', ({ shape }) => (shape ? formatShape(shape) : 'unknown rank')),
    type.isUpperBound && { label: 'Sizes', value: 'upper bounds' },
    type.isSparse && { label: 'Layout', value: 'sparse' },
    type.layout !== undefined && { label: 'Layout', value: type.layout },
    type.device !== undefined && { label: 'Device', value: type.device },
    stated,
  ];
}

function titleOf({ origin, tensor, type }: Value, isOutput: boolean): string {
  if (origin === 'undefined') return 'Undefined value';
  if (type?.kind === 'state') return 'State';
  if (origin === 'input') return 'Input';
  if (origin === 'weight') return 'Weight';
  if (isOutput) return 'Output';
  return tensor ? 'Constant value' : 'Value';
}

function addData(tensor: Tensor, forms: readonly TensorFacts[], sheet: Sheet): void {
  const count = elementCount(tensor.shape);
  const bytes = tensor.elementType && !tensor.isSparse ? packedSize(tensor.elementType, count) : 0;
  sheet.addRows('Data', [
    { label: 'Elements', value: formatCount(count) },
    bytes > 0 && {
      label: tensor.compression ? 'Size unpacked' : 'Size',
      value: formatBytes(bytes),
    },
    tensor.compression && { label: 'Stored as', value: describeCompression(tensor.compression) },
    !tensor.error && { label: 'Stored', value: tensor.storage },
  ]);
  const isCharted = forms.length > 1 || (forms.length === 1 && isWorthCharts(tensor));
  sheet.add('Values', [tensor], (each, { items }) =>
    isCharted ? { tensor: { forms, isBrief: false } } : tensorRow(each, items),
  );
}
