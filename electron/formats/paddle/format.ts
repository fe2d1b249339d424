import type { Format } from '../format';
import { mayNameProgram, programsOfWeights } from './file-names';
import { recognise } from './recognise';

export const paddleFormat: Format = {
  label: 'Paddle',
  extensions: ['pdmodel'],
  furtherExtensions: ['json', 'pdiparams'],
  mayBeNamed: mayNameProgram,
  modelsOfWeights: programsOfWeights,
  matches: (input) => recognise(input) !== undefined,
  read: async (input) => (await import('./read')).readPaddle(input),
};
