import { agreed } from '../axes';
import { showShape } from '../errors';
import { tensor, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

/** All steps' outputs, the last hidden state, and an LSTM's last cell state. */
function recurrent(node: Node, featureAxis = 2): TensorFact[] {
  const isBatchFirst = node.flag('layout');
  const input = node.ranked(0, 3);
  const [steps, batch] = isBatchFirst ? [input[1], input[0]] : input;
  const weight = node.ranked(1, 3);
  const subject = (): string =>
    `the features of ${showShape(input)} do not fit the weight ${showShape(weight)}`;
  agreed(input[2], weight[featureAxis], subject);

  const directions = node.text('direction', 'forward') === 'bidirectional' ? 2 : 1;
  const hidden = node.int('hidden_size', 0) || node.ranked(2, 3)[featureAxis];
  const all = isBatchFirst ? [batch, steps, directions] : [steps, directions, batch];
  const last = isBatchFirst ? [batch, directions] : [directions, batch];
  return [all, last, last].map((sizes) => tensor(node.type(0), [...sizes, hidden]));
}

export const STANDARD: Rules = { 'GRU LSTM RNN': recurrent };

export const RUNTIME: Rules = {
  // This operator's weights are transposed.
  DynamicQuantizeLSTM: (node) => recurrent(node, 1),
};
