import { InputError } from '../../io/input-error';
import type { Format } from '../format';

export const mindIrFormat: Format = {
  label: 'MindIR',
  extensions: ['mindir'],
  matches: () => false,
  read: () => Promise.reject(new InputError('MindIR files are not read yet')),
};
