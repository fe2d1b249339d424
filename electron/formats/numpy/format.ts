import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Recogniser } from '../format';

export const MAGIC = '\x93NUMPY';

export const numpyFormat: Recogniser = {
  label: 'NumPy',
  extensions: [],
  sharedExtensions: ['npy', 'npz'],
  matches: ({ file }) => isNpy(file),
  matchesArchive: ({ paths }) => paths.length > 0 && paths.every((path) => path.endsWith('.npy')),
};

export function isNpy(file: ByteSource): boolean {
  return prefixOf(file, MAGIC.length).toString('latin1') === MAGIC;
}
