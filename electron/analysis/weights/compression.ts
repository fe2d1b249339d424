// How each weight is compressed, and which large ones are not.
import { isBlockType } from '../../model/block-types';
import { ELEMENT_TYPES } from '../../model/element-type';
import { NONE, type Model, type Operation, type Value } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { parametersOf } from '../cost/parameters';
import { explainCodes } from './codes';
import { formsOf, hasData, isExpanded, type ValueWithData } from './stored';

export interface Compression {
  /** Undefined for plain numbers. */
  readonly scheme: string | undefined;
  /** With its scales, tables and masks; null where elements vary in size. */
  readonly bitsPerElement: number | null;
}

/** coremltools leaves a weight of up to this many elements as it is. */
const MAX_SMALL_ELEMENTS = 2048;
const MAX_EXPANSIONS = 4;

/** A weight and the codes that it is expanded from have the same answer. */
export function compressionOf(model: Model, value: ValueWithData): Compression {
  const { tensor } = value;
  const forms = [lastExpansionOf(model, value).tensor, formsOf(model, value).dequantized];
  const compressed = forms.find((form) => form?.compression);
  // The mask that comes with a sparse result has no bytes of its own.
  const isSideResult = isExpanded(model, value) && tensor.compression?.bytes === 0;
  if (compressed?.compression && !isSideResult) {
    const { method, bytes } = compressed.compression;
    const elements = elementCount(compressed.shape);
    return { scheme: method, bitsPerElement: elements > 0 ? (8 * bytes) / elements : null };
  }
  const { elementType } = tensor;
  const bitsPerElement = (elementType && ELEMENT_TYPES[elementType].bits) || null;
  if (elementType && isBlockType(elementType)) {
    return { scheme: `${elementType} blocks`, bitsPerElement };
  }
  const isPart = isSideResult || expansionsOf(model, value).length > 0;
  const mayBeCodes = !isPart && explainCodes(model, value) !== undefined;
  return { scheme: mayBeCodes ? 'perhaps quantized' : undefined, bitsPerElement };
}

/** Whether it holds many parameters as plain floats. The scales or the table of another do not count. */
export function isLargeUncompressed(model: Model, value: ValueWithData): boolean {
  const { id, tensor } = value;
  if (!isPlainFloat(tensor) || elementCount(tensor.shape) <= MAX_SMALL_ELEMENTS) return false;
  return expansionsOf(model, value).length === 0 && parametersOf(model).byValue[id] > 0;
}

/** Codes may be expanded in steps, as a sparse palette is. */
function lastExpansionOf(model: Model, codes: ValueWithData): ValueWithData {
  let value = codes;
  for (let step = 0; step < MAX_EXPANSIONS; step++) {
    const next = expansionsOf(model, value).find(({ inputs }) => inputs[0] === value.id);
    if (!next) break;
    value = resultOf(model, next) ?? value;
  }
  return value;
}

/** The operations that expand a compressed weight, of which this value is a part. */
function expansionsOf(model: Model, { users }: Value): Operation[] {
  const readers = users.map((user) => model.operations[user]);
  return readers.filter((reader) => resultOf(model, reader)?.tensor.compression);
}

function resultOf({ values }: Model, { outputs }: Operation): ValueWithData | undefined {
  const result: Value | undefined = values[outputs.at(-1) ?? NONE];
  return result && hasData(result) ? result : undefined;
}

function isPlainFloat({ elementType, compression }: Tensor): boolean {
  if (!elementType || compression) return false;
  const { family, bits } = ELEMENT_TYPES[elementType];
  return family === 'float' && bits >= 16;
}
