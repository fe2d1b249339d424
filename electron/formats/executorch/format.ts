import { prefixOf } from '../../io/byte-source';
import type { Format } from '../format';

export const execuTorchFormat: Format = {
  label: 'ExecuTorch',
  extensions: ['pte'],
  matches: ({ file }) => /^ET\d\d$/.test(prefixOf(file, 8).toString('latin1', 4)),
  read: async (input) => (await import('./read')).readExecuTorch(input),
};
