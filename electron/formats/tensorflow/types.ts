import { exactInteger } from '../../io/protobuf/numbers';
import type { ElementType } from '../../model/element-type';
import type { Dimension, ValueType } from '../../model/value-type';
import { DataType, type ShapeProto } from './messages';

/** A code above this is a reference to a variable of the type that is this much lower. */
const REFERENCE = 100;

const ELEMENT_TYPES: Partial<Record<number, ElementType>> = {
  [DataType.DT_FLOAT]: 'float32',
  [DataType.DT_DOUBLE]: 'float64',
  [DataType.DT_HALF]: 'float16',
  [DataType.DT_BFLOAT16]: 'bfloat16',
  [DataType.DT_FLOAT8_E5M2]: 'float8_e5m2',
  [DataType.DT_FLOAT8_E5M2FNUZ]: 'float8_e5m2fnuz',
  [DataType.DT_FLOAT8_E4M3FN]: 'float8_e4m3fn',
  [DataType.DT_FLOAT8_E4M3FNUZ]: 'float8_e4m3fnuz',
  [DataType.DT_INT4]: 'int4',
  [DataType.DT_INT8]: 'int8',
  [DataType.DT_INT16]: 'int16',
  [DataType.DT_INT32]: 'int32',
  [DataType.DT_INT64]: 'int64',
  [DataType.DT_UINT4]: 'uint4',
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
  [DataType.DT_COMPLEX64]: 'complex64',
  [DataType.DT_COMPLEX128]: 'complex128',
  [DataType.DT_STRING]: 'string',
};

type Code = number | null | undefined;

export function elementTypeOf(code: Code): ElementType | undefined {
  return code ? ELEMENT_TYPES[code > REFERENCE ? code - REFERENCE : code] : undefined;
}

/** A handle, or an object of the runtime such as a list of tensors. Neither has numbers to show. */
export function isOpaque(code: Code): boolean {
  return code === DataType.DT_RESOURCE || code === DataType.DT_VARIANT;
}

/** A type's name as Python spells it: `float32`, `qint8`, `resource`, `int32_ref`. */
export function typeName(code: number): string {
  const name: string | undefined = DataType[code];
  if (name === undefined) return `type ${code}`;
  if (code > REFERENCE) return `${typeName(code - REFERENCE)}_ref`;
  return (name.startsWith('DT_Q') ? undefined : ELEMENT_TYPES[code]) ?? name.slice(3).toLowerCase();
}

/** A shape's dimensions; undefined for an unknown rank. */
export function shapeOf(shape: ShapeProto | null | undefined): Dimension[] | undefined {
  if (!shape || shape.unknownRank) return undefined;
  return (shape.dim ?? []).map(({ size }) => {
    const exact = size ? exactInteger(size) : 0;
    return exact < 0 ? null : exact;
  });
}

/** The shape of stored data. */
export function sizesOf(shape: ShapeProto | null | undefined): number[] {
  return (shape?.dim ?? []).map(({ size }) => size?.toNumber() ?? 0);
}

export function typeOf(code: Code, shape: readonly Dimension[] | undefined): ValueType | undefined {
  if (code && isOpaque(code)) return { kind: 'other', description: typeName(code) };
  const elementType = elementTypeOf(code);
  return elementType || shape ? { kind: 'tensor', elementType, shape } : undefined;
}
