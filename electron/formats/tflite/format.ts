import { prefixOf } from '../../io/byte-source';
import type { Recogniser } from '../format';

export const tfLiteFormat: Recogniser = {
  label: 'TFLite',
  extensions: ['tflite'],
  furtherExtensions: ['lite'],
  matches: ({ file }) => prefixOf(file, 8).toString('latin1', 4) === 'TFL3',
};
