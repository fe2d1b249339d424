import { prefixOf, type ByteSource } from '../byte-source';

export const SIGNATURE = '\x89HDF\r\n\x1a\n';

export function isHdf5(source: ByteSource): boolean {
  return prefixOf(source, SIGNATURE.length).toString('latin1') === SIGNATURE;
}
