import protobuf from 'protobufjs/light.js';
import type { ByteSource } from '../byte-source';
import { InputError, endsEarly } from '../input-error';
import { checkLimit } from '../limits';
import { asBuffer } from '../text';
import { BulkField } from './bulk-field';
import { isSingularMessage, mergeField, singularMessagesIn } from './merge';
import { NO_NOTES, type DecodingNotes, type ItemOf, type SkippedField } from './notes';
import type { Message, ProtobufSchema } from './schema';
import { SMALL_FIELD, DamageError, WireType, contentOf, peekFields } from './wire';
import type { ByteRange, TakeBytes, WireCursor, WireField } from './wire';

/** How many bytes of small fields go to a decoder at once. */
const BATCH = 1 << 18;
/** A message with this many fields is unusual enough to be worth a second pass. */
const MANY_FIELDS = 250_000;
const NO_PARTS: readonly WireField[] = [];
const MapEntry = { key: 1, value: 2 } as const;

/** A message while it is being filled. */
interface Target {
  readonly type: protobuf.Type;
  readonly message: Message;
  readonly depth: number;
  /** The message is stored in one range, unless its field occurs more than once. */
  readonly ranges: readonly ByteRange[];
  singularMessages?: Map<protobuf.Field, WireField[]>;
}

/** Takes large messages apart field by field, and hands the small fields to the decoders. */
export class Walk implements DecodingNotes {
  private readonly bulk = new WeakMap<object, Map<string, BulkField>>();
  private readonly damaged = new WeakMap<object, string>();
  private decodedBytes = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly cursor: WireCursor,
    private readonly schema: ProtobufSchema,
    private readonly onProgress?: (fraction: number) => void,
  ) {}

  skipped<T extends object>(message: T, field: string): SkippedField<T> | undefined {
    return this.bulk.get(message)?.get(field)?.in<T>(this.source, this.schema);
  }

  *each<T extends object, Field extends keyof T & string>(
    message: T,
    field: Field,
    take?: TakeBytes,
  ): Iterable<ItemOf<T[Field]>> {
    const bulk = this.bulk.get(message)?.get(field);
    if (!bulk) return void (yield* NO_NOTES.each(message, field));
    const type = bulk.declared.resolvedType as protobuf.Type;
    for (const { start, end } of bulk.ranges()) {
      for (let offset = start; offset < end;) {
        const from = offset;
        if (take) offset = this.cursor.scanRun(bulk.declared.id, offset, end, take);
        if (offset === from) {
          const wire = this.cursor.fieldAt(offset);
          const isItem = wire.number === bulk.declared.id && wire.wireType === WireType.delimited;
          offset = wire.end;
          if (!isItem) continue;
          yield this.child(type, [wire], bulk.depth + 1) as ItemOf<T[Field]>;
        }
        this.advance(offset - from);
      }
    }
  }

  damage(message: object): string | undefined {
    return this.damaged.get(message);
  }

  message(type: protobuf.Type, ranges: readonly ByteRange[], depth: number): Message {
    checkLimit('messageDepth', depth);
    const target = { type, message: this.schema.decode(type, Buffer.alloc(0)), depth, ranges };
    try {
      for (const range of ranges) this.fill(target, range);
    } catch (error) {
      if (!(error instanceof DamageError) || !this.schema.isTolerant(type)) throw error;
      this.damaged.set(target.message, error.message);
    }
    return target.message;
  }

  /** The message that the contents of `parts` make together. */
  private child(type: protobuf.Type, parts: readonly WireField[], depth: number): Message {
    const size = parts.reduce((sum, { start, end }) => sum + end - start, 0);
    const ranges = parts.map(contentOf);
    if (size > SMALL_FIELD) return this.message(type, ranges, depth);
    const bytes = ranges.map(({ start, end }) => this.cursor.bytes(start, end));
    const whole = this.schema.tryToDecode(
      type,
      bytes.length === 1 ? bytes[0] : Buffer.concat(bytes),
    );
    return whole ?? this.message(type, ranges, depth);
  }

  private fill(target: Target, { start, end }: ByteRange): void {
    let batchStart = start;
    let offset = start;
    const flush = (next: number): void => {
      const from = batchStart;
      batchStart = next;
      if (from < offset) this.takeBatch(target, from, offset);
    };
    try {
      for (let count = 0; offset < end; count++) {
        if (count === MANY_FIELDS) this.countOperations(target.type, { start, end });
        const field = this.fieldWithin(target, offset, end);
        let next = field.end;
        if (this.needsOwnStep(target, field)) {
          flush(next);
          this.takeField(target, field);
          batchStart = next = this.skipRun(target, field, end);
        } else if (offset - batchStart > BATCH) {
          flush(offset);
        }
        offset = next;
      }
    } finally {
      // Flush after damage too, so that a tolerant message keeps the name that came before it.
      flush(end);
    }
  }

  /** Refuses too many of them while little memory has been spent. */
  private countOperations(type: protobuf.Type, { start, end }: ByteRange): void {
    const lists = this.schema.operationListsOf(type);
    if (lists.length === 0) return;
    let count = 0;
    for (const { number } of peekFields(this.cursor, start, end)) {
      if (lists.includes(number)) checkLimit('operations', ++count);
    }
  }

  private fieldWithin(target: Target, offset: number, end: number): WireField {
    let field: WireField;
    try {
      field = this.cursor.fieldAt(offset);
    } catch (error) {
      // Only the outermost message can be cut off; an inner one was seen to fit the file.
      if (target.depth === 0 || !(error instanceof InputError)) throw error;
      throw new DamageError(offset, `a malformed field in a ${target.type.name}`);
    }
    if (field.end <= end) return field;
    if (target.depth === 0) throw endsEarly(this.cursor.source.size, field.end);
    throw new DamageError(offset, `a field runs past the end of its ${target.type.name}`);
  }

  private needsOwnStep(target: Target, field: WireField): boolean {
    if (field.end - field.start > SMALL_FIELD) return true;
    const declared: protobuf.Field | undefined = target.type.fieldsById[field.number];
    if (!declared) return false;
    return this.schema.isBulk(declared) || this.partsOf(target, declared).length > 1;
  }

  private partsOf(target: Target, field: protobuf.Field): readonly WireField[] {
    if (!isSingularMessage(field)) return NO_PARTS;
    target.singularMessages ??= singularMessagesIn(this.cursor, target.type, target.ranges);
    return target.singularMessages.get(field) ?? NO_PARTS;
  }

  /** Decodes a range of small fields at once, or one by one to get as near to an error as can be. */
  private takeBatch(target: Target, start: number, end: number): void {
    this.advance(end - start);
    if (this.tryToMerge(target, start, end)) return;
    for (let offset = start; offset < end;) {
      const field = this.cursor.fieldAt(offset);
      if (!this.tryToMerge(target, field.start, field.end)) this.takeField(target, field);
      offset = field.end;
    }
  }

  /** Progress counts bytes, since lists are read in another order than the file has. */
  private advance(bytes: number): void {
    this.decodedBytes += bytes;
    this.onProgress?.(Math.min(this.decodedBytes / this.source.size, 1));
  }

  private takeField(target: Target, field: WireField): void {
    const declared: protobuf.Field | undefined = target.type.fieldsById[field.number];
    if (!declared) return;
    const { resolvedType } = declared;
    if (this.schema.isBulk(declared)) {
      this.skip(target, declared, field);
    } else if (resolvedType instanceof protobuf.Type && field.wireType === WireType.delimited) {
      this.takeMessage(target, declared, resolvedType, field);
    } else {
      checkLimit('fieldBytes', field.end - field.start);
      if (!this.tryToMerge(target, field.start, field.end)) {
        throw new DamageError(field.start, `${declared.name} cannot be decoded`);
      }
    }
  }

  private takeMessage(
    target: Target,
    declared: protobuf.Field,
    type: protobuf.Type,
    field: WireField,
  ): void {
    const { message, depth } = target;
    if (declared.map) {
      mergeField(message, declared, this.mapOfOne(target, declared, type, field));
    } else if (declared.repeated) {
      mergeField(message, declared, [this.message(type, [contentOf(field)], depth + 1)]);
    } else {
      const parts = this.partsOf(target, declared);
      if (parts.at(-1)?.start !== field.start) return;
      mergeField(message, declared, this.child(type, parts, depth + 1));
    }
  }

  /** The generated decoder is given the entry without its value, so that it spells the key. */
  private mapOfOne(
    target: Target,
    declared: protobuf.Field,
    valueType: protobuf.Type,
    entry: WireField,
  ): Message {
    const fields = [...peekFields(this.cursor, entry.payload, entry.end)];
    const key = fields.findLast(({ number }) => number === MapEntry.key);
    const isWhole = (fields.at(-1)?.end ?? entry.payload) === entry.end;
    if (!isWhole) throw new DamageError(entry.start, `an entry of ${declared.name} is malformed`);

    const keyOnly = new protobuf.Writer()
      .uint32(entry.number * 8 + WireType.delimited)
      .bytes(key ? this.cursor.bytes(key.start, key.end) : Buffer.alloc(0));
    const map = this.schema.decode(target.type, asBuffer(keyOnly.finish()))[declared.name];
    const parts = fields.filter(
      ({ number, wireType }) => number === MapEntry.value && wireType === WireType.delimited,
    );
    const value = this.child(valueType, parts, target.depth + 1);
    return Object.fromEntries(Object.keys(map as Message).map((name) => [name, value]));
  }

  private skip(target: Target, declared: protobuf.Field, field: WireField): void {
    const fields = this.bulk.get(target.message) ?? new Map<string, BulkField>();
    const bulk =
      fields.get(declared.name) ?? new BulkField(declared, field, target.depth, target.ranges);
    bulk.end = field.end;
    this.bulk.set(target.message, fields.set(declared.name, bulk));
    if (!(declared.resolvedType instanceof protobuf.Type)) this.advance(field.end - field.start);
  }

  /** Passes quickly over the small items that follow one of a bulk field, and gives where they end. */
  private skipRun({ type, message }: Target, field: WireField, end: number): number {
    const bulk = this.bulk.get(message)?.get(type.fieldsById[field.number]?.name);
    if (!bulk) return field.end;
    bulk.count++;
    bulk.end = this.cursor.scanRun(field.number, field.end, end, () => ++bulk.count > 0);
    if (this.schema.operationListsOf(type).includes(field.number))
      checkLimit('operations', bulk.count);
    return bulk.end;
  }

  private tryToMerge({ type, message }: Target, start: number, end: number): boolean {
    const part = this.schema.tryToDecode(type, this.cursor.bytes(start, end));
    if (!part) return false;
    for (const field of type.fieldsArray) {
      if (Object.hasOwn(part, field.name)) mergeField(message, field, part[field.name]);
    }
    return true;
  }
}
