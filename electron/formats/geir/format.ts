import type { Format } from '../format';
import { recognise } from './recognise';
import { placeInSeries } from './series';

export const geIrFormat: Format = {
  label: 'GE IR',
  extensions: ['air', 'geir', 'om'],
  mayBeNamed: (fileName) => placeInSeries(fileName) !== undefined,
  placeInSeries,
  matches: ({ file }) => recognise(file) !== undefined,
  read: async (input) => (await import('./read')).readGeIr(input),
};
