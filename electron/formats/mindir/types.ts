import { exactInteger } from '../../io/protobuf/numbers';
import type { ElementType } from '../../model/element-type';
import { memoized } from '../../model/memoize';
import { formatType, type TensorType, type ValueType } from '../../model/value-type';
import { elementTypeOf as onnxElementType } from '../onnx/types';
import { AttributeType } from './messages';
import type { AttributeProto, TensorProto, ValueInfoProto } from './messages';

/** Up to 16, tensors and attributes number their element types as ONNX does. */
const LAST_ONNX_TYPE = 16;
const LATER_TYPES: Partial<Record<number, ElementType>> = { 17: 'float64', 18: 'int4' };

const UNKNOWN_RANK = -2;
const MAX_MEMBERS = 4;

export const MONAD: ValueType = { kind: 'other', description: 'monad' };
export const NOTHING: ValueType = { kind: 'other', description: 'None' };
export const FUNCTION: ValueType = { kind: 'other', description: 'function' };

export function elementTypeOf(code: number | null | undefined): ElementType | undefined {
  return code && code > LAST_ONNX_TYPE ? LATER_TYPES[code] : onnxElementType(code);
}

/** Up to 1.6 this attribute has no name. Then `shape` is an operator's own, as of `BroadcastTo`. */
export function isResultType({ name, refAttrName }: AttributeProto): boolean {
  return refAttrName ? refAttrName.startsWith('shape:') : name === 'shape';
}

export function typeOfInfo({ tensor, attrInfo }: ValueInfoProto): ValueType | undefined {
  if (tensor?.length === 1) return tensorType(tensor[0]);
  if (attrInfo) return readType(attrInfo);
  return tensor?.length ? tupleOf(tensor.map(tensorType)) : undefined;
}

/** Reads an attribute that describes a value rather than holds one. */
export const readType = memoized(describedType);

function describedType(proto: AttributeProto): ValueType | undefined {
  const tensors = proto.tensors ?? [];
  if (proto.refAttrName?.includes('Monad')) return MONAD;
  if (proto.refAttrName?.includes('[')) return tupleOf(tensors.map(tensorType));
  switch (proto.type ?? AttributeType.UNDEFINED) {
    case AttributeType.UNDEFINED:
    case AttributeType.TENSORS:
      return tensors.length > 0 ? tensorType(tensors[0]) : undefined;
    case AttributeType.SCALAR:
      // A scalar's `dims` of 0 do not mean that it is empty.
      return { kind: 'tensor', elementType: elementTypeOf(tensors[0]?.dataType), shape: [] };
    case AttributeType.TUPLE:
    case AttributeType.LIST: {
      const { isDynLen, tupleElemItem } = proto.seqInfo ?? {};
      if (!isDynLen) return tupleOf((proto.values ?? []).map(describedType));
      return {
        kind: 'sequence',
        element: tupleElemItem ? describedType(tupleElemItem) : undefined,
      };
    }
    case AttributeType.UMONAD:
    case AttributeType.IOMONAD:
      return MONAD;
    case AttributeType.NONE:
      return NOTHING;
    case AttributeType.PRIMITIVECLOSURE:
    case AttributeType.FUNCGRAPHCLOSURE:
    case AttributeType.PARTIALCLOSURE:
    case AttributeType.UNIONFUNCCLOSURE:
      return FUNCTION;
    default: {
      const description = typeName(proto);
      return description ? { kind: 'other', description } : undefined;
    }
  }
}

/** `csr tensor` for `CSR_TENSOR`. */
export function typeName({ type }: AttributeProto): string | undefined {
  const name: string | undefined = AttributeType[type ?? AttributeType.UNDEFINED];
  return name?.toLowerCase().replaceAll('_', ' ');
}

function tensorType({ dataType, dims }: TensorProto): TensorType {
  const sizes = (dims ?? []).map(exactInteger);
  const shape = sizes.includes(UNKNOWN_RANK)
    ? undefined
    : sizes.map((size) => (size < 0 ? null : size));
  return { kind: 'tensor', elementType: elementTypeOf(dataType), shape };
}

function tupleOf(members: readonly (ValueType | undefined)[]): ValueType {
  const shown = members.slice(0, MAX_MEMBERS).map((member) => formatType(member, 'short'));
  if (members.length > MAX_MEMBERS) shown.push(`${members.length - MAX_MEMBERS} more`);
  return { kind: 'other', description: `(${shown.join(', ')})` };
}
