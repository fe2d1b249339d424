import { storedBytesOf } from '../../formats/paddle/weights';
import { lazySource, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { packedSize, type ElementType } from '../../model/element-type';
import { elementCount, type Tensor } from '../../model/tensor/tensor';

type Items = readonly (number | bigint | string)[];

const PACKERS: Partial<Record<ElementType, (items: Items) => ArrayBufferView>> = {
  float64: (items) => Float64Array.from(items, Number),
  float32: (items) => Float32Array.from(items, Number),
  int64: (items) => BigInt64Array.from(items, BigInt),
  int32: (items) => Int32Array.from(items, Number),
  int16: (items) => Int16Array.from(items, Number),
  int8: (items) => Int8Array.from(items, Number),
  uint8: (items) => Uint8Array.from(items, Number),
  bool: (items) => Uint8Array.from(items, Number),
};

/** Whether a constant can have this type. Others are cast from one that can. */
export function canStore(type: ElementType): boolean {
  return type in PACKERS;
}

/** A tensor's data as ONNX stores it, which for weights is as Paddle does. */
export function bytesOf(tensor: Tensor): ByteSource {
  const { name, elementType, shape, fault } = tensor;
  if (fault) throw new InputError(`the weight “${name}” cannot be read: ${fault}`);
  const stored = storedBytesOf(tensor);
  if (stored) return stored;
  const pack = elementType && PACKERS[elementType];
  if (!pack) throw new InputError(`the constant “${name}” has a type that cannot be written`);
  const count = elementCount(shape);
  const make = (): Uint8Array => new Uint8Array(pack([...tensor.read(0, count)]).buffer);
  return lazySource(packedSize(elementType, count), make);
}
