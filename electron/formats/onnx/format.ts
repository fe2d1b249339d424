import type { Format } from '../format';
import { recognise } from './recognise';
import { isOnnxSyntax } from './recognise-text';

export const onnxFormat: Format = {
  label: 'ONNX',
  extensions: ['onnx', 'onnxtxt', 'onnxtext', 'onnxjson'],
  matches: ({ file }) => recognise(file) !== undefined || isOnnxSyntax(file),
  read: async (input) => (await import('./read')).readOnnx(input),
};
