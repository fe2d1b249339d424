import type { Format } from '../format';
import { recognise } from './recognise';

export const onnxFormat: Format = {
  label: 'ONNX',
  extensions: ['onnx'],
  matches: ({ file }) => recognise(file) !== undefined,
  read: async (input) => (await import('./read')).readOnnx(input),
};
