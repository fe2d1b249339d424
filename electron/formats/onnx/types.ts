import { exactInteger } from '../../io/protobuf/numbers';
import type { ElementType } from '../../model/element-type';
import type { Dimension, TensorType, ValueType } from '../../model/value-type';
import type { TensorShapeProto, TypeProto } from './messages';

/** The element types, by the number that ONNX gives each. */
const ELEMENT_TYPES: readonly (ElementType | undefined)[] = [
  undefined,
  'float32',
  'uint8',
  'int8',
  'uint16',
  'int16',
  'int32',
  'int64',
  'string',
  'bool',
  'float16',
  'float64',
  'uint32',
  'uint64',
  'complex64',
  'complex128',
  'bfloat16',
  'float8_e4m3fn',
  'float8_e4m3fnuz',
  'float8_e5m2',
  'float8_e5m2fnuz',
  'uint4',
  'int4',
  'float4_e2m1fn',
  'float8_e8m0fnu',
  'uint2',
  'int2',
];

export function elementTypeOf(code: number | null | undefined): ElementType | undefined {
  return ELEMENT_TYPES[code ?? 0];
}

export function elementTypeCode(type: ElementType): number {
  return ELEMENT_TYPES.indexOf(type);
}

export function readType(type: TypeProto | null | undefined): ValueType | undefined {
  if (!type) return undefined;
  const { tensorType, sparseTensorType, sequenceType, optionalType, mapType, opaqueType } = type;
  if (tensorType) return readTensorType(tensorType);
  if (sparseTensorType) return { ...readTensorType(sparseTensorType), isSparse: true };
  if (sequenceType) return { kind: 'sequence', element: readType(sequenceType.elemType) };
  if (optionalType) return { kind: 'optional', element: readType(optionalType.elemType) };
  if (mapType) {
    return { kind: 'map', key: elementTypeOf(mapType.keyType), value: readType(mapType.valueType) };
  }
  if (opaqueType) {
    const name = [opaqueType.domain, opaqueType.name].filter(Boolean).join('.');
    return { kind: 'other', description: `opaque<${name}>` };
  }
  return undefined;
}

/** `known`, with the element type or shape that it lacks taken from `other`. */
export function completeType(
  known: ValueType | undefined,
  other: ValueType | undefined,
): ValueType | undefined {
  if (known?.kind !== 'tensor' || other?.kind !== 'tensor') return known ?? other;
  return {
    ...known,
    elementType: known.elementType ?? other.elementType,
    shape: known.shape ?? other.shape,
  };
}

function readTensorType(type: NonNullable<TypeProto['tensorType']>): TensorType {
  return {
    kind: 'tensor',
    elementType: elementTypeOf(type.elemType),
    shape: type.shape ? readShape(type.shape) : undefined,
  };
}

function readShape(shape: TensorShapeProto): Dimension[] {
  return (shape.dim ?? []).map(({ dimValue, dimParam }) => {
    if (!dimValue) return dimParam || null;
    // Some exporters write -1 for a size that they do not know.
    return dimValue.isNegative() ? null : exactInteger(dimValue);
  });
}
