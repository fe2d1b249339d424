import { prefixOf } from '../../io/byte-source';
import type { Format } from '../format';

export const tfLiteFormat: Format = {
  label: 'TFLite',
  extensions: ['tflite'],
  furtherExtensions: ['lite'],
  matches: ({ file }) => prefixOf(file, 8).toString('latin1', 4) === 'TFL3',
  read: async (input) => (await import('./read')).readTfLite(input),
};
