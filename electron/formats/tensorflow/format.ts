import type { Format, WeightsFile } from '../format';
import { isTable, recognise } from './recognise';

const SAVED_MODEL_FILES = ['saved_model.pb', 'saved_model.pbtxt'];

export const tensorFlowFormat: Format = {
  label: 'TensorFlow',
  extensions: ['graphdef'],
  furtherExtensions: ['pb', 'pbtxt', 'meta'],
  packaging: {
    extensions: ['savedmodel'],
    markers: SAVED_MODEL_FILES,
    modelFileIn: (folder) =>
      SAVED_MODEL_FILES.find((name) => folder.has(name) && recognise(folder.open(name))),
  },
  mayBeNamed: (fileName) => /\.(pb|pbtxt|meta)$/i.test(fileName),
  modelsOfWeights,
  matches: ({ file }) => recognise(file) !== undefined,
  read: async (input) => (await import('./read')).readTensorFlow(input),
};

/** A checkpoint is `PREFIX.index` and its shards. TensorFlow 1 puts its graph in `PREFIX.meta`. */
function modelsOfWeights({ name, file }: WeightsFile): string[] {
  const prefix = (/^(.+)\.data-\d{5}-of-\d{5}$/.exec(name) ??
    (isTable(file) ? /^(.+)\.index$/.exec(name) : null))?.[1];
  if (prefix === undefined) return [];
  return prefix === 'variables'
    ? SAVED_MODEL_FILES.map((each) => `../${each}`)
    : [`${prefix}.meta`];
}
