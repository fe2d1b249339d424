// Paddle stores the largest magnitude of a weight as its scale, with the operation that undoes it.
import { attributeValue } from '../../model/attribute';
import { inputName, type Model, type Operation, type Value } from '../../model/model';
import { readNumbers } from '../../model/tensor/derived';
import { dequantizedTensor, scalarTensor } from '../../model/tensor/quantized';
import type { Tensor } from '../../model/tensor/tensor';

const USUAL_BITS = 8;
const BY_TENSOR = 'fake_dequantize_max_abs';
const BY_CHANNEL = 'fake_channel_wise_dequantize_max_abs';

/** The real numbers that a weight stands for, if an operation says how to get them. */
export function dequantize(model: Model, value: Value): Tensor | undefined {
  const codes = value.tensor;
  if (!codes) return undefined;
  for (const id of value.users) {
    const user = model.operations[id];
    const position = user.inputs.indexOf(value.id);
    const isLayerWeight = position === 1 && user.operator.kind === 'layer';
    const tensor =
      position === 0
        ? undone(model, codes, user)
        : isLayerWeight && undoneAfter(model, codes, user);
    if (tensor) return tensor;
  }
  return undefined;
}

/** The operation reads the codes themselves. */
function undone(model: Model, codes: Tensor, operation: Operation): Tensor | undefined {
  const position = operation.inputs.findIndex((_, i) => /^scale/i.test(inputName(operation, i)));
  const scale = model.values[operation.inputs[position]]?.tensor;
  const by = (range: number | undefined, axis?: number): Tensor | undefined =>
    scale && range ? dequantizedTensor(codes, { scale: divided(scale, range), axis }) : undefined;
  const axis = numberOf(operation, 'quant_axis') ?? 0;

  switch (operation.operator.name) {
    case 'dequantize_linear': {
      if (numberOf(operation, 'only_observer')) return undefined;
      return by(
        numberOf(operation, 'qmax') ?? largestCode(numberOf(operation, 'bit_length')),
        axis,
      );
    }
    case BY_CHANNEL:
      return by(largestCode(numberOf(operation, 'quant_bits')), axis);
    case BY_TENSOR:
      return by(numberOf(operation, 'max_range'));
    default:
      return undefined;
  }
}

/** A frozen model applies the codes, and scales the layer's result for both weight and input. */
function undoneAfter(model: Model, codes: Tensor, layer: Operation): Tensor | undefined {
  const { operations, values } = model;
  const next = values[layer.outputs[0]]?.users
    .map((id) => operations[id])
    .find(({ operator }) => operator.name === BY_TENSOR || operator.name === BY_CHANNEL);
  if (next?.operator.name !== BY_TENSOR) return next && undone(model, codes, next);

  // The range is the product of both largest codes, over the weight's scale.
  const range = numberOf(next, 'max_range');
  const quantizer: Operation | undefined = operations[values[layer.inputs[0]]?.producer];
  const inputBits = quantizer && numberOf(quantizer, 'bit_length');
  if (!range || !inputBits) return undefined;
  return dequantizedTensor(codes, { scale: scalarTensor(largestCode(inputBits) / range) });
}

function largestCode(bits = USUAL_BITS): number {
  return 2 ** (bits - 1) - 1;
}

function divided(tensor: Tensor, divisor: number): Tensor {
  const read: Tensor['read'] = (start, count) =>
    readNumbers(tensor, start, count).map((number) => number / divisor);
  return { ...tensor, read };
}

/** A numeric attribute. Of a list it takes the first, which is the weight's. */
function numberOf({ attributes }: Operation, name: string): number | undefined {
  const [first] = [attributeValue(attributes, name)].flat();
  return ['number', 'bigint', 'boolean'].includes(typeof first) ? Number(first) : undefined;
}
