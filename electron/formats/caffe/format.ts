import type { Format, ModelInput } from '../format';
import { mayNameNet, weightsFileOf } from './file-names';
import { recognise } from './recognise';

export const caffeFormat: Format = {
  label: 'Caffe',
  extensions: ['caffemodel'],
  furtherExtensions: ['prototxt'],
  mayBeNamed: mayNameNet,
  partsOf,
  matches: ({ file }) => recognise(file) !== undefined,
  read: async (input) => (await import('./read')).readCaffe(input),
};

/** A text takes in its weights. Those hold a net of their own, which is what opening them shows. */
function partsOf({ name, file, folder }: ModelInput): string[] {
  const weights = recognise(file) === 'text' ? weightsFileOf(name, folder) : undefined;
  return weights ? [name, weights.name] : [name];
}
