import type { TensorShapeProto, TypeProto } from '../../formats/onnx/messages';
import { elementTypeCode } from '../../formats/onnx/types';
import type { Dimension, ValueType } from '../../model/value-type';
import type { Draft } from './write';

/** Undefined for a type that is not known, or that ONNX cannot spell from what is known of it. */
export function writeType(
  type: ValueType | undefined,
  nameOf: (symbol: string) => string,
): Draft<TypeProto> | undefined {
  switch (type?.kind) {
    case 'tensor': {
      if (!type.elementType) return undefined;
      const shape = type.shape && { dim: type.shape.map((size) => writeSize(size, nameOf)) };
      const tensor = { elemType: elementTypeCode(type.elementType), shape };
      return type.isSparse ? { sparseTensorType: tensor } : { tensorType: tensor };
    }
    case 'sequence':
      return { sequenceType: { elemType: writeType(type.element, nameOf) } };
    case 'optional':
      return { optionalType: { elemType: writeType(type.element, nameOf) } };
    case 'map': {
      const keyType = type.key && elementTypeCode(type.key);
      return { mapType: { keyType, valueType: writeType(type.value, nameOf) } };
    }
    default:
      return undefined;
  }
}

function writeSize(
  size: Dimension,
  nameOf: (symbol: string) => string,
): Draft<NonNullable<TensorShapeProto['dim']>[number]> {
  if (size === null) return {};
  return typeof size === 'string' ? { dimParam: nameOf(size) } : { dimValue: Number(size) };
}
