import { prefixOf, type ByteSource } from '../../io/byte-source';

/** The header's length comes before it. */
export const LENGTH_BYTES = 8;
/** An index has only a few figures before its map. */
const INDEX_PREAMBLE = 16_384;

/** There is no magic number. A file that is cut off still counts, so that reading says so. */
export function isTensorFile(file: ByteSource): boolean {
  const start = prefixOf(file, LENGTH_BYTES + 64);
  if (!/^\{\s*["}]/.test(start.toString('latin1', LENGTH_BYTES))) return false;
  const length = start.readBigUInt64LE();
  // Text has no zeros where the upper half of the length is.
  return length >= 2 && length < 2 ** 32;
}

export function isIndex(file: ByteSource): boolean {
  const startsWith = (pattern: RegExp, length: number): boolean =>
    pattern.test(prefixOf(file, length).toString());
  return startsWith(/^\s*\{/, 64) && startsWith(/"weight_map"\s*:\s*\{/, INDEX_PREAMBLE);
}
