// The adapters of `lstm`, `gru` and `rnn_*`, which take the parameters of all layers as one list.
import { known } from '../../semantics/errors';
import type { Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';

function parametersOfRank(node: Node, rank: number): number[] {
  return node
    .find('params')
    .filter((argument) => typeof argument === 'number')
    .filter((position) => known(node.shape(position)).length === rank);
}

/** The second matrix meets the state, which a projection makes smaller than the cell. */
function recurrentWeight(node: Node): readonly number[] {
  return node.fixedShape(known(parametersOfRank(node, 2).at(1)));
}

function stepLayout(node: Node): string {
  if (node.shape('input')?.length === 2) return 'TC';
  return node.flag('batch_first') ? 'NTC' : 'TNC';
}

function recurrentResults(node: Node): string {
  const layout = stepLayout(node);
  const state = layout.includes('N') ? 'SNH' : 'SH';
  const [gates, hidden] = recurrentWeight(node);
  return [layout.replace('C', 'W'), state, ...(gates === 4 * hidden ? [state] : [])].join(' ');
}

export const RECURRENT_ADAPTERS: Record<string, Adapter> = {
  recurrentWeights: (node) => ({ arguments: parametersOfRank(node, 2) }),
  recurrentBiases: (node) => ({ arguments: parametersOfRank(node, 1) }),
  stepLayout,
  recurrentResults,
  hiddenSize: (node) => recurrentWeight(node)[1],
  directions: (node) => (node.flag('bidirectional') ? 2 : 1),
};
