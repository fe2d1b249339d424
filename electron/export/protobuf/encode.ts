import protobuf from 'protobufjs/light.js';
import type { ProtobufSchema } from '../../io/protobuf/schema';
import { WireType } from '../../io/protobuf/wire';
import { isChunk, sizeOf, type Chunk } from './chunks';

/** A message whose inner messages may also be encoded bytes, which are copied as they are. */
export type Draft<Message> = { [Field in keyof Message]?: DraftField<Message[Field]> } & {
  /** Further fields that are encoded already. */
  verbatim?: readonly Chunk[];
};
type DraftField<Field> = Field extends Uint8Array
  ? Chunk
  : Field extends (infer Item)[]
    ? readonly DraftField<Item>[]
    : Field extends { toNumber(): number }
      ? Field | number
      : Field extends object
        ? Draft<Field> | Chunk
        : Field;

/** Encodes a `Draft`. A map is given as the list of its entries, each a `key` and a `value`. */
export function encode(schema: ProtobufSchema, type: protobuf.Type, draft: object): Chunk[] {
  return Object.entries<unknown>({ ...draft }).flatMap(([name, value]) => {
    if (value == null) return [];
    if (name === 'verbatim') return value as Chunk[];
    const field = type.fields[name];
    if (!field) throw new Error(`${type.name} has no field ${name}`);
    const inner = schema.messageTypeOf(field);
    if (inner) {
      return ([value].flat() as object[]).flatMap((item) =>
        delimited(field.id, isChunk(item) ? [item] : encode(schema, inner, item)),
      );
    }
    return isChunk(value) ? delimited(field.id, [value]) : type.encode({ [name]: value }).finish();
  });
}

/** A length-delimited field with this number. */
export function delimited(number: number, content: readonly Chunk[]): Chunk[] {
  const tag = number * 8 + WireType.delimited;
  return [protobuf.Writer.create().uint32(tag).uint64(sizeOf(content)).finish(), ...content];
}
