// Weights that are, or may be, codes for real numbers that cannot be worked out.
import { isBlockType } from '../../model/block-types';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { inputName, type Model, type Operation } from '../../model/model';
import { formsOf, type ValueWithData } from './stored';

/** The names of inputs whose small integers stand for themselves. */
const LITERAL_INPUT = /zero.?point|offset|mask/i;

/** Why a weight's stored values must not be taken for real numbers. Undefined if they may. */
export function explainCodes(model: Model, value: ValueWithData): string | undefined {
  if (!mayBeCodes(model, value) || formsOf(model, value).dequantized) return undefined;
  return `its ${value.tensor.elementType} elements may be quantized, and their scale is not known`;
}

function mayBeCodes(model: Model, value: ValueWithData): boolean {
  const { id, tensor, users } = value;
  const { elementType, shape } = tensor;
  const readers = users.map((user) => model.operations[user]);
  if (isNarrow(elementType)) {
    const takesLiterally = (reader: Operation): boolean =>
      LITERAL_INPUT.test(inputName(reader, reader.inputs.indexOf(id)));
    return readers.length === 0 || !readers.every(takesLiterally);
  }
  if (!elementType || !isInteger(elementType)) return false;

  // Without a graph, a matrix of wider integers is likely to be packed codes.
  if (model.isWeightsOnly) return shape.length > 1 && ELEMENT_TYPES[elementType].bits < 64;
  // Wider integers are mostly shapes and indices, so what reads them decides.
  return readers.some((reader) => {
    const { operator, inputs } = reader;
    if (operator.kind === 'quantization') return inputs[0] === id;
    if (operator.kind !== 'layer') return false;
    if (ELEMENT_TYPES[elementType].bits === 16) return true;
    // A bias has one element for each channel of a quantized weight.
    const channels = shape.filter((size) => size > 1);
    return inputs.some((input) => {
      const weight = model.values[input]?.tensor;
      const fits = channels.length <= 1 && weight?.shape.includes(channels[0] ?? 1);
      return fits && isNarrow(weight?.elementType);
    });
  });
}

/** Whether a type has 8 bits or fewer. Blocks read as reals, and a bare exponent is a scale. */
function isNarrow(type: ElementType | undefined): boolean {
  if (!type || isBlockType(type) || type === 'float8_e8m0fnu') return false;
  const { family, bits } = ELEMENT_TYPES[type];
  return bits <= 8 && (family === 'float' || isInteger(type));
}

function isInteger(type: ElementType): boolean {
  const { family } = ELEMENT_TYPES[type];
  return family === 'int' || family === 'uint';
}
