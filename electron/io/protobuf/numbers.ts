import type Long from 'long';
import { checkRange, type ByteSource } from '../byte-source';
import { InputError } from '../input-error';
import { WireCursor } from './wire';

/** A number where that is exact, and a bigint beyond. */
export function exactInteger(value: Long): number | bigint {
  const approximate = value.toNumber();
  return Number.isSafeInteger(approximate) ? approximate : BigInt(value.toString());
}

/** A list of floats as the bytes that it would be if it were raw. */
export function packFloats(
  entries: readonly number[] | null | undefined,
  width: number,
): Uint8Array {
  return new Uint8Array((width === 8 ? Float64Array : Float32Array).from(entries ?? []).buffer);
}

/** The same for integers, each cut to `width` bytes. */
export function packIntegers(
  entries: Uint8Array | readonly (number | boolean | Long)[],
  width: number,
): Buffer {
  const bytes = Buffer.alloc(entries.length * width);
  entries.forEach((entry, i) => {
    const halves = typeof entry === 'object' ? entry : { low: Number(entry), high: 0 };
    writeLowBytes(bytes, i * width, width, halves);
  });
  return bytes;
}

/** Writes the low `width` bytes of an integer, little-endian. */
function writeLowBytes(
  target: Buffer,
  offset: number,
  width: number,
  { low, high }: Pick<Long, 'low' | 'high'>,
): void {
  for (let byte = 0; byte < width; byte++) {
    target[offset + byte] = (byte < 4 ? low : high) >>> (8 * (byte % 4));
  }
}

/**
 * Shows `count` packed varints as little-endian integers of `width` bytes each. Varints can only
 * be read in order, so a read that follows the last one is cheap and a jump back starts over.
 */
export function fixedWidthVarints(packed: ByteSource, count: number, width: number): ByteSource {
  const cursor = new WireCursor(packed);
  let nextIndex = 0;
  let nextOffset = 0;

  function next(): Pick<Long, 'low' | 'high'> {
    const reader = cursor.readerAt(nextOffset);
    const start = reader.pos;
    try {
      const value = reader.uint64();
      nextOffset += reader.pos - start;
      nextIndex++;
      return value;
    } catch {
      throw new InputError(`its data ends after ${nextIndex} of ${count} numbers`);
    }
  }

  return {
    size: count * width,
    read(offset, length) {
      checkRange(count * width, offset, length);
      const first = Math.floor(offset / width);
      const end = Math.ceil((offset + length) / width);
      if (first < nextIndex) nextIndex = nextOffset = 0;
      while (nextIndex < first) next();
      const bytes = Buffer.alloc((end - first) * width);
      for (let at = 0; at < bytes.length; at += width) writeLowBytes(bytes, at, width, next());
      return bytes.subarray(offset % width, (offset % width) + length);
    },
  };
}
