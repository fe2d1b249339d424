import protobuf from 'protobufjs/light.js';
import { formatCount } from '../../contract/wording';
import type { ByteSource } from '../byte-source';
import { InputError, endsEarly } from '../input-error';
import { decodeName } from '../text';

export const WireType = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 } as const;

/** Fields up to this size are decoded whole; larger ones are walked or skipped. */
export const SMALL_FIELD = 4096;

/** Where one field lies: its tag at `start`, and its content from `payload` to `end`. */
export interface WireField {
  readonly number: number;
  readonly wireType: number;
  readonly start: number;
  readonly payload: number;
  readonly end: number;
}

export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** A binary message whose bulk fields are costly to read. */
export interface OutlinedSource {
  readonly source: ByteSource;
  /** The source with zeros for the large bulk fields, which is enough to find the fields. */
  readonly outline: ByteSource;
}

/** Is offered the content of a field, and says whether it took it. */
export type TakeBytes = (bytes: Buffer, start: number, end: number) => boolean;

export function contentOf({ payload, end }: WireField): ByteRange {
  return { start: payload, end };
}

export class DamageError extends InputError {
  constructor(offset: number, error: string) {
    super(`it is damaged at byte ${formatCount(offset)}: ${error}`);
  }
}

/** Keeps names that are not valid UTF-8 distinct from one another. */
export class NameReader extends protobuf.BufferReader {
  override string(): string {
    const start = this.pos;
    const text = super.string();
    if (!text.includes('\ufffd')) return text;
    this.pos = start;
    return decodeName(this.bytes() as Buffer);
  }

  /** proto3's decoders would refuse such a name, and the model with it. */
  override stringVerify(): string {
    return this.string();
  }
}

const MIN_WINDOW = 4096;
const MAX_WINDOW = 1 << 20;
/** A tag and a 64-bit varint. */
const MAX_HEADER_BYTES = 15;

/**
 * Reads protobuf fields at any offset through a window. The window grows while reading goes on in
 * sequence and shrinks after a jump, so skipping a weight costs one small read.
 */
export class WireCursor {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;
  private reader = new protobuf.Reader(this.window);

  constructor(readonly source: ByteSource) {}

  /** The field whose tag is at `start`. Its end is as declared, and may lie beyond the source. */
  fieldAt(start: number): WireField {
    const reader = this.readerAt(start);
    let tag: number;
    let payload: number;
    let length: number | undefined;
    try {
      tag = reader.tag();
      const declared = (tag & 7) === WireType.delimited ? readLength(reader) : undefined;
      payload = this.windowStart + reader.pos;
      length = declared ?? scalarLength(reader, tag & 7);
    } catch {
      const isCutOff = start + MAX_HEADER_BYTES > this.source.size;
      throw isCutOff ? endsEarly(this.source.size) : new DamageError(start, 'a malformed number');
    }
    if (length === undefined || tag >>> 3 === 0) {
      throw new DamageError(start, 'no protobuf field starts there');
    }
    return { number: tag >>> 3, wireType: tag & 7, start, payload, end: payload + length };
  }

  /**
   * Offers the small, length-delimited fields of one number that follow one another from `start`
   * within the window. Gives the offset of the first field that was not taken.
   */
  scanRun(number: number, start: number, end: number, take: TakeBytes): number {
    if (start >= end) return start;
    this.readerAt(start);
    const { window, windowStart } = this;
    const tag = (number << 3) | WireType.delimited;
    const limit = Math.min(end - windowStart, window.length);
    let at = start - windowStart;
    while (tag < 0x80 && at + 3 <= limit && window[at] === tag) {
      const isShort = window[at + 1] < 0x80;
      const length = isShort ? window[at + 1] : (window[at + 1] & 0x7f) | (window[at + 2] << 7);
      const payload = at + (isShort ? 2 : 3);
      if (length > SMALL_FIELD || payload + length > limit) break;
      if (!take(window, payload, payload + length)) break;
      at = payload + length;
    }
    return windowStart + at;
  }

  /** A reader that stands at `offset` and has at least one number's bytes ahead of it. */
  readerAt(offset: number): protobuf.Reader {
    const windowEnd = this.windowStart + this.window.length;
    const needed = Math.min(offset + MAX_HEADER_BYTES, this.source.size);
    if (offset < this.windowStart || needed > windowEnd) {
      const isSequential = offset >= this.windowStart && offset < windowEnd + MIN_WINDOW;
      const wanted = isSequential ? Math.min(this.window.length * 2, MAX_WINDOW) : 0;
      const length = Math.min(Math.max(wanted, MIN_WINDOW), this.source.size - offset);
      this.window = this.source.read(offset, length);
      this.windowStart = offset;
      this.reader = new protobuf.Reader(this.window);
    }
    this.reader.pos = offset - this.windowStart;
    return this.reader;
  }

  bytes(start: number, end: number): Buffer {
    const from = start - this.windowStart;
    const to = end - this.windowStart;
    const isInWindow = from >= 0 && to <= this.window.length;
    return isInWindow ? this.window.subarray(from, to) : this.source.read(start, end - start);
  }
}

/** Lengths are read as 64 bits, because a field may be longer than protobuf's own 2 GiB. */
export function readLength(reader: protobuf.Reader): number {
  const { low, high } = reader.uint64();
  return (high >>> 0) * 2 ** 32 + (low >>> 0);
}

function scalarLength(reader: protobuf.Reader, wireType: number): number | undefined {
  if (wireType === WireType.fixed32) return 4;
  if (wireType === WireType.fixed64) return 8;
  if (wireType !== WireType.varint) return undefined;
  const start = reader.pos;
  reader.uint64();
  return reader.pos - start;
}

/**
 * The fields of a message, for recognising a format. It stops quietly at damage, and the last
 * field may end beyond `end`.
 */
export function* peekFields(cursor: WireCursor, start: number, end: number): Generator<WireField> {
  const limit = Math.min(end, cursor.source.size);
  for (let offset = start; offset < limit;) {
    let field: WireField;
    try {
      field = cursor.fieldAt(offset);
    } catch (error) {
      if (error instanceof DamageError || offset + MAX_HEADER_BYTES > limit) return;
      throw error;
    }
    yield field;
    offset = field.end;
  }
}

/** How much of a name is looked at, when recognising a format. */
const MAX_PEEKED_TEXT = 1024;

export function peekString(cursor: WireCursor, { start, end }: ByteRange): string {
  return cursor.bytes(start, Math.min(end, start + MAX_PEEKED_TEXT, cursor.source.size)).toString();
}

/** An embedded message has control characters for its tags and lengths. */
export function isText(cursor: WireCursor, field: WireField): boolean {
  const isDelimited = field.wireType === WireType.delimited;
  return isDelimited && !/[^ -\uffff]/.test(peekString(cursor, contentOf(field)));
}
