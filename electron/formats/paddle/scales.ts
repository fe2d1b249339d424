// Paddle stores the largest magnitude of a weight as its scale, with the operation that undoes it.
import type { AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';
import { readNumbers } from '../../model/tensor/derived';
import { scalarTensor } from '../../model/tensor/quantized';
import type { Tensor } from '../../model/tensor/tensor';
import type { Adapter } from '../../semantics/mapping';
import { Node } from '../../semantics/node';
import { slotOf } from './adapters';

const BY_TENSOR = 'fake_dequantize_max_abs';
const BY_CHANNEL = 'fake_channel_wise_dequantize_max_abs';

const largestCode = (bits = 8): number => 2 ** (bits - 1) - 1;

/** The step between two codes, for an operation that reads the codes themselves. */
function scale(node: Node): AttributeValue | undefined {
  const magnitudes = node.stored(slotOf(node, 'Scale', 'Scales', 'scale'));
  if (!magnitudes || node.operation.inputs.length < 2 || node.flag('only_observer'))
    return undefined;
  // Of a list, the first is the weight's.
  const bits = node.ints(slotOf(node, 'bit_length', 'quant_bits'))?.[0];
  const range = node.number(slotOf(node, 'max_range', 'qmax'), largestCode(bits));
  const read: Tensor['read'] = (start, count) =>
    readNumbers(magnitudes, start, count).map((magnitude) => magnitude / range);
  return range ? { kind: 'tensor', tensor: { ...magnitudes, read } } : undefined;
}

/** A frozen layer applies the codes, and the next operation scales for both weight and input. */
function dequantizerAfter({ site: { model }, operation }: Node): Node | undefined {
  const next = model.values[operation.outputs[0]]?.users
    .map((id) => model.operations[id])
    .find(({ operator }) => operator.name === BY_TENSOR || operator.name === BY_CHANNEL);
  return next && Node.of(model, next);
}

function scaleAfterwards(layer: Node): AttributeValue | undefined {
  const next = dequantizerAfter(layer);
  if (next?.operation.operator.name !== BY_TENSOR) return next && scale(next);

  // The range is the product of both largest codes, over the weight's scale.
  const { model } = layer.site;
  const quantizer = model.operations[layer.value(0)?.producer ?? -1] as Operation | undefined;
  const inputBits = quantizer && Node.of(model, quantizer).int('bit_length', 0);
  const range = next.number('max_range', 0);
  if (!inputBits || !range) return undefined;
  return { kind: 'tensor', tensor: scalarTensor(largestCode(inputBits) / range) };
}

export const SCALES: Record<string, Adapter> = {
  scale,
  scaleAfterwards,
  axisAfterwards: (layer) => dequantizerAfter(layer)?.attribute('quant_axis'),
};
