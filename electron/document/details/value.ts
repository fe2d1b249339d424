import type { Details } from '../../contract/document-api';
import type { TensorFacts } from '../../contract/weights-api';
import { formatBytes, formatCount } from '../../contract/wording';
import { packedSize } from '../../model/element-type';
import { NONE, inputName, type Value } from '../../model/model';
import type { Structure } from '../../model/structure';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { formatShape, formatType } from '../../model/value-type';
import type { Tensors } from '../weights/tensors';
import { describeCompression, isWorthCharts, linkRow, tensorRow } from './rows';
import type { Sheet } from './sheet';

export function valueDetails(
  structure: Structure,
  tensors: Tensors,
  value: Value,
  sheet: Sheet,
): Details {
  const { graphs, operations } = structure.model;
  const { id, type, tensor, producer } = value;

  if (type?.kind === 'tensor') {
    sheet.addRows('Type', [
      { label: 'Element', value: type.elementType ?? 'unknown' },
      { label: 'Shape', value: type.shape ? formatShape(type.shape) : 'unknown rank' },
      type.isUpperBound && { label: 'Sizes', value: 'upper bounds' },
      type.isSparse && { label: 'Layout', value: 'sparse' },
    ]);
  } else {
    const tone = type ? undefined : 'muted';
    sheet.addRows('Type', [{ label: 'Type', value: formatType(type), tone }]);
  }
  if (tensor) addData(tensor, tensors.factsOf(id), sheet);

  sheet.addRows('Producer', [
    producer !== NONE && linkRow(structure, { kind: 'operation', id: producer }),
  ]);
  sheet.add('Users', value.users, (user) => {
    const parameter = inputName(operations[user], operations[user].inputs.indexOf(id));
    return linkRow(structure, { kind: 'operation', id: user }, parameter);
  });
  const givers = graphs.filter(({ outputs }) => outputs.includes(id));
  sheet.add('Output of', givers, (graph) => linkRow(structure, { kind: 'graph', id: graph.id }));
  sheet.addProperties(value.properties);

  return {
    title: titleOf(value, givers.length > 0),
    subtitle: value.name,
    summary: value.isOverridable
      ? 'Also listed as an input: a default that callers may override.'
      : undefined,
    sections: sheet.sections,
  };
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
    !tensor.fault && { label: 'Stored', value: tensor.storage },
  ]);
  const isCharted = forms.length > 1 || (forms.length === 1 && isWorthCharts(tensor));
  sheet.add('Values', [tensor], (each, { items }) =>
    isCharted ? { tensor: { forms, isBrief: false } } : tensorRow(each, items),
  );
}
