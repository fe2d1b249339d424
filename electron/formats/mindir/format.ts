import type { Format, WeightsFile } from '../format';
import { cipherOf, isModelMessage, isModelText } from './recognise';

export const mindIrFormat: Format = {
  label: 'MindIR',
  extensions: ['mindir'],
  modelsOfWeights,
  matches: ({ file }) => isModelMessage(file) || isModelText(file) || cipherOf(file) !== undefined,
  read: async (input) => (await import('./read')).readMindIr(input),
};

/** A large model is split into `NAME_graph.mindir` and `NAME_variables/data_0`, `data_1`, … */
function modelsOfWeights({ name, folderName }: WeightsFile): string[] {
  const stem = /^(.*)_variables$/.exec(folderName)?.[1];
  return stem !== undefined && /^data_\d+$/.test(name) ? [`../${stem}_graph.mindir`] : [];
}
