// Numbers as the little-endian bytes of an element type, as both ONNX and NumPy store them.
import type { ElementType } from '../model/element-type';
import { float16Bits } from '../model/tensor/small-floats';
import type { Elements } from '../model/tensor/tensor';

type Packer = (numbers: Float64Array) => ArrayBufferView;

const PACKERS: Partial<Record<ElementType, Packer>> = {
  float64: (numbers) => numbers,
  float32: (numbers) => new Float32Array(numbers),
  float16: (numbers) => Uint16Array.from(numbers, float16Bits),
  bfloat16: (numbers) =>
    Uint16Array.from(new Uint32Array(new Float32Array(numbers).buffer), (word) => word >>> 16),
  int64: (numbers) => BigInt64Array.from(numbers, BigInt),
  int32: (numbers) => new Int32Array(numbers),
  int16: (numbers) => new Int16Array(numbers),
  int8: (numbers) => new Int8Array(numbers),
  uint64: (numbers) => BigUint64Array.from(numbers, BigInt),
  uint32: (numbers) => new Uint32Array(numbers),
  uint16: (numbers) => new Uint16Array(numbers),
  uint8: (numbers) => new Uint8Array(numbers),
  bool: (numbers) => new Uint8Array(numbers),
};

/** The type of a complex number's two parts. Any other type is its own. */
export function realTypeOf(type: ElementType): ElementType {
  return type === 'complex64' ? 'float32' : type === 'complex128' ? 'float64' : type;
}

/** Whether it is a real type that fills whole bytes, and no float of 8 bits or less. */
export function canPack(type: ElementType): boolean {
  return type in PACKERS;
}

/** Integers of 64 bits are read as the bytes that they are stored as. */
export function pack(type: ElementType, elements: Elements): Buffer {
  const view = elements instanceof Float64Array ? PACKERS[type]?.(elements) : elements;
  if (!ArrayBuffer.isView(view)) throw new Error(`${type} cannot be packed`);
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}
