import protobuf from 'protobufjs/light.js';
import { NodeDecoder, type Decoder, type FieldRules, type Message } from './node-decoder';
import { SharedBytes } from './scan';
import { NameReader } from './wire';

export type { Message };

export interface SchemaOptions {
  /** The JSON descriptor that the build generates from proto/. */
  descriptor: object;
  /** The generated static module, whose exports are the schema's top-level packages. */
  decoders: object;
  /**
   * Fields, as `package.Message.fieldName`, that stay in the file where their message is large: weights,
   * and lists that are read one item at a time.
   */
  bulkFields?: string[];
  /** Repeated fields that hold operations. A long one is counted before it is decoded. */
  operationLists?: string[];
  /**
   * The messages that make up most of a large file and those that list them, each with its rules.
   * A schema that shares fields remembers what it has seen, so each file needs its own.
   */
  nodeMessages?: Record<string, FieldRules>;
  /** Messages whose damage spoils only themselves. */
  tolerantMessages?: string[];
  /** Integer fields whose values a text may give by name, each with the enum of those names. */
  namedIntegers?: Record<string, string>;
  /**
   * The name of a repeated field that, in the messages that have it, takes the unknown fields of a
   * text in place of a warning. Its messages are laid out as `KeptFields` writes them. The
   * unknown fields of a binary message are then noted too, for `unknownFieldsOf`.
   */
  keepingField?: string;
}

/** A format's protobuf schema: fast generated decoders, and the reflection that they lack. */
export class ProtobufSchema {
  private readonly root: protobuf.Root;
  private readonly bulkFields: Set<protobuf.ReflectionObject>;
  private readonly operationLists: readonly protobuf.Field[];
  private readonly tolerantMessages: Set<protobuf.Type>;
  private readonly namedIntegers = new Map<protobuf.Field, protobuf.Enum>();
  private readonly entryTypes = new Map<protobuf.Field, protobuf.Type>();
  private readonly decoders = new Map<protobuf.Type, Decoder>();

  constructor(private readonly options: SchemaOptions) {
    this.root = protobuf.Root.fromJSON(options.descriptor);
    this.root.resolveAll();
    this.bulkFields = new Set(options.bulkFields?.map((name) => this.field(name)));
    this.operationLists = (options.operationLists ?? []).map((name) => this.field(name));
    this.tolerantMessages = new Set(options.tolerantMessages?.map((name) => this.type(name)));
    for (const [field, names] of Object.entries(options.namedIntegers ?? {})) {
      this.namedIntegers.set(this.field(field), this.root.lookupEnum(names));
    }
  }

  type(name: string): protobuf.Type {
    return this.root.lookupType(name);
  }

  isBulk(field: protobuf.Field): boolean {
    return this.bulkFields.has(field);
  }

  /** The numbers of its fields that hold operations. */
  operationListsOf(type: protobuf.Type): number[] {
    return this.operationLists.filter(({ parent }) => parent === type).map(({ id }) => id);
  }

  isTolerant(type: protobuf.Type): boolean {
    return this.tolerantMessages.has(type);
  }

  keepingFieldOf(type: protobuf.Type): protobuf.Field | undefined {
    const { keepingField } = this.options;
    return keepingField === undefined ? undefined : type.fields[keepingField];
  }

  enumOf(field: protobuf.Field): protobuf.Enum | undefined {
    const { resolvedType } = field;
    return resolvedType instanceof protobuf.Enum ? resolvedType : this.namedIntegers.get(field);
  }

  /** The type of the messages that a field is stored as. For a map, those are its entries. */
  messageTypeOf(field: protobuf.Field): protobuf.Type | undefined {
    if (field instanceof protobuf.MapField) return this.entryTypeOf(field);
    return field.resolvedType instanceof protobuf.Type ? field.resolvedType : undefined;
  }

  decode(type: protobuf.Type, bytes: Buffer): Message {
    const reader = new NameReader(bytes);
    reader.discardUnknown = this.options.keepingField === undefined;
    return this.decoderOf(type).decode(reader);
  }

  /** Decodes a message; undefined for bytes that are damaged. */
  tryToDecode(type: protobuf.Type, bytes: Buffer): Message | undefined {
    try {
      return this.decode(type, bytes);
    } catch {
      return undefined;
    }
  }

  /** Converts ranges of a message's fields, each once. Damaged ones give undefined. */
  sharing<Fields, Result>(
    type: protobuf.Type,
    convert: (fields: Fields) => Result | undefined,
  ): SharedBytes<Result | undefined> {
    return new SharedBytes((bytes) => {
      const fields = this.tryToDecode(type, bytes);
      return fields && convert(fields as Fields);
    });
  }

  private entryTypeOf(map: protobuf.Field & protobuf.MapField): protobuf.Type {
    let entry = this.entryTypes.get(map);
    if (entry) return entry;
    entry = new protobuf.Type(`MapEntry${this.entryTypes.size}`)
      .add(new protobuf.Field('key', 1, map.keyType))
      .add(new protobuf.Field('value', 2, map.resolvedType?.fullName ?? map.type));
    this.root.add(entry);
    for (const field of entry.fieldsArray) field.resolve();
    this.entryTypes.set(map, entry);
    return entry;
  }

  private field(name: string): protobuf.Field {
    const dot = name.lastIndexOf('.');
    const field = this.type(name.slice(0, dot)).fields[name.slice(dot + 1)];
    if (!field) throw new Error(`The schema has no field ${name}`);
    return field;
  }

  private decoderOf(type: protobuf.Type): Decoder {
    const decoder = this.decoders.get(type) ?? this.makeDecoder(type);
    this.decoders.set(type, decoder);
    return decoder;
  }

  private makeDecoder(type: protobuf.Type): Decoder {
    const name = type.fullName.slice(1);
    const step = (namespace: unknown, key: string): unknown => (namespace as Message)[key];
    const generated = name.split('.').reduce(step, this.options.decoders) as Decoder | undefined;
    const rules = this.options.nodeMessages?.[name];
    if (generated && !rules) return generated;
    const decoderOfField = (field: protobuf.Field): Decoder | undefined => {
      const inner = this.messageTypeOf(field);
      return inner && this.decoderOf(inner);
    };
    return new NodeDecoder(type, rules ?? {}, decoderOfField, generated);
  }
}

/** The numbers of the fields of a small binary message that its schema could not take. */
export function unknownFieldsOf({ $unknowns = [] }: { $unknowns?: Uint8Array[] }): number[] {
  return [...new Set($unknowns.map((field) => protobuf.Reader.create(field).uint32() >>> 3))];
}
