// Nodes are nearly all of a large model, and a generated decoder makes dozens of objects for each.
// This one is driven by the schema. It makes only what a format reads, and once for equal bytes.
import protobuf from 'protobufjs/light.js';
import { decodeName } from '../text';
import { SharedBytes } from './scan';
import { NameReader, WireType } from './wire';

export type Message = Record<string, unknown>;

/** The names of the fields of a message that are not simply decoded. */
export interface FieldRules {
  /** Strings and messages that recur. Equal bytes give the same object, which must not be changed. */
  readonly shared?: readonly string[];
  readonly skipped?: readonly string[];
  /** Seldom read: they are left as bytes, and decoded at each reading. */
  readonly deferred?: readonly string[];
}

/** A generated class, or its stand-in. `target` is an earlier part of the message, to add to. */
export interface Decoder {
  readonly prototype: object;
  decode(reader: Reader, length?: number, end?: number, depth?: number, target?: Message): Message;
}

type Reader = protobuf.Reader;
type ScalarType = keyof typeof protobuf.types.basic;
type ValueReader = (reader: Reader, message: Message) => unknown;
/** The message lies from `start` to the reader's `len`. */
type FieldReader = (reader: Reader, message: Message, start: number) => void;

export class NodeDecoder implements Decoder {
  readonly prototype: object;
  private readonly byTag: (FieldReader | undefined)[] = [];

  /** The entries of a map have no `generated` class. */
  constructor(
    private readonly type: protobuf.Type,
    private readonly rules: FieldRules,
    private readonly decoderOf: (field: protobuf.Field) => Decoder | undefined,
    private readonly generated?: Decoder,
  ) {
    const defaults = type.fieldsArray.map(({ name, typeDefault }) => [
      name,
      typeDefault as unknown,
    ]);
    this.prototype = generated?.prototype ?? (Object.fromEntries(defaults) as object);
  }

  /** Throws at damage as the generated decoders do, so that it is then looked for field by field. */
  decode(reader: Reader, length = reader.len - reader.pos): Message {
    // Not before now, since a message may hold others of its type.
    if (this.byTag.length === 0) this.type.fieldsArray.forEach((field) => this.addField(field));
    const { pos: start, len: outerEnd } = reader;
    reader.len = reader.skip(length).pos;
    reader.pos = start;
    const message = Object.create(this.prototype) as Message;
    while (reader.pos < reader.len) {
      const tag = reader.tag();
      const read = this.byTag[tag];
      if (read) read(reader, message, start);
      else reader.skipType(tag & 7, 0, tag >>> 3);
    }
    reader.len = outerEnd;
    return message;
  }

  private addField(field: protobuf.Field): void {
    const { name, id } = field;
    if (this.rules.skipped?.includes(name)) return;
    const decoder = this.decoderOf(field);
    const scalar = (field.resolvedType ? 'int32' : field.type) as ScalarType;
    const wireType = decoder ? WireType.delimited : protobuf.types.basic[scalar];
    const readValue = this.rules.shared?.includes(name)
      ? sharingReader(decoder)
      : plainReader(field, decoder, scalar);
    const read = this.rules.deferred?.includes(name)
      ? this.deferringReader(name, wireType)
      : storingReader(field, readValue);
    this.byTag[(id << 3) | wireType] = read;
    if (!field.repeated || wireType === WireType.delimited) return;

    this.byTag[(id << 3) | WireType.delimited] = (reader, message, start) => {
      const end = reader.size() + reader.pos;
      while (reader.pos < end) read(reader, message, start);
      if (reader.pos > end) throw new RangeError('A number runs past the end of its packed list');
    };
  }

  private deferringReader(name: string, wireType: number): FieldReader {
    return (reader, message, start) => {
      reader.skipType(wireType);
      if (Object.hasOwn(message, name)) return;
      const bytes = reader.buf.subarray(start, reader.len);
      const get = (): unknown => this.generated?.decode(new NameReader(bytes))[name];
      Object.defineProperty(message, name, { get });
    };
  }
}

function plainReader(
  { name, repeated, map }: protobuf.Field,
  decoder: Decoder | undefined,
  scalar: ScalarType,
): ValueReader {
  if (!decoder) return (reader) => reader[scalar]();
  if (repeated || map) return (reader) => decoder.decode(reader, reader.size());
  return (reader, message) =>
    decoder.decode(reader, reader.size(), undefined, 0, message[name] as Message | undefined);
}

function sharingReader(decoder: Decoder | undefined): ValueReader {
  const shared = new SharedBytes((bytes) =>
    decoder ? decoder.decode(new NameReader(bytes)) : decodeName(bytes),
  );
  return (reader) => {
    const length = reader.size();
    const { pos: end } = reader.skip(length);
    return shared.of(reader.buf as Buffer, end - length, end);
  };
}

/** A list or a map starts as the prototype's frozen empty one. */
function storingReader({ name, repeated, map }: protobuf.Field, read: ValueReader): FieldReader {
  if (map) {
    return (reader, message) => {
      const { key, value } = read(reader, message) as { key: string; value: unknown };
      if (message[name] === protobuf.util.emptyObject) message[name] = {};
      if (key !== '__proto__') (message[name] as Message)[key] = value ?? {};
    };
  }
  if (!repeated) return (reader, message) => void (message[name] = read(reader, message));
  return (reader, message) => {
    const list = message[name] as unknown[];
    // Unlike a push, a literal leaves no spare room, and most lists have one item.
    if (list.length === 0) message[name] = [read(reader, message)];
    else list.push(read(reader, message));
  };
}
