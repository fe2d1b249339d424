import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Recogniser } from '../format';
import { indexPreambleOf, partsOfSharded } from '../weights-only/shard-index';

export const safetensorsFormat: Recogniser = {
  label: 'safetensors',
  extensions: ['safetensors'],
  furtherExtensions: ['json'],
  mayBeNamed: isNamedAsIndex,
  partsOf: (input) => partsOfSharded(input, USUAL_INDEX),
  matches: ({ file }) => isTensorFile(file) || indexPreambleOf(file) !== undefined,
};

/** The header's length comes before it. */
export const LENGTH_BYTES = 8;
export const USUAL_INDEX = 'model.safetensors.index.json';

/** There is no magic number. A file that is cut off still counts, so that reading says so. */
export function isTensorFile(file: ByteSource): boolean {
  const start = prefixOf(file, LENGTH_BYTES + 64);
  if (!/^\{\s*["}]/.test(start.toString('latin1', LENGTH_BYTES))) return false;
  const length = start.readBigUInt64LE();
  // Text has no zeros where the upper half of the length is.
  return length >= 2 && length < 2 ** 32;
}

function isNamedAsIndex(name: string): boolean {
  return /\.safetensors\.index(\.\w+)?\.json$/i.test(name);
}
