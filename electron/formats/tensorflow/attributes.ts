import { isUtf8 } from 'node:buffer';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import { asBuffer } from '../../io/text';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { formatShape } from '../../model/value-type';
import type { AttributeProto, NodeProto, ShapeProto } from './messages';
import { readTensor } from './tensors';
import { shapeOf, typeName } from './types';

const BINARY = /[^\P{Cc}\t\n\r]/u;

export class AttributeReader {
  private readonly known = new Map<AttributeProto, Attribute>();

  constructor(private readonly notes: DecodingNotes) {}

  /** Reads attributes sorted by name, since the order in the file means nothing. */
  readAll(protos: NodeProto['attr'], omitted: string): Attribute[] {
    const attributes: Attribute[] = [];
    for (const name in protos) if (name !== omitted) attributes.push(this.read(name, protos[name]));
    return attributes.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Many nodes may share one message, which then has one name too. */
  read(name: string, proto: AttributeProto): Attribute {
    let attribute = this.known.get(proto);
    if (!attribute) {
      const error = this.notes.damage(proto);
      const isFloat32 = proto.f != null || Boolean(proto.list?.f?.length);
      const value: AttributeValue = error
        ? { kind: 'unreadable', error }
        : this.valueOf(proto, name);
      this.known.set(proto, (attribute = { name, value, isFloat32 }));
    }
    return attribute;
  }

  private valueOf(proto: AttributeProto, name: string): AttributeValue {
    if (proto.type != null) return typeName(proto.type);
    if (proto.s != null) return textOrBytes(proto.s);
    if (proto.i != null) return exactInteger(proto.i);
    if (proto.shape) return shapeText(proto.shape);
    if (proto.tensor) return { kind: 'tensor', tensor: readTensor(this.notes, proto.tensor, name) };
    if (proto.func) return proto.func.name ?? '';
    if (proto.placeholder != null) return { kind: 'reference', name: proto.placeholder };
    return proto.f ?? proto.b ?? this.itemsOf(proto, name);
  }

  /** Only one of a list's fields is in use. */
  private itemsOf({ list }: AttributeProto, name: string): AttributeValue[] {
    if (list?.i?.length) return list.i.map(exactInteger);
    if (list?.type?.length) return list.type.map(typeName);
    if (list?.s?.length) return list.s.map(textOrBytes);
    if (list?.f?.length) return list.f;
    if (list?.b?.length) return list.b;
    if (list?.shape?.length) return list.shape.map(shapeText);
    if (list?.func?.length) return list.func.map((each) => each.name ?? '');
    return list?.tensor?.map((tensor) => this.valueOf({ tensor }, name)) ?? [];
  }
}

/** A node's string attribute; empty where it has none. */
export function textAttribute(node: NodeProto, name: string): string {
  const bytes = node.attr?.[name]?.s;
  return bytes ? asBuffer(bytes).toString() : '';
}

function textOrBytes(bytes: Uint8Array): AttributeValue {
  const text = isUtf8(bytes) ? asBuffer(bytes).toString() : undefined;
  return text === undefined || BINARY.test(text) ? { kind: 'bytes', bytes } : text;
}

function shapeText(shape: ShapeProto): string {
  return formatShape(shapeOf(shape));
}
