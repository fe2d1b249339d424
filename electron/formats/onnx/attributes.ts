import { isUtf8 } from 'node:buffer';
import { exactInteger } from '../../io/protobuf/numbers';
import { asBuffer } from '../../io/text';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ElementType } from '../../model/element-type';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';
import { byOperator } from '../../semantics/mapping';
import { AttributeType, type AttributeProto, type GraphProto } from './messages';
import type { TensorReader } from './tensors';
import { elementTypeOf, readType } from './types';

/** The field that holds the value, by the attribute's declared type. */
export const VALUE_FIELDS = new Map<number, keyof AttributeProto>([
  [AttributeType.FLOAT, 'f'],
  [AttributeType.INT, 'i'],
  [AttributeType.STRING, 's'],
  [AttributeType.TENSOR, 't'],
  [AttributeType.GRAPH, 'g'],
  [AttributeType.SPARSE_TENSOR, 'sparseTensor'],
  [AttributeType.TYPE_PROTO, 'tp'],
  [AttributeType.FLOATS, 'floats'],
  [AttributeType.INTS, 'ints'],
  [AttributeType.STRINGS, 'strings'],
  [AttributeType.TENSORS, 'tensors'],
  [AttributeType.GRAPHS, 'graphs'],
  [AttributeType.SPARSE_TENSORS, 'sparseTensors'],
  [AttributeType.TYPE_PROTOS, 'typeProtos'],
]);

/** Integer attributes of the standard operators that hold the number of an element type. */
const ELEMENT_TYPE_ATTRIBUTES = new Set([
  'to',
  'dtype',
  'output_dtype',
  'output_datatype',
  'stash_type',
  'precision',
  'softmax_precision',
]);

/** Old files declare no type, and some a wrong one; then the field that is set decides. */
function valueField(proto: AttributeProto): keyof AttributeProto | undefined {
  const declared = VALUE_FIELDS.get(proto.type ?? 0);
  if (declared && isSet(proto[declared])) return declared;
  return [...VALUE_FIELDS.values()].find((field) => isSet(proto[field])) ?? declared;
}

/** A reference takes its type from the caller's attribute. */
export function isMistyped(proto: AttributeProto): boolean {
  const declared = VALUE_FIELDS.get(proto.type ?? 0);
  return !proto.refAttrName && (!declared || declared !== valueField(proto));
}

function isSet(field: unknown): boolean {
  return Array.isArray(field) ? field.length > 0 : field != null;
}

/** The subgraphs that an attribute holds, by name, or undefined if it is of another type. */
export function subgraphsOf(proto: AttributeProto): [string, GraphProto][] | undefined {
  if (proto.refAttrName) return undefined;
  const name = proto.name ?? '';
  const field = valueField(proto);
  if (field === 'g' && proto.g) return [[name, proto.g]];
  if (field === 'graphs') return proto.graphs?.map((graph, i) => [`${name}[${i}]`, graph]);
  return undefined;
}

export function readAttribute(
  proto: AttributeProto,
  tensors: TensorReader,
  isStandard: boolean,
): Attribute {
  const name = proto.name ?? '';
  if (proto.refAttrName) return { name, value: { kind: 'reference', name: proto.refAttrName } };

  const field = valueField(proto);
  const value = readValue(proto, field, tensors);
  if (field === 'f' || field === 'floats') return { name, value, isFloat32: true };
  return isStandard ? standardAttribute(name, value) : { name, value };
}

/** An attribute of a standard operator, with what its number stands for. */
export function standardAttribute(name: string, value: AttributeValue): Attribute {
  const isCoded = typeof value === 'number' && ELEMENT_TYPE_ATTRIBUTES.has(name);
  return isCoded ? { name, value, meaning: elementTypeOf(value) } : { name, value };
}

function readValue(
  proto: AttributeProto,
  field: keyof AttributeProto | undefined,
  tensors: TensorReader,
): AttributeValue {
  const held = (tensor: Tensor): AttributeValue => ({ kind: 'tensor', tensor });
  // Writers that follow proto3 leave a zero or an empty string out.
  switch (field) {
    case 'f':
      return proto.f ?? 0;
    case 'i':
      return proto.i ? exactInteger(proto.i) : 0;
    case 's':
      return proto.s ? textOrBytes(proto.s) : '';
    case 't':
      return held(tensors.dense(proto.t ?? {}));
    case 'sparseTensor':
      return held(tensors.sparse(proto.sparseTensor ?? {}));
    case 'tp':
      return { kind: 'type', type: readType(proto.tp) };
    case 'floats':
      return proto.floats ?? [];
    case 'ints':
      return (proto.ints ?? []).map(exactInteger);
    case 'strings':
      return (proto.strings ?? []).map(textOrBytes);
    case 'tensors':
      return (proto.tensors ?? []).map((tensor) => held(tensors.dense(tensor)));
    case 'sparseTensors':
      return (proto.sparseTensors ?? []).map((tensor) => held(tensors.sparse(tensor)));
    case 'typeProtos':
      return (proto.typeProtos ?? []).map((type) => ({ kind: 'type', type: readType(type) }));
    default:
      return { kind: 'unreadable', error: 'it holds no value of a known type' };
  }
}

function textOrBytes(bytes: Uint8Array): AttributeValue {
  return isUtf8(bytes) ? asBuffer(bytes).toString('utf8') : { kind: 'bytes', bytes };
}

/** An attribute's type as schemas spell it; undefined if the value is mute, as an empty list is. */
export function attributeTypeOf({ value, isFloat32 }: Attribute): string | undefined {
  if (isFloat32) return Array.isArray(value) ? 'floats' : 'float';
  if (!Array.isArray(value)) return itemTypeOf(value);
  const item = value.length > 0 ? itemTypeOf(value[0]) : undefined;
  return item && `${item}s`;
}

function itemTypeOf(value: AttributeValue): string | undefined {
  if (typeof value !== 'object') return typeof value === 'string' ? 'string' : 'int';
  if (Array.isArray(value)) return undefined;
  if (value.kind === 'tensor') return value.tensor.isSparse ? 'sparse_tensor' : 'tensor';
  if (value.kind === 'type') return 'type_proto';
  return value.kind === 'bytes' ? 'string' : undefined;
}

/** The element type of each attribute in which a Constant can hold plain numbers or strings. */
const PLAIN_VALUES = byOperator<ElementType>({
  'value_int value_ints': 'int64',
  'value_float value_floats': 'float32',
  'value_string value_strings': 'string',
});

/** The tensor that a Constant yields, unless its caller decides that or it cannot be read. */
export function constantTensor(attributes: readonly Attribute[]): Tensor | undefined {
  if (attributes.length !== 1) return undefined;
  const [{ name, value }] = attributes;
  if (typeof value === 'object' && !Array.isArray(value)) {
    return value.kind === 'tensor' ? value.tensor : undefined;
  }

  const elementType = PLAIN_VALUES.get(name);
  const items = Array.isArray(value) ? value : [value];
  if (!elementType || !items.every((item) => isOfType(item, elementType))) return undefined;
  const shape = Array.isArray(value) ? [value.length] : [];
  return listedTensor({ name: '', elementType, shape, storage: `in the attribute ${name}` }, items);
}

function isOfType(item: AttributeValue, type: ElementType): item is number | bigint | string {
  if (type === 'int64') return typeof item === 'bigint' || Number.isInteger(item);
  return typeof item === (type === 'string' ? 'string' : 'number');
}
