// Outside delegates, a quantized weight's scale is an argument of the kernel that reads it.
import type { Model, Operation, Value } from '../../model/model';
import { dequantizedTensor, scalarTensor, type Quantization } from '../../model/tensor/quantized';
import type { Tensor } from '../../model/tensor/tensor';

/** The real numbers that a weight stands for, if a kernel says how to get them. */
export function dequantize(model: Model, { id, tensor: codes, users }: Value): Tensor | undefined {
  for (const operation of users.map((user) => model.operations[user])) {
    if (!codes || operation.inputs[0] !== id) continue;
    const quantization = quantizationIn(model, operation, codes);
    if (quantization) return dequantizedTensor(codes, { ...quantization, elementType: 'float32' });
  }
  return undefined;
}

/** Arguments have no names in the file, so tensors and numbers each go by their order. */
function quantizationIn(
  { values }: Model,
  { operator, inputs, attributes }: Operation,
  codes: Tensor,
): Quantization | undefined {
  const tensors = inputs.slice(1).map((input) => values[input]?.tensor);
  const numbers = attributes.flatMap(({ value }) =>
    typeof value === 'number' || typeof value === 'bigint' ? Number(value) : [],
  );
  switch (operator.name) {
    case 'dequantize_per_tensor':
      // One overload takes tensors, and the other numbers.
      return stored(tensors.length > 0 ? tensors : numbers.slice(0, 2).map(scalarTensor));
    case 'dequantize_per_channel':
      return stored(tensors, { axis: numbers[0] });
    case 'dequantize_per_channel_group':
      return stored(tensors, byRow(codes, tensors[0]));
    case 'embedding_byte':
      // The indices come last.
      return stored(tensors.slice(0, -1), byRow(codes, tensors[0]));
    default:
      return undefined;
  }
}

/** The stored quantization; undefined if the scale or the zero point comes only at run time. */
function stored(
  tensors: readonly (Tensor | undefined)[],
  layout?: Partial<Quantization>,
): Quantization | undefined {
  const [scale, zeroPoint] = tensors;
  return scale && !tensors.includes(undefined) ? { scale, zeroPoint, ...layout } : undefined;
}

/** A row has one scale, or one for each of its equal groups. */
function byRow({ shape }: Tensor, scale: Tensor | undefined): Partial<Quantization> {
  const groups = scale?.shape[1] ?? 1;
  return groups === 1 ? { axis: 0 } : { axis: 1, blockSize: Math.ceil(shape[1] / groups) };
}
