import type { DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import { asBuffer, decodeName } from '../../io/text';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import { memoized } from '../../model/lazily';
import type { Property } from '../../model/model';
import { AttributeType, type AttributeProto } from './messages';
import type { TensorReader } from './tensors';
import { elementTypeOf, typeName } from './types';

const MOST_LISTED = 16;

/** Reads attributes of both styles: typed by `type`, and up to 1.6 described by `ref_attr_name`. */
export class AttributeReader {
  private readonly shared = memoized((proto: AttributeProto) => this.readAnew(proto, ''));
  /** An attribute that is only worth reading, as text. */
  readonly property = memoized((proto: AttributeProto): Property => {
    const attribute = this.read(proto);
    return { name: attribute.name, value: formatAttribute(attribute, MOST_LISTED) };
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
    const fault = this.notes.damage(proto);
    if (fault) return { kind: 'unreadable', fault };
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
      : { kind: 'unreadable', fault: 'its type is unknown' };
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
