import { tensor, type TensorFact } from '../../../semantics/facts';
import { inputsFrom, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { STANDARD } from './tensors';

const allInputs = (node: Node): TensorFact[] =>
  inputsFrom(node, 0).map((input) => node.tensor(input));

const like =
  (node: Node) =>
  (input: number): TensorFact =>
    tensor(node.type(input), node.shape(input));

/** An optimizer takes rate and step, then weights, gradients, and so many lists of state. */
function optimizer(stateLists: number): Rule {
  return (node) => {
    const lists = allInputs(node).slice(2);
    const count = lists.length / (2 + stateLists);
    return lists
      .toSpliced(count, count)
      .map(({ elementType, shape }) => tensor(elementType, shape));
  };
}

export const TRAINING: Rules = {
  'Adagrad Momentum': optimizer(1),
  Adam: optimizer(2),
  Gradient: (node) => allInputs(node).map(({ elementType, shape }) => tensor(elementType, shape)),
};

/** The loss and the gradients that ONNX Runtime's training graphs hold, in its own domain. */
export const GRADIENTS: Rules = {
  SoftmaxCrossEntropyLossInternal: STANDARD.SoftmaxCrossEntropyLoss,
  'LayerNormalizationGrad InvertibleLayerNormalizationGrad': (node) => [1, 2, 2].map(like(node)),
  SliceGrad: (node) => tensor(node.type(0), node.sizes(1)),
  'GatherGrad GatherNDGrad': (node) => tensor(node.type(2), node.sizes(0)),
  // It hands the model's results out, and takes their gradients in.
  YieldOp: (node) =>
    allInputs(node)
      .filter((_, input) => !node.ints('non_differentiable_outputs')?.includes(input))
      .map(({ elementType, shape }) => tensor(elementType, shape)),
  SimplifiedLayerNormalizationGrad: (node) => [1, 2].map(like(node)),
  'SoftmaxCrossEntropyLossGrad SoftmaxCrossEntropyLossInternalGrad': (node) => like(node)(1),
};
