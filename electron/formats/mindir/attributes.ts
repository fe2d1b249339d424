import type { DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import { asBuffer, decodeName } from '../../io/text';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import type { ElementType } from '../../model/element-type';
import { memoized } from '../../model/memoize';
import type { Property } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';
import { AttributeType, type AttributeProto } from './messages';
import type { TensorReader } from './tensors';
import { MONAD, NOTHING, elementTypeOf, readType, typeName } from './types';

const MAX_LISTED = 16;

/** Reads attributes of both styles: typed by `type`, and up to 1.6 described by `ref_attr_name`. */
export class AttributeReader {
  private readonly shared = memoized((proto: AttributeProto) => this.readAnew(proto, ''));
  /** An attribute that is only worth reading, as text. */
  readonly property = memoized((proto: AttributeProto): Property => {
    const attribute = this.read(proto);
    return { name: attribute.name, value: formatAttribute(attribute, MAX_LISTED) };
  });

  constructor(
    private readonly notes: DecodingNotes,
    private readonly tensors: TensorReader,
  ) {}

  /** A tensor in it is given `tensorName`, since the file calls them all alike. */
  read(proto: AttributeProto, tensorName = ''): Attribute {
    return proto.t || proto.tensors?.length ? this.readAnew(proto, tensorName) : this.shared(proto);
  }

  private readAnew(proto: AttributeProto, tensorName: string): Attribute {
    const name = proto.name ?? '';
    return { name, value: this.valueOf(proto, tensorName), isFloat32: holdsFloat32(proto) };
  }

  private valueOf(proto: AttributeProto, tensorName: string): AttributeValue {
    const error = this.notes.damage(proto);
    if (error) return { kind: 'unreadable', error };
    const form = proto.refAttrName ?? '';
    if (form.startsWith('Monad:')) return form.slice('Monad:'.length);
    if (form === 'none') return 'None';

    const members = (list: AttributeProto['values']): AttributeValue[] =>
      (list ?? []).map((each) => this.valueOf(each, tensorName));
    switch (proto.type) {
      case AttributeType.TUPLE:
      case AttributeType.LIST:
        return members(proto.values);
      case AttributeType.DICT:
        return (proto.values ?? []).map((entry) => [entry.name ?? '', ...members(entry.values)]);
      case AttributeType.FUNCTOR:
        return [proto.functor?.name ?? '', ...members(proto.functor?.values)];
      case AttributeType.UMONAD:
        return 'UMonad';
      case AttributeType.IOMONAD:
        return 'IOMonad';
      case AttributeType.NONE:
        return 'None';
      case AttributeType.GRAPH:
        return proto.g?.name ?? '';
    }
    const items = [...scalarsOf(proto), ...this.tensorsOf(proto, tensorName)];
    if (/^\w+:(Tuple|List)\[/.test(form)) return nested(form, items);
    if (items.length > 0) return items.length === 1 ? items[0] : items;
    return proto.type
      ? `(${typeName(proto)})`
      : { kind: 'unreadable', error: 'its type is unknown' };
  }

  private tensorsOf({ t, tensors }: AttributeProto, name: string): AttributeValue[] {
    return (t ? [t] : (tensors ?? [])).map((proto) =>
      this.tensors.hasData(proto)
        ? { kind: 'tensor', tensor: this.tensors.read(proto, name) }
        : (elementTypeOf(proto.dataType) ?? `element type ${proto.dataType}`),
    );
  }
}

/** A lone item may sit in its own field or in the repeated one. */
function scalarsOf(proto: AttributeProto): AttributeValue[] {
  const { type, i, ints, f, floats, d, doubles, s, strings } = proto;
  const integers = (i ? [i] : (ints ?? [])).map((each) => {
    if (type === AttributeType.BOOL) return !each.isZero();
    return exactInteger(type === AttributeType.UINT64 ? each.toUnsigned() : each);
  });
  return [
    ...integers,
    ...(f == null ? (floats ?? []) : [f]),
    ...(d == null ? (doubles ?? []) : [d]),
    ...(s ? [s] : (strings ?? [])).map((each) => decodeName(asBuffer(each))),
  ];
}

function holdsFloat32({ type, values }: AttributeProto): boolean {
  return type === AttributeType.FLOAT || (!!values?.length && values.every(holdsFloat32));
}

/** Nests items as an old file describes it: `scalar:Tuple[Tuple[value1,value2,],value3,],`. */
function nested(form: string, items: AttributeValue[]): AttributeValue {
  const open: AttributeValue[][] = [[]];
  let used = 0;
  for (const [token] of form.matchAll(/[[\]]|\d+/g)) {
    const list = open[open.length - 1];
    if (token === '[') list.push(open[open.push([]) - 1]);
    else if (token !== ']') list.push(items[used++]);
    else if (open.length > 1) open.pop();
  }
  return used === items.length ? open[0][0] : items;
}

type Scalar = number | bigint | boolean | string;

/** Gives the result of a `Constant` its data: a tensor, or a number, a text or a list of them. */
export function setConstant(
  builder: ModelBuilder,
  result: MutableValue,
  proto: AttributeProto,
  { value }: Attribute,
): void {
  const type = proto.refAttrName === 'none' ? NOTHING : readType(proto);
  const tensor = type === MONAD || type === NOTHING ? undefined : tensorOf(result, proto, value);
  if (tensor) builder.setTensor(result, tensor);
  else result.type = type;
}

function tensorOf(
  { name }: MutableValue,
  proto: AttributeProto,
  value: AttributeValue,
): Tensor | undefined {
  if (!isScalar(value) && !Array.isArray(value)) {
    return value.kind === 'tensor' ? value.tensor : undefined;
  }
  const rows = Array.isArray(value) ? value : [value];
  const width = Array.isArray(rows[0]) ? rows[0].length : undefined;
  const isEven = rows.every((row) => (Array.isArray(row) ? row.length : undefined) === width);
  const items = rows.flat();
  if (!isEven || !items.every(isScalar)) return undefined;

  const elementType = elementTypeFor(proto, items);
  const axes = width === undefined ? [rows.length] : [rows.length, width];
  const shape = Array.isArray(value) ? axes : [];
  return (
    elementType && listedTensor({ name, elementType, shape, storage: 'in the model file' }, items)
  );
}

function isScalar(value: AttributeValue): value is Scalar {
  return typeof value !== 'object';
}

/** A list's element type; undefined if mixed. An empty one is taken as axes or sizes. */
function elementTypeFor(proto: AttributeProto, items: readonly Scalar[]): ElementType | undefined {
  if (items.length === 0) return 'int64';
  const codes = new Set(leafTypes(proto));
  if (codes.size > 1) return undefined;
  const texts = items.filter((item) => typeof item === 'string');
  if (texts.length > 0) return texts.length === items.length ? 'string' : undefined;
  const [code] = codes;
  return code <= Number(AttributeType.BFLOAT16) ? elementTypeOf(code) : undefined;
}

function leafTypes({ type, values }: AttributeProto): number[] {
  return values?.length ? values.flatMap(leafTypes) : [type ?? AttributeType.UNDEFINED];
}
