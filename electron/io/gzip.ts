import { gunzipSync } from 'node:zlib';
import { bufferSource, prefixOf, type ByteSource } from './byte-source';
import { InputError } from './input-error';
import { LIMITS, LimitError, checkLimit } from './limits';

const SIGNATURE = Buffer.of(0x1f, 0x8b, 0x08);
const MIN_CHUNK_BYTES = 1 << 16;

/** No deflated stream grows by more than this factor. */
export const MAX_EXPANSION = 1032;

export function isGzip(source: ByteSource): boolean {
  return prefixOf(source, SIGNATURE.length).equals(SIGNATURE);
}

/** A gzip stream cannot be read by offset, so all of it is unpacked into memory. */
export function gunzip(source: ByteSource): ByteSource {
  checkLimit('unpackedBytes', source.size);
  const packed = source.read(0, source.size);
  const maxOutputLength = LIMITS.unpackedBytes.max;
  try {
    return bufferSource(gunzipSync(packed, { maxOutputLength, chunkSize: chunkSizeFor(packed) }));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new LimitError('unpackedBytes');
    if (!code?.startsWith('Z_')) throw error;
    throw new InputError(
      code === 'Z_BUF_ERROR'
        ? 'the gzip file ends early; the download may not have finished'
        : 'the gzip file is damaged; download or copy it again',
    );
  }
}

/**
 * With all of the result in one chunk, zlib need not copy it. The last four bytes state its size,
 * but only as a hint: in a file that is cut off they are any number.
 */
function chunkSizeFor(packed: Buffer): number {
  const stated = packed.length < 4 ? 0 : packed.readUInt32LE(packed.length - 4);
  const isPossible = stated <= Math.min(packed.length * MAX_EXPANSION, LIMITS.unpackedBytes.max);
  return Math.max(isPossible ? stated + 1 : 0, MIN_CHUNK_BYTES);
}
