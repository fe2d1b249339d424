import type { Format } from '../format';
import { isIndex, isTensorFile } from './recognise';
import { isNamedAsIndex, shardingOf } from './sharding';

export const safetensorsFormat: Format = {
  label: 'safetensors',
  extensions: ['safetensors'],
  furtherExtensions: ['json'],
  mayBeNamed: isNamedAsIndex,
  partsOf(input) {
    const { index, shards } = shardingOf(input);
    return index ? [index.name, ...shards] : shards;
  },
  matches: ({ file }) => isTensorFile(file) || isIndex(file),
  read: async (input) => (await import('./read')).readSafetensors(input),
};
