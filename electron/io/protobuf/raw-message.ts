import type protobuf from 'protobufjs/light.js';
import { sliceSource, type ByteSource } from '../byte-source';
import { checkLimit } from '../limits';
import { decodeName } from '../text';
import type { Message, ProtobufSchema } from './schema';
import { DamageError, SMALL_FIELD, WireCursor, WireType, contentOf, peekFields } from './wire';
import type { ByteRange, WireField } from './wire';

/** One occurrence of a field, as it is stored. */
export class RawField {
  /** The field's declaration; undefined if the schema does not know it. */
  readonly declared: protobuf.Field | undefined;

  constructor(
    readonly owner: RawMessage,
    readonly wire: WireField,
  ) {
    this.declared = owner.type.fieldsById[wire.number];
  }

  get name(): string {
    return this.declared?.name ?? '';
  }

  /** The field with its tag. */
  get whole(): Buffer | ByteSource {
    return this.owner.copy(this.wire);
  }

  get content(): ByteSource {
    const { payload, end } = this.wire;
    return sliceSource(this.owner.cursor.source, payload, end - payload);
  }

  get text(): string {
    checkLimit('fieldBytes', this.wire.end - this.wire.payload);
    return decodeName(this.owner.cursor.bytes(this.wire.payload, this.wire.end));
  }

  get isSingularMessage(): boolean {
    return this.messageType !== undefined && !this.declared?.repeated && !this.declared?.map;
  }

  /**
   * The message that the field holds, if it holds one. For a map that is an entry, and for a
   * singular field the merger of all its occurrences.
   */
  get message(): RawMessage | undefined {
    const { owner, messageType } = this;
    if (!messageType) return undefined;
    const parts = this.isSingularMessage ? owner.all(this.name) : [this];
    const ranges = parts.filter((part) => part.messageType).map(({ wire }) => contentOf(wire));
    return new RawMessage(owner.cursor, owner.schema, messageType, ranges, owner.depth + 1);
  }

  /** False only if no string in the field can contain `text`, which saves looking into it. */
  mayContain(text: string): boolean {
    const { payload, end } = this.wire;
    // A name that is not UTF-8 is shown with escapes, which its bytes lack.
    if (end - payload > SMALL_FIELD || text.includes('\\x')) return true;
    return this.owner.cursor.bytes(payload, end).includes(text);
  }

  private get messageType(): protobuf.Type | undefined {
    const { declared, wire, owner } = this;
    if (!declared || wire.wireType !== WireType.delimited) return undefined;
    return owner.schema.messageTypeOf(declared);
  }
}

/** A message as it is stored, for copying parts of it without decoding and encoding them. */
export class RawMessage {
  private listed: readonly RawField[] | undefined;

  constructor(
    readonly cursor: WireCursor,
    readonly schema: ProtobufSchema,
    readonly type: protobuf.Type,
    readonly ranges: readonly ByteRange[],
    readonly depth = 0,
  ) {
    checkLimit('messageDepth', depth);
  }

  /** The message that fills a source. */
  static of(source: ByteSource, schema: ProtobufSchema, typeName: string): RawMessage {
    const whole = { start: 0, end: source.size };
    return new RawMessage(new WireCursor(source), schema, schema.type(typeName), [whole]);
  }

  get fields(): readonly RawField[] {
    return (this.listed ??= this.ranges.flatMap((range) => [...this.fieldsIn(range)]));
  }

  /** The fields one by one, so that a graph's are never all in memory. */
  *fieldsIn({ start, end }: ByteRange): Generator<RawField> {
    for (const wire of peekFields(this.cursor, start, end)) yield new RawField(this, wire);
  }

  all(name: string): RawField[] {
    return this.fields.filter((field) => field.name === name);
  }

  text(name: string): string {
    return this.all(name).at(-1)?.text ?? '';
  }

  texts(name: string): string[] {
    return this.all(name).map(({ text }) => text);
  }

  messages(name: string): RawMessage[] {
    return this.all(name).flatMap(({ message }) => message ?? []);
  }

  message(name: string): RawMessage | undefined {
    return this.all(name).at(-1)?.message;
  }

  /** Decodes the fields that `isWanted`. */
  decode(isWanted: (field: RawField) => boolean): Message {
    const wanted = this.fields.filter(isWanted).map(({ wire }) => wire);
    for (const { start, end } of wanted) checkLimit('fieldBytes', end - start);
    const bytes = Buffer.concat(wanted.map(({ start, end }) => this.cursor.bytes(start, end)));
    const message = this.schema.tryToDecode(this.type, bytes);
    if (!message) throw new DamageError(wanted[0].start, `a ${this.type.name} cannot be decoded`);
    return message;
  }

  /** Some of its stored bytes. Many are read only when they are wanted. */
  copy({ start, end }: ByteRange): Buffer | ByteSource {
    return end - start > SMALL_FIELD
      ? sliceSource(this.cursor.source, start, end - start)
      : Buffer.from(this.cursor.bytes(start, end));
  }
}
