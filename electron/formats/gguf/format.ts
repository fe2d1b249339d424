import { prefixOf } from '../../io/byte-source';
import type { Format } from '../format';
import { shardsNamedLike } from '../weights-only/shard-names';

export const ggufFormat: Format = {
  label: 'GGUF',
  extensions: ['gguf'],
  partsOf: ({ name, folder }) => shardsNamedLike(name, (each) => folder.has(each)),
  matches: ({ file }) => prefixOf(file, 4).toString('latin1') === 'GGUF',
  read: async (input) => (await import('./read')).readGguf(input),
};
