import protobuf from 'protobufjs/light.js';
import { sliceSource, type ByteSource } from '../byte-source';
import { InputError } from '../input-error';
import { checkLimit } from '../limits';
import type { Message, ProtobufSchema } from './schema';
import { DamageError, WireCursor, WireType, peekFields, type WireField } from './wire';

/** A bulk field that was left in the file. */
export interface SkippedField<T> {
  /** Its content, if that is one stretch of bytes or packed numbers. */
  readonly payload: ByteSource | undefined;
  /** Reads it after all, into a message of the type that held it. */
  decode(): T;
}

type Lists<Field extends string, Item> = { [Name in Field]?: Item[] | null };

/** What decoding found beyond the messages themselves. */
export interface DecodingNotes {
  skipped<T extends object>(message: T, field: keyof T & string): SkippedField<T> | undefined;
  /** The messages of a repeated field. Those that were left in the file are decoded one at a time. */
  each<Field extends string, Item>(message: Lists<Field, Item>, field: Field): Iterable<Item>;
  /** Why a tolerant message is incomplete. */
  damage(message: object): string | undefined;
}

/** For messages that were not decoded from protobuf. */
export const NO_NOTES: DecodingNotes = {
  skipped: () => undefined,
  each: (message, field) => message[field] ?? [],
  damage: () => undefined,
};

export interface Decoded<T> {
  readonly message: T;
  readonly notes: DecodingNotes;
}

/** Fields up to this size go to the generated decoders whole; larger ones are walked or skipped. */
const SMALL_FIELD = 4096;
/** How many bytes of small fields go to a decoder at once. */
const BATCH = 1 << 18;

/** Decodes a message of any size, without reading its large bulk fields. */
export function decodeByOffset<T>(
  source: ByteSource,
  schema: ProtobufSchema,
  typeName: string,
  onProgress?: (fraction: number) => void,
): Decoded<T> {
  const walk = new Walk(source, schema, onProgress);
  return { message: walk.message(schema.type(typeName), 0, source.size, 0) as T, notes: walk };
}

/** A message while it is being filled. */
interface Target {
  readonly type: protobuf.Type;
  readonly message: Message;
  readonly depth: number;
}

/** From the first occurrence of a bulk field in its message to the last. */
interface BulkSpan {
  readonly type: protobuf.Type;
  readonly first: WireField;
  readonly depth: number;
  end: number;
}

class Walk implements DecodingNotes {
  private readonly cursor: WireCursor;
  private readonly bulk = new Map<object, Map<string, BulkSpan>>();
  private readonly damaged = new Map<object, string>();

  constructor(
    private readonly source: ByteSource,
    private readonly schema: ProtobufSchema,
    private readonly onProgress?: (fraction: number) => void,
  ) {
    this.cursor = new WireCursor(source);
  }

  skipped<T extends object>(message: T, field: string): SkippedField<T> | undefined {
    const span = this.bulk.get(message)?.get(field);
    if (!span) return undefined;
    const { type, first, end } = span;
    const { source, schema } = this;
    const isOneStretch = first.end === end && first.wireType === WireType.delimited;
    return {
      payload: isOneStretch ? sliceSource(source, first.payload, end - first.payload) : undefined,
      decode() {
        checkLimit('fieldBytes', end - first.start);
        const bytes = source.read(first.start, end - first.start);
        try {
          return schema.decode(type, bytes) as T;
        } catch {
          throw new DamageError(first.start, `${field} cannot be decoded`);
        }
      },
    };
  }

  *each<Field extends string, Item>(message: Lists<Field, Item>, field: Field): Iterable<Item> {
    const span = this.bulk.get(message)?.get(field);
    if (!span) return yield* message[field] ?? [];
    const type = span.type.fields[field].resolvedType as protobuf.Type;
    for (const wire of peekFields(this.cursor, span.first.start, span.end)) {
      if (wire.number !== span.first.number || wire.wireType !== WireType.delimited) continue;
      this.onProgress?.(wire.end / this.source.size);
      const isSmall = wire.end - wire.start <= SMALL_FIELD;
      const whole = isSmall ? this.tryToDecode(type, wire.payload, wire.end) : undefined;
      yield (whole ?? this.message(type, wire.payload, wire.end, span.depth + 1)) as Item;
    }
  }

