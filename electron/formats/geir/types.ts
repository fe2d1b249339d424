import type Long from 'long';
import { exactInteger } from '../../io/protobuf/numbers';
import type { ElementType } from '../../model/element-type';
import type { Dimension, ValueType } from '../../model/value-type';
import { DataType, type TensorDescriptor } from './messages';

const ELEMENT_TYPES: Partial<Record<number, ElementType>> = {
  [DataType.DT_FLOAT]: 'float32',
  [DataType.DT_FLOAT16]: 'float16',
  [DataType.DT_DOUBLE]: 'float64',
  [DataType.DT_BF16]: 'bfloat16',
  [DataType.DT_FLOAT8_E5M2]: 'float8_e5m2',
  [DataType.DT_FLOAT8_E4M3FN]: 'float8_e4m3fn',
  [DataType.DT_FLOAT8_E8M0]: 'float8_e8m0fnu',
  [DataType.DT_FLOAT4_E2M1]: 'float4_e2m1fn',
  [DataType.DT_INT2]: 'int2',
  [DataType.DT_INT4]: 'int4',
  [DataType.DT_INT8]: 'int8',
  [DataType.DT_INT16]: 'int16',
  [DataType.DT_INT32]: 'int32',
  [DataType.DT_INT64]: 'int64',
  [DataType.DT_UINT1]: 'uint1',
  [DataType.DT_UINT2]: 'uint2',
  [DataType.DT_UINT8]: 'uint8',
  [DataType.DT_UINT16]: 'uint16',
  [DataType.DT_UINT32]: 'uint32',
  [DataType.DT_UINT64]: 'uint64',
  [DataType.DT_QINT8]: 'int8',
  [DataType.DT_QINT16]: 'int16',
  [DataType.DT_QINT32]: 'int32',
  [DataType.DT_QUINT8]: 'uint8',
  [DataType.DT_QUINT16]: 'uint16',
  [DataType.DT_BOOL]: 'bool',
  [DataType.DT_STRING]: 'string',
  [DataType.DT_STRING_REF]: 'string',
  [DataType.DT_COMPLEX64]: 'complex64',
  [DataType.DT_COMPLEX128]: 'complex128',
};

const HANDLES: Partial<Record<number, ValueType>> = {
  [DataType.DT_RESOURCE]: { kind: 'other', description: 'resource' },
  [DataType.DT_VARIANT]: { kind: 'other', description: 'variant' },
};

const UNKNOWN_RANK = -2;
const NO_LAYOUT = 'FORMAT_RESERVED';

export function elementTypeOf({ dtype }: TensorDescriptor): ElementType | undefined {
  return ELEMENT_TYPES[dtype ?? DataType.DT_UNDEFINED];
}

/** 0 for a name, such as `DT_FLOAT`, that the schema does not know. */
export function dataTypeNamed(name: string): number {
  return Object.hasOwn(DataType, name) ? DataType[name as keyof typeof DataType] : 0;
}

export function nameOfElementType(name: string | undefined): string | undefined {
  return name && (ELEMENT_TYPES[dataTypeNamed(name)] ?? name);
}

/** The file's own word for an element type that has no NumPy name. */
export function foreignElementType(descriptor: TensorDescriptor): string | undefined {
  const { dtype } = descriptor;
  if (!dtype || elementTypeOf(descriptor) || HANDLES[dtype]) return undefined;
  return DataType[dtype] ?? `type ${dtype}`;
}

/** A descriptor without an element type or a size is only a placeholder, and says nothing. */
export function readType(descriptor: TensorDescriptor | null | undefined): ValueType | undefined {
  if (!descriptor) return undefined;
  const { dtype, shape, layout, deviceType } = descriptor;
  if (!dtype && !shape?.dim?.length) return undefined;
  return (
    HANDLES[dtype ?? DataType.DT_UNDEFINED] ?? {
      kind: 'tensor',
      elementType: elementTypeOf(descriptor),
      shape: readShape(shape?.dim),
      layout: layout && layout !== NO_LAYOUT ? layout : undefined,
      device: deviceType || undefined,
    }
  );
}

export function readShape(dims: readonly Long[] | null | undefined): Dimension[] | undefined {
  const sizes = (dims ?? []).map(exactInteger);
  if (sizes.length === 1 && sizes[0] === UNKNOWN_RANK) return undefined;
  return sizes.map((size) => (size < 0 ? null : size));
}
