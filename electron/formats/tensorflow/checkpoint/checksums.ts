// A checkpoint keeps a masked CRC-32C of each tensor, and of each block of its index.
import crc32c from 'crc-32/crc32c.js';
import type { Job } from '../../../contract/job';
import { sliceSource, type ByteSource } from '../../../io/byte-source';
import { checksumOf } from '../../../io/checksum';
import { stringBounds } from '../tensors';

/** The bytes between the lengths of a tensor's strings and their text: a checksum of the lengths. */
export const LENGTHS_CHECKSUM = 4;

export function blockChecksum(bytes: Uint8Array): number {
  return masked(crc32c.buf(bytes));
}

export function* numbersChecksum(data: ByteSource): Job<number> {
  return masked(yield* checksumOf(data, crc32c.buf));
}

/** The lengths are stored as varints, but summed as 32-bit numbers. */
export function* stringsChecksum(data: ByteSource, count: number): Job<number> {
  const bounds = stringBounds(data, count, LENGTHS_CHECKSUM);
  const lengths = Uint32Array.from({ length: count }, (_, i) => bounds[i + 1] - bounds[i]);
  const start = bounds[0] - LENGTHS_CHECKSUM;
  const rest = sliceSource(data, start, data.size - start);
  return masked(yield* checksumOf(rest, crc32c.buf, crc32c.buf(new Uint8Array(lengths.buffer))));
}

/** Rotated and offset, so that data may hold checksums of its own. */
function masked(crc: number): number {
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