  damage(message: object): string | undefined {
    return this.damaged.get(message);
  }

  message(type: protobuf.Type, start: number, end: number, depth: number): Message {
    checkLimit('messageDepth', depth);
    const target = { type, message: this.schema.decode(type, Buffer.alloc(0)), depth };
    try {
      this.fill(target, start, end);
    } catch (error) {
      if (!(error instanceof DamageError) || !this.schema.isTolerant(type)) throw error;
      this.damaged.set(target.message, error.message);
    }
    return target.message;
  }

  private fill(target: Target, start: number, end: number): void {
    let batchStart = start;
    let offset = start;
    const flush = (next: number): void => {
      const from = batchStart;
      batchStart = next;
      if (from < offset) this.takeBatch(target, from, offset);
    };
    try {
      while (offset < end) {
        const field = this.fieldWithin(target, offset, end);
        if (this.needsOwnStep(target.type, field)) {
          flush(field.end);
          this.takeField(target, field);
        } else if (offset - batchStart > BATCH) {
          flush(offset);
        }
        offset = field.end;
      }
    } finally {
      // Also after damage, so that a tolerant message keeps the name that came before it.
      flush(end);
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
    if (target.depth === 0) throw this.cursor.cutOff(field.end);
    throw new DamageError(offset, `a field runs past the end of its ${target.type.name}`);
  }

  private needsOwnStep(type: protobuf.Type, field: WireField): boolean {
    if (field.end - field.start > SMALL_FIELD) return true;
    const declared = type.fieldsById[field.number];
    return declared !== undefined && this.schema.isBulk(declared);
  }

  /** Decodes a stretch of small fields at once, or one by one to get as near to a fault as can be. */
  private takeBatch(target: Target, start: number, end: number): void {
    this.onProgress?.(end / this.source.size);
    if (this.tryToMerge(target, start, end)) return;
    for (let offset = start; offset < end;) {
      const field = this.cursor.fieldAt(offset);
      if (!this.tryToMerge(target, field.start, field.end)) this.takeField(target, field);
      offset = field.end;
    }
  }

  private takeField(target: Target, field: WireField): void {
    const declared: protobuf.Field | undefined = target.type.fieldsById[field.number];
    if (!declared) return;
    const { resolvedType } = declared;
    if (this.schema.isBulk(declared)) {
      this.skip(target, declared.name, field);
    } else if (resolvedType instanceof protobuf.Type && field.wireType === WireType.delimited) {
      const child = this.message(resolvedType, field.payload, field.end, target.depth + 1);
      mergeField(target.message, declared, declared.repeated ? [child] : child);
    } else {
      checkLimit('fieldBytes', field.end - field.start);
      if (!this.tryToMerge(target, field.start, field.end)) {
        throw new DamageError(field.start, `${declared.name} cannot be decoded`);
      }
    }
  }

  private skip({ type, message, depth }: Target, name: string, field: WireField): void {
    const spans = this.bulk.get(message) ?? new Map<string, BulkSpan>();
    const span = spans.get(name) ?? { type, depth, first: field, end: field.end };
    span.end = field.end;
    this.bulk.set(message, spans.set(name, span));
  }

  private tryToDecode(type: protobuf.Type, start: number, end: number): Message | undefined {
    const bytes = this.cursor.bytes(start, end);
    try {
      return this.schema.decode(type, bytes);
    } catch {
      return undefined;
    }
  }

  private tryToMerge({ type, message }: Target, start: number, end: number): boolean {
    const part = this.tryToDecode(type, start, end);
    if (!part) return false;
    for (const field of type.fieldsArray) {
      if (Object.hasOwn(part, field.name)) mergeField(message, field, part[field.name]);
    }
    return true;
  }
}

function mergeField(message: Message, field: protobuf.Field, value: unknown): void {
  const known = message[field.name];
  if (field.repeated && Array.isArray(known) && known.length > 0) {
    for (const item of value as unknown[]) known.push(item);
  } else {
    message[field.name] = value;
  }
}
