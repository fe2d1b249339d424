// Hashes of what an operation is made of, by which like ones are found.
import { unlessRefused } from '../io/input-error';
import type { AttributeValue } from './attribute';
import type { Operation, Value } from './model';
import { elementCount, type Tensor } from './tensor/tensor';
import { isKnownSize, type ValueType } from './value-type';

/** A constant up to this size is a setting, such as an axis or a stride, and its values count. */
const MAX_OPERAND_ELEMENTS = 8;
const QUANTIZED = new Set(['int8', 'uint8', 'int4', 'uint4', 'int2', 'uint2']);

/** Stirs an integer into a hash. That has 30 bits, so that V8 keeps it as a small integer. */
export function mix(hash: number, value: number): number {
  const stirred = Math.imul(hash ^ value, 0x9e3779b1);
  return ((stirred ^ (stirred >>> 15)) + 0x7f4a7c15) & 0x3fffffff;
}

export function mixText(hash: number, text: string): number {
  let mixed = mix(hash, text.length);
  for (let i = 0; i < text.length; i++) mixed = mix(mixed, text.charCodeAt(i));
  return mixed;
}

/** A few floats are a setting only if they are a single number: a short list is a small bias. */
export function isConstantOperand({ layout, origin }: Value): boolean {
  if (!layout || layout.error || layout.shape.length > 1) return false;
  const { elementType = '', shape } = layout;
  if (!elementType.includes('float'))
    return !QUANTIZED.has(elementType) && elementCount(shape) <= MAX_OPERAND_ELEMENTS;
  return shape.length === 0 || (origin !== 'weight' && shape[0] === 1);
}

/** The order of attributes does not count. */
export function hashAttributes({ attributes }: Pick<Operation, 'attributes'>): number {
  let hash = 0;
  for (const { name, value } of attributes)
    hash = (hash + mixAttribute(mixText(0, name), value)) | 0;
  return hash;
}

function mixAttribute(hash: number, value: AttributeValue): number {
  if (typeof value !== 'object') return mixScalar(hash, value);
  if (Array.isArray(value)) return value.reduce<number>(mixAttribute, mix(hash, value.length));
  switch (value.kind) {
    case 'bytes':
      return value.bytes.reduce(mix, hash);
    case 'tensor': {
      const { tensor } = value;
      const shaped = tensor.shape.reduce(mix, mixText(hash, tensor.elementType ?? ''));
      return elementCount(tensor.shape) <= MAX_OPERAND_ELEMENTS
        ? mixElements(shaped, tensor)
        : shaped;
    }
    case 'type':
      return mixType(hash, value.type);
    case 'reference':
      return mixText(hash, value.name);
    case 'unreadable':
      return hash;
  }
}

function mixScalar(hash: number, value: number | bigint | string | boolean): number {
  const number = typeof value === 'string' ? NaN : Number(value);
  return (number | 0) === number ? mix(hash, number) : mixText(hash, String(value));
}

/** Mixes a tensor's first elements into a hash, if they can be read. */
export function mixElements(hash: number, tensor: Tensor): number {
  const count = Math.min(elementCount(tensor.shape), MAX_OPERAND_ELEMENTS);
  let mixed = hash;
  for (const element of unlessRefused(() => tensor.read(0, count)) ?? [])
    mixed = mixScalar(mixed, element);
  return mixed;
}

export function mixType(hash: number, type: ValueType | undefined): number {
  if (!type) return mix(hash, 0);
  if (type.kind !== 'tensor') return mixText(hash, type.kind);
  let mixed = mixText(hash, type.elementType ?? '');
  if (type.layout) mixed = mixText(mixed, type.layout);
  for (const size of type.shape ?? []) {
    mixed = mixScalar(mixed, isKnownSize(size) ? size : -1);
  }
  return mixed;
}
