import type { ByteSource } from '../../io/byte-source';
import { ELEMENT_TYPES, type ElementType } from '../element-type';
import { smallFloatTable } from './small-floats';

/** Decoded elements in row-major order. A complex element takes two places: real, imaginary. */
export type Elements = Float64Array | BigInt64Array | BigUint64Array | string[];

interface NumberView {
  new (buffer: ArrayBufferLike, offset: number, length: number): ArrayLike<number>;
}

/** How to see the bytes of each type of whole bytes. Small floats come out as bit patterns. */
const VIEWS: Partial<Record<ElementType, NumberView>> = {
  float64: Float64Array,
  complex128: Float64Array,
  float32: Float32Array,
  complex64: Float32Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  int32: Int32Array,
  int16: Int16Array,
  int8: Int8Array,
  uint32: Uint32Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
};

/** Decodes `count` little-endian elements from `start`. Sub-byte ones fill bytes from the low bit. */
export function readPacked(
  source: ByteSource,
  type: ElementType,
  start: number,
  count: number,
  room?: Float64Array,
): Elements {
  const { bits, family } = ELEMENT_TYPES[type];
  const firstByte = Math.floor((start * bits) / 8);
  const endByte = Math.ceil(((start + count) * bits) / 8);
  const bytes = aligned(source.read(firstByte, endByte - firstByte));

  if (type === 'int64') return new BigInt64Array(bytes.buffer, bytes.byteOffset, count).slice();
  if (type === 'uint64') return new BigUint64Array(bytes.buffer, bytes.byteOffset, count).slice();
  const length = family === 'complex' ? 2 * count : count;
  const numbers =
    room && room.length >= length ? room.subarray(0, length) : new Float64Array(length);
  const View = VIEWS[type];
  if (View) numbers.set(new View(bytes.buffer, bytes.byteOffset, length));
  else unpackBits(bytes, (start * bits) % 8, bits, family === 'int', numbers);

  const floats = smallFloatTable(type);
  if (floats) for (let i = 0; i < length; i++) numbers[i] = floats[numbers[i] | 0];
  return numbers;
}

/** Data lies at any offset in a buffer, and typed arrays need their own alignment. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}

function unpackBits(
  bytes: Uint8Array,
  firstBit: number,
  bits: number,
  isSigned: boolean,
  numbers: Float64Array,
): void {
  const unused = 32 - bits;
  for (let i = 0, bit = firstBit; i < numbers.length; i++, bit += bits) {
    const byte = bit >>> 3;
    const atTop = ((bytes[byte] | ((bytes[byte + 1] ?? 0) << 8)) >>> (bit & 7)) << unused;
    numbers[i] = isSigned ? atTop >> unused : atTop >>> unused;
  }
}

/** Shows big-endian elements as little-endian ones. It is only read in whole elements. */
export function byteSwapped(source: ByteSource, type: ElementType): ByteSource {
  const { bits, family } = ELEMENT_TYPES[type];
  const width = family === 'complex' ? bits / 2 : bits;
  if (width !== 16 && width !== 32 && width !== 64) return source;
  return {
    size: source.size,
    verify: source.verify,
    read: (offset, length) => Buffer.from(source.read(offset, length))[`swap${width}`](),
  };
}
