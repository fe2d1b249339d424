// Made-up weights, with which a model still runs.
import { randomLcg } from 'd3';
import type { ByteSource } from '../../../io/byte-source';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../../model/element-type';
import { elementCount } from '../../../model/tensor/tensor';

/** A prime, so that the rows of a matrix do not repeat in step with it. */
const PERIOD = 4093;

/**
 * Matrices get small numbers of either sign. Vectors get positive ones, since they may be variances
 * or scales. Wide integers get zeros, since they may be indices. It is the same for the same seed.
 */
export function noiseFor(type: ElementType, shape: readonly number[], seed: number): ByteSource {
  const size = packedSize(type, elementCount(shape));
  let pattern: Buffer | undefined;
  return {
    size,
    read(offset, length) {
      pattern ??= patternOf(type, shape.length > 1, seed);
      const start = offset % pattern.length;
      return Buffer.alloc(start + length, pattern).subarray(start);
    },
  };
}

function patternOf(type: ElementType, isSigned: boolean, seed: number): Buffer {
  const { family, bits } = ELEMENT_TYPES[type];
  const random = randomLcg(seed / PERIOD);
  const numbers = Float32Array.from({ length: PERIOD }, () =>
    isSigned ? (random() < 0.5 ? -1 : 1) * (0.01 + 0.09 * random()) : 0.5 + random() / 2,
  );
  const words = new Uint32Array(numbers.buffer);
  if (type === 'float32' || type === 'complex64') return Buffer.from(numbers.buffer);
  if (type === 'float64' || type === 'complex128')
    return Buffer.from(Float64Array.from(numbers).buffer);
  if (type === 'bfloat16')
    return Buffer.from(Uint16Array.from(words, (word) => word >>> 16).buffer);
  if (type === 'float16') return Buffer.from(Uint16Array.from(words, toHalf).buffer);
  if (bits > 8 || family === 'bool') return Buffer.alloc(PERIOD);
  // No 8-bit float with these bits alone is NaN or infinite.
  const mask = family === 'float' ? 0x37 : 0xff;
  return Buffer.from(Array.from(numbers, () => Math.floor(random() * 256) & mask));
}

/** For a float32 within the normal range of a float16. */
function toHalf(word: number): number {
  const exponent = ((word >>> 23) & 0xff) - 127 + 15;
  return ((word >>> 16) & 0x8000) | (exponent << 10) | ((word >>> 13) & 0x3ff);
}
