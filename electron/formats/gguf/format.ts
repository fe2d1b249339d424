import { prefixOf } from '../../io/byte-source';
import type { Recogniser } from '../format';
import { shardsNamedLike } from '../weights-only/shard-names';

export const ggufFormat: Recogniser = {
  label: 'GGUF',
  extensions: ['gguf'],
  partsOf: shardsNamedLike,
  matches: ({ file }) => prefixOf(file, 4).toString('latin1') === 'GGUF',
};
