import type protobuf from 'protobufjs/light.js';
import { sliceSource, type ByteSource } from '../byte-source';
import { checkLimit } from '../limits';
import { decodeName } from '../text';
import { SMALL_FIELD, WireType, contentOf, peekFields } from './wire';
import type { ByteRange, WireCursor, WireField } from './wire';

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

  /** The field with its tag. A large one is read only when it is wanted. */
  get whole(): Buffer | ByteSource {
    const { start, end } = this.wire;
    const { cursor } = this.owner;
    return end - start > SMALL_FIELD
      ? sliceSource(cursor.source, start, end - start)
      : Buffer.from(cursor.bytes(start, end));
  }

  get content(): ByteSource {
    const { payload, end } = this.wire;
    return sliceSource(this.owner.cursor.source, payload, end - payload);
  }

  get text(): string {
    checkLimit('fieldBytes', this.wire.end - this.wire.payload);
    return decodeName(this.owner.cursor.bytes(this.wire.payload, this.wire.end));
  }

  /** The message that the field holds, if it holds one. */
  get message(): RawMessage | undefined {
    const type = this.declared?.resolvedType;
    if (!type || !('fields' in type) || this.wire.wireType !== WireType.delimited) return undefined;
    return new RawMessage(this.owner.cursor, type, [contentOf(this.wire)], this.owner.depth + 1);
  }
}

/** A message as it is stored, for copying parts of it without decoding and encoding them. */
export class RawMessage {
  readonly fields: readonly RawField[];

  constructor(
    readonly cursor: WireCursor,
    readonly type: protobuf.Type,
    private readonly ranges: readonly ByteRange[],
    readonly depth = 0,
  ) {
    checkLimit('messageDepth', depth);
    this.fields = ranges
      .flatMap(({ start, end }) => [...peekFields(cursor, start, end)])
      .map((wire) => new RawField(this, wire));
  }

  all(name: string): RawField[] {
    return this.fields.filter((field) => field.name === name);
  }

  text(name: string): string {
    return this.all(name).at(-1)?.text ?? '';
  }

  messages(name: string): RawMessage[] {
    return this.all(name).flatMap(({ message }) => message ?? []);
  }

  /** A singular one, which is the merger of all its occurrences. */
  message(name: string): RawMessage | undefined {
    const parts = this.messages(name);
    if (parts.length < 2) return parts[0];
    const ranges = parts.flatMap((part) => part.ranges);
    return new RawMessage(this.cursor, parts[0].type, ranges, this.depth + 1);
  }

  /** The stored bytes of the fields that `isWanted`, to decode. */
  bytesOf(isWanted: (field: RawField) => boolean): Buffer {
    const wanted = this.fields.filter(isWanted).map(({ wire }) => wire);
    for (const { start, end } of wanted) checkLimit('fieldBytes', end - start);
    return Buffer.concat(wanted.map(({ start, end }) => this.cursor.bytes(start, end)));
  }
}
