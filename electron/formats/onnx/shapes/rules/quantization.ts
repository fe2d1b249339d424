// Quantized convolutions and matrix products are with their float counterparts.
import { broadcast, likeInput } from '../axes';
import { tensor } from '../facts';
import type { Rule, Rules } from '../node';

const quantize: Rule = (node) =>
  tensor(node.has(2) ? node.type(2) : node.codedType('output_dtype', 'uint8'), node.shape(0));

const dequantize: Rule = (node) =>
  tensor(node.codedType('output_dtype', node.type(1)), node.shape(0));

export const STANDARD: Rules = {
  DequantizeLinear: dequantize,
  DynamicQuantizeLinear: (node) => [
    tensor('uint8', node.shape(0)),
    tensor('float32', []),
    tensor('uint8', []),
  ],
  QuantizeLinear: quantize,
};

export const RUNTIME: Rules = {
  DequantizeLinear: dequantize,
  MulInteger: (node) => tensor('int32', broadcast(node.shape(0), node.shape(2))),
  'QLinearAdd QLinearMul': (node) => tensor(node.type(0), broadcast(node.shape(0), node.shape(3))),
  'QLinearLeakyRelu QLinearSigmoid QLinearSoftmax': likeInput,
  QLinearWhere: (node) =>
    tensor(node.type(1), broadcast(broadcast(node.shape(0), node.shape(1)), node.shape(4))),
  QuantizeLinear: quantize,
};
