import { tensor, type TensorFact } from '../../../semantics/facts';
import { inputsFrom, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';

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

/** The gradients that ONNX Runtime's training graphs hold, in its own domain. */
export const GRADIENTS: Rules = {
  'LayerNormalizationGrad InvertibleLayerNormalizationGrad': (node) => [1, 2, 2].map(like(node)),
  SimplifiedLayerNormalizationGrad: (node) => [1, 2].map(like(node)),
  'SoftmaxCrossEntropyLossGrad SoftmaxCrossEntropyLossInternalGrad': (node) => like(node)(1),
};
