import { tensor } from '../facts';
import type { Rule, Rules } from '../node';

/** An optimizer takes rate and step, then weights, gradients, and so many lists of state. */
function optimizer(stateLists: number): Rule {
  return (node) => {
    const lists = node.tensors().slice(2);
    const count = lists.length / (2 + stateLists);
    return lists
      .toSpliced(count, count)
      .map(({ elementType, shape }) => tensor(elementType, shape));
  };
}

export const TRAINING: Rules = {
  'Adagrad Momentum': optimizer(1),
  Adam: optimizer(2),
  Gradient: (node) => node.tensors().map(({ elementType, shape }) => tensor(elementType, shape)),
};
