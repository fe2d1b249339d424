// Made-up weights, with which a model still runs.
import { randomLcg } from 'd3';
import type { ByteSource } from '../../../io/byte-source';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../../model/element-type';
import { lazily } from '../../../model/lazily';
import { float16Bits, roundTo } from '../../../model/tensor/small-floats';
import { elementCount } from '../../../model/tensor/tensor';

/** A prime, so that the rows of a matrix do not repeat in step with it. */
const PERIOD = 4093;

/**
 * Matrices get small numbers of either sign. Vectors get positive ones, since they may be variances
 * or scales. Booleans are false. It is the same for the same seed.
 */
export function noiseFor(type: ElementType, shape: readonly number[], seed: number): ByteSource {
  const size = packedSize(type, elementCount(shape));
  return repeating(size, () => patternOf(type, shape.length > 1, seed));
}

/** The pattern is made only once it is read. */
export function repeating(size: number, makePattern: () => Buffer): ByteSource {
  const pattern = lazily(makePattern);
  return {
    size,
    read(offset, length) {
      const start = offset % pattern().length;
      return Buffer.alloc(start + length, pattern()).subarray(start);
    },
  };
}

function patternOf(type: ElementType, isSigned: boolean, seed: number): Buffer {
  const { family } = ELEMENT_TYPES[type];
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
  if (type === 'float16')
    return Buffer.from(
      Uint16Array.from(numbers, (each) => float16Bits(roundTo(type, each))).buffer,
    );
  if (family === 'bool') return Buffer.alloc(PERIOD);
  // No 8-bit float with these bits alone is NaN or infinite.
  const mask = family === 'float' ? 0x37 : 0xff;
  return Buffer.from(Array.from(numbers, () => Math.floor(random() * 256) & mask));
}
