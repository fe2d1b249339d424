import { exactInteger } from '../../../io/protobuf/numbers';
import type { ElementType } from '../../../model/element-type';
import { formatType, type Dimension, type ValueType } from '../../../model/value-type';
import { DataType, type DimensionProto, type TypeProto } from '../messages';

/** Each element type: its number in MIL, its name in MIL text, and its number in a blob file. */
export const MIL_TYPES: readonly [ElementType, dataType: number, text: string, blob?: number][] = [
  ['bool', DataType.BOOL, 'bool'],
  ['string', DataType.STRING, 'string'],
  ['float8_e4m3fn', DataType.FLOAT8E4M3FN, 'fp8e4m3fn', 16],
  ['float8_e5m2', DataType.FLOAT8E5M2, 'fp8e5m2', 17],
  ['float16', DataType.FLOAT16, 'fp16', 1],
  ['float32', DataType.FLOAT32, 'fp32', 2],
  ['float64', DataType.FLOAT64, 'fp64'],
  ['bfloat16', DataType.BFLOAT16, 'bf16', 5],
  ['int4', DataType.INT4, 'int4', 8],
  ['int8', DataType.INT8, 'int8', 4],
  ['int16', DataType.INT16, 'int16', 6],
  ['int32', DataType.INT32, 'int32', 14],
  ['int64', DataType.INT64, 'int64'],
  ['uint1', DataType.UINT1, 'uint1', 9],
  ['uint2', DataType.UINT2, 'uint2', 10],
  ['uint3', DataType.UINT3, 'uint3', 12],
  ['uint4', DataType.UINT4, 'uint4', 11],
  ['uint6', DataType.UINT6, 'uint6', 13],
  ['uint8', DataType.UINT8, 'uint8', 3],
  ['uint16', DataType.UINT16, 'uint16', 7],
  ['uint32', DataType.UINT32, 'uint32', 15],
  ['uint64', DataType.UINT64, 'uint64'],
];

const ELEMENT_TYPES = new Map(MIL_TYPES.map(([type, dataType]) => [dataType, type]));

export function readType(type: TypeProto | null | undefined): ValueType | undefined {
  if (type?.tensorType) {
    const { dataType, rank, dimensions } = type.tensorType;
    const isRankUnknown =
      rank?.isNegative() || dimensions?.some(({ unknown }) => unknown?.variadic);
    const shape = isRankUnknown ? undefined : (dimensions ?? []).map(readDimension);
    return { kind: 'tensor', elementType: ELEMENT_TYPES.get(dataType ?? 0), shape };
  }
  if (type?.listType) return { kind: 'sequence', element: readType(type.listType.type) };
  if (type?.stateType) return { kind: 'state', element: readType(type.stateType.wrappedType) };
  if (type?.dictionaryType) {
    const key = readType(type.dictionaryType.keyType);
    const value = readType(type.dictionaryType.valueType);
    return { kind: 'map', key: key?.kind === 'tensor' ? key.elementType : undefined, value };
  }
  if (!type?.tupleType) return undefined;
  const members = (type.tupleType.types ?? []).map((member) => formatType(readType(member)));
  return { kind: 'other', description: `tuple<${members.join(', ')}>` };
}

function readDimension({ constant }: DimensionProto): Dimension {
  if (!constant) return null;
  return constant.size ? exactInteger(constant.size) : 0;
}
