import type { ByteSource } from '../../io/byte-source';
import { ELEMENT_TYPES, type ElementType } from '../element-type';
import { smallFloatDecoder } from './small-floats';
import type { Elements } from './tensor';

type NumberView = new (buffer: ArrayBuffer) => ArrayLike<number>;

/** How to see the bytes of each type of 16 bits or more. Small floats come out as bit patterns. */
const VIEWS: Partial<Record<ElementType, NumberView>> = {
  float64: Float64Array,
  complex128: Float64Array,
  float32: Float32Array,
  complex64: Float32Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  int32: Int32Array,
  int16: Int16Array,
  uint32: Uint32Array,
  uint16: Uint16Array,
};

/** Decodes `count` little-endian elements from `start`. Sub-byte ones fill bytes from the low bit. */
export function readPacked(
  source: ByteSource,
  type: ElementType,
  start: number,
  count: number,
): Elements {
  const { bits, family } = ELEMENT_TYPES[type];
  const firstByte = Math.floor((start * bits) / 8);
  const endByte = Math.ceil(((start + count) * bits) / 8);
  // A copy, because data lies at any alignment in a file and typed arrays need their own.
  const bytes = new Uint8Array(source.read(firstByte, endByte - firstByte));

  if (type === 'int64') return new BigInt64Array(bytes.buffer);
  if (type === 'uint64') return new BigUint64Array(bytes.buffer);
  const View = VIEWS[type];
  const numbers = View
    ? new Float64Array(new View(bytes.buffer))
    : unpackBits(bytes, (start * bits) % 8, bits, count, family === 'int');
  const decodeFloat = smallFloatDecoder(type);
  return decodeFloat ? numbers.map(decodeFloat) : numbers;
}

function unpackBits(
  bytes: Uint8Array,
  firstBit: number,
  bits: number,
  count: number,
  isSigned: boolean,
): Float64Array {
  const numbers = new Float64Array(count);
  const unused = 32 - bits;
  for (let i = 0, bit = firstBit; i < count; i++, bit += bits) {
    const byte = bit >>> 3;
    const atTop = ((bytes[byte] | ((bytes[byte + 1] ?? 0) << 8)) >>> (bit & 7)) << unused;
    numbers[i] = isSigned ? atTop >> unused : atTop >>> unused;
  }
  return numbers;
}
