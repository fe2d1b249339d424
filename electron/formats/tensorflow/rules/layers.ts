// Layers with more results than their shared operator, and the gradients of layers.
import { multiply, product } from '../../../model/sizes/arithmetic';
import type { Fact, TensorFact } from '../../../semantics/facts';
import { opaque } from '../../../semantics/macs';
import type { Formulas, Rules } from '../../../semantics/mapping';
import type { Formula, Node } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { channelAxisOf } from '../adapters';
import { SCALAR, like, shaped, sizedBy } from './tensors';

/** Four statistics follow the result. The last one holds something only for training on a GPU. */
function batchNorm(node: Node): Fact[] {
  const statistics = Array<Fact>(4).fill(shaped(node.shape(1)));
  return [...sharedResults(node), ...statistics, node.flag('is_training') ? undefined : SCALAR];
}

/** The range of the result's codes follows it. */
const withRange = (node: Node): Fact[] => [sharedResults(node)[0], SCALAR, SCALAR];

function quantize(node: Node): Fact[] {
  const range = shaped(node.int('axis', -1) === -1 ? [] : node.shape(1));
  return [sharedResults(node)[0], range, range];
}

function cudnnRnn(node: Node): TensorFact[] {
  const directions = node.text('direction') === 'bidirectional' ? 2 : 1;
  const state = node.ranked(1, 3);
  const cell = node.text('rnn_mode') === 'lstm' ? node.shape(2) : undefined;
  return [node.ranked(0, 3).with(2, multiply(state[2], directions)), state, cell].map(shaped);
}

function sparseProduct(node: Node): TensorFact {
  const rows = node.sizes(2)?.at(Number(node.flag('adjoint_a'))) ?? null;
  return shaped([rows, node.ranked(3, 2)[Number(!node.flag('adjoint_b'))]]);
}

const crossEntropy = (node: Node): TensorFact[] => {
  const logits = node.ranked(0, 2);
  return [shaped([logits[0]]), shaped(logits)];
};

export const LAYERS: Rules = {
  'FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3': batchNorm,
  'QuantizedConv2D QuantizedMatMul QuantizedAdd QuantizedBiasAdd QuantizedMul': withRange,
  'QuantizedAvgPool QuantizedMaxPool QuantizedRelu QuantizedRelu6 QuantizedResizeBilinear':
    withRange,
  'QuantizedReshape QuantizedConcat Requantize QuantizeDownAndShrinkRange': withRange,
  QuantizeV2: quantize,
  'CudnnRNN CudnnRNNV2 CudnnRNNV3': cudnnRnn,
  SparseTensorDenseMatMul: sparseProduct,

  'SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits': crossEntropy,
  'Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter': sizedBy(1),
  'DepthwiseConv2dNativeBackpropInput AvgPoolGrad StridedSliceGrad': sizedBy(0),
  'EluGrad LeakyReluGrad ReluGrad Relu6Grad SeluGrad SoftplusGrad': like(1),
  'MaxPoolGrad RsqrtGrad SigmoidGrad SqrtGrad TanhGrad': like(0),
  'FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3': (node) =>
    [1, 2, 2].map((input) => shaped(node.shape(input))),
  BiasAddGrad: (node) => shaped([node.shape(0)?.at(channelAxisOf(node)) ?? null]),
  BroadcastGradientArgs: () => [shaped([null]), shaped([null])],
  'ApplyAdagrad ApplyAdam ApplyFtrl ApplyGradientDescent ApplyMomentum ApplyRMSProp': like(0),
};

/** A gradient takes as much as its convolution: `axes` of the filter for each element of input 2. */
function gradient(filterOf: (node: Node) => readonly number[], axes: number): Formula {
  return (node) => multiply(node.count(2), product(filterOf(node).slice(0, axes)));
}

export const FORMULAS: Formulas = {
  'Conv2DBackpropFilter Conv3DBackpropFilterV2': gradient((node) => node.resultShape(), -1),
  DepthwiseConv2dNativeBackpropFilter: gradient((node) => node.resultShape(), 2),
  DepthwiseConv2dNativeBackpropInput: gradient((node) => node.fixedShape(1), 2),
  XlaCallModule: opaque,
};
