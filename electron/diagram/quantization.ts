// Quantize and Dequantize operations, which a picture shows as badges.
import { ELEMENT_TYPES } from '../model/element-type';
import { NONE, type Model, type Operation } from '../model/model';
import type { OperationId, Value, ValueId } from '../model/model';

/** More conversions in a row than this are not looked through for a badge. */
const LONGEST_CHAIN = 4;

function dequantizes({ operator }: Operation): boolean {
  return /dequant/i.test(operator.name);
}

/** The operations that only round data to a narrow type and back, by a fixed scale. */
export function findPairs(
  model: Model,
  candidates: readonly Operation[],
  isInline: (value: ValueId) => boolean,
): OperationId[] {
  const { operations, values, graphs } = model;
  const isPlain = ({ operator, inputs, outputs }: Operation): boolean =>
    operator.kind === 'quantization' &&
    outputs.length === 1 &&
    outputs[0] !== NONE &&
    inputs.length > 0 &&
    inputs.every((input, port) => isInline(input) === port > 0);
  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));

  const paired: OperationId[] = [];
  for (const first of candidates) {
    if (!isPlain(first) || dequantizes(first) || outputs.has(first.outputs[0])) continue;
    const seconds = values[first.outputs[0]].users.map((id) => operations[id]);
    const undoes = (second: Operation): boolean =>
      isPlain(second) && dequantizes(second) && second.graph === first.graph;
    // A pair whose result nothing reads has no edge to sit on.
    const isRead = ({ outputs: [result] }: Operation): boolean =>
      values[result].users.length > 0 || outputs.has(result);
    if (seconds.length === 0 || !seconds.every((second) => undoes(second) && isRead(second)))
      continue;
    paired.push(first.id);
    for (const { id } of seconds) paired.push(id);
  }
  return paired;
}

/** `QDQ u8` for the result of a hidden pair, `DQ i4` for a dequantized weight; else nothing. */
export function badgeOf(
  model: Model,
  value: Value,
  isHidden: (id: OperationId) => boolean,
): string {
  let result: Value | undefined = value;
  for (let step = 0; step < LONGEST_CHAIN && result && result.producer !== NONE; step++) {
    if (!isHidden(result.producer)) break;
    const operation: Operation = model.operations[result.producer];
    result = model.values[operation.inputs[0]];
    if (operation.operator.kind !== 'quantization' || !result) continue;
    if (!dequantizes(operation)) return 'Q';

    const first: Operation | undefined = model.operations[result.producer];
    const isPair = first?.operator.kind === 'quantization' && isHidden(first.id);
    // Where the narrow value has no type, its zero point has the same one.
    const type = result.type ?? model.values[operation.inputs[2]]?.type;
    const elementType = type?.kind === 'tensor' ? type.elementType : undefined;
    return `${isPair ? 'QDQ' : 'DQ'} ${elementType ? ELEMENT_TYPES[elementType].short : ''}`.trim();
  }
  return '';
}
