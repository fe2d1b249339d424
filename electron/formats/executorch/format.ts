import { prefixOf } from '../../io/byte-source';
import type { Recogniser } from '../format';

export const execuTorchFormat: Recogniser = {
  label: 'ExecuTorch',
  extensions: ['pte'],
  matches: ({ file }) => /^ET\d\d$/.test(prefixOf(file, 8).toString('latin1', 4)),
};
