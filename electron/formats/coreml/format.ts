import type { Format } from '../format';
import { packaging } from './packaging';
import { isModelMessage, isProgramText } from './recognise';

export const coreMlFormat: Format = {
  label: 'Core ML',
  extensions: ['mlmodel'],
  packaging,
  matches: ({ file }) => isModelMessage(file) || isProgramText(file),
  read: async (input) => (await import('./read')).readCoreMl(input),
};
