// Quantize and Dequantize operations, which a picture shows as badges.
import { dequantizes } from '../hierarchy/default-visibility';
import type { Visibility } from '../hierarchy/visibility';
import { ELEMENT_TYPES } from '../model/element-type';
import { NONE, type Model, type Operation, type Value } from '../model/model';

/** More conversions in a row than this are not looked through for a badge. */
const LONGEST_CHAIN = 4;

/** `QDQ u8` for the result of a hidden pair, `DQ i4` for a dequantized weight; else nothing. */
export function badgeOf(model: Model, value: Value, visibility: Visibility): string {
  let result: Value | undefined = value;
  for (let step = 0; step < LONGEST_CHAIN && result && result.producer !== NONE; step++) {
    if (visibility.isDrawn(result.producer)) break;
    const operation: Operation = model.operations[result.producer];
    result = model.values[operation.inputs[0]];
    if (operation.operator.kind !== 'quantization' || !result) continue;
    if (!dequantizes(operation)) return 'Q';

    const first: Operation | undefined = model.operations[result.producer];
    const isPair = first?.operator.kind === 'quantization' && !visibility.isDrawn(first.id);
    // Where the narrow value has no type, its zero point has the same one.
    const type = result.type ?? model.values[operation.inputs[2]]?.type;
    const elementType = type?.kind === 'tensor' ? type.elementType : undefined;
    return `${isPair ? 'QDQ' : 'DQ'} ${elementType ? ELEMENT_TYPES[elementType].short : ''}`.trim();
  }
  return '';
}
