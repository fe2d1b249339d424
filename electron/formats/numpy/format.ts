import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Recogniser } from '../format';

export const MAGIC = '\x93NUMPY';

export const numpyFormat: Recogniser = {
  label: 'NumPy',
  extensions: [],
  sharedExtensions: ['npy', 'npz'],
  matches: ({ file }) => isNpy(file),
  matchesArchive: ({ paths }) => areArrays(paths),
};

export function areArrays(names: readonly string[]): boolean {
  return names.length > 0 && names.every((name) => name.endsWith('.npy'));
}

export function isNpy(file: ByteSource): boolean {
  return prefixOf(file, MAGIC.length).toString('latin1') === MAGIC;
}
