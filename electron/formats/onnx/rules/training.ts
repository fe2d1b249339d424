import { tensor, type TensorFact } from '../../../semantics/facts';
import { inputsFrom, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { STANDARD } from './tensors';

/** The types and shapes of some inputs, or of all. */
function likeInputs(node: Node, inputs = inputsFrom(node, 0)): TensorFact[] {
  return inputs.map((input) => tensor(node.type(input), node.shape(input)));
}

/** An optimizer takes rate and step, then weights, gradients, and so many lists of state. */
function optimizer(stateLists: number): Rule {
  return (node) => {
    const lists = likeInputs(node).slice(2);
    const count = lists.length / (2 + stateLists);
    return lists.toSpliced(count, count);
  };
}

export const TRAINING: Rules = {
  'Adagrad Momentum': optimizer(1),
  Adam: optimizer(2),
  Gradient: (node) => likeInputs(node),
};

/** The loss and the gradients that ONNX Runtime's training graphs hold, in its own domain. */
export const GRADIENTS: Rules = {
  SoftmaxCrossEntropyLossInternal: STANDARD.SoftmaxCrossEntropyLoss,
  'LayerNormalizationGrad InvertibleLayerNormalizationGrad': (node) => likeInputs(node, [1, 2, 2]),
  SliceGrad: (node) => tensor(node.type(0), node.sizes(1)),
  'GatherGrad GatherNDGrad': (node) => tensor(node.type(2), node.sizes(0)),
  // It hands the model's results out, and takes their gradients in.
  YieldOp: (node) =>
    likeInputs(node).filter(
      (_, input) => !node.ints('non_differentiable_outputs')?.includes(input),
    ),
  SimplifiedLayerNormalizationGrad: (node) => likeInputs(node, [1, 2]),
  'SoftmaxCrossEntropyLossGrad SoftmaxCrossEntropyLossInternalGrad': (node) =>
    likeInputs(node, [1]),
};
