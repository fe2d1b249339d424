import { InputError } from '../../io/input-error';
import type { Format } from '../format';

export const geIrFormat: Format = {
  label: 'GE IR',
  extensions: ['air', 'geir', 'om'],
  matches: () => false,
  read: () => Promise.reject(new InputError('GE IR files are not read yet')),
};
