import { InputError } from '../../io/input-error';
import type { Format } from '../format';

export const paddleFormat: Format = {
  label: 'Paddle',
  extensions: ['pdmodel'],
  matches: () => false,
  read: () => Promise.reject(new InputError('Paddle files are not read yet')),
};
