import { attributeValue, type Attribute } from '../../model/attribute';
import type { OperationDraft } from '../../model/builder';
import { NONE } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import { plainOperator } from '../operator-table';
import type { Context } from './context';
import { inputNamesOf } from './operators';
import { describeQuantization } from './quantization';
import type { OperatorEntry } from './tables';
import { TENSOR_TYPES } from './types';
import type { Values } from './values';

const OMITTED = -1;
const MAY_BE_HYBRID = /^(CONV_2D|FULLY_CONNECTED|EMBEDDING_LOOKUP|SVDF)$|LSTM|RNN/;

export const UNLISTED_OPERATOR = plainOperator('unknown');

/** Reads the entry's inputs and defines its outputs. `position` is its place in its subgraph. */
export function draftOperation(
  { operators, options }: Context,
  values: Values,
  entry: OperatorEntry,
  position: number,
): OperationDraft {
  const operator = operators.of(entry) ?? UNLISTED_OPERATOR;
  const isCustom = operator.origin === 'custom';
  const attributes = options.attributesOf(entry);
  const intermediates = entry.intermediates.flatMap((index) => {
    const table = values.tableAt(index);
    const title = `Intermediate ${values.nameOf(index)}`;
    return table ? describeQuantization(table).map((group) => ({ ...group, title })) : [];
  });
  const resultType = TENSOR_TYPES[values.tableAt(entry.outputs[0])?.type ?? -1];
  const isHybrid = resultType === 'float32' && MAY_BE_HYBRID.test(operator.name);
  return {
    // Operators have no names. A fused one's result joins those of its parts, the last part first.
    name: values.tableAt(entry.outputs[0])?.name.split(';', 1)[0] ?? '',
    operator,
    inputs: entry.inputs.map((index) =>
      index === OMITTED ? NONE : values.read(index, { isHybrid, isCustom }).id,
    ),
    inputNames: inputNamesOf(entry),
    outputs: entry.outputs.map((index) =>
      index === OMITTED ? NONE : values.define(index, 'result').id,
    ),
    attributes,
    // A recurrent layer uses its activation inside, and not on its result.
    badge: /LSTM|RNN/.test(operator.name) ? undefined : fusedActivation(attributes),
    properties: [
      ...propertyGroup('Operator', [
        ['Index', position],
        ['Version', operators.versionOf(entry)],
      ]),
      ...intermediates,
    ],
  };
}

function fusedActivation(attributes: readonly Attribute[]): string | undefined {
  const value = attributeValue(attributes, 'fused_activation_function');
  return typeof value === 'string' && /^(?!NONE$)\w{1,16}$/.test(value) ? `+${value}` : undefined;
}
