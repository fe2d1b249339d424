// Nodes are nearly all of a large model, and mostly names with a rest that many of them share. So
// names are taken as ranges of bytes, and each distinct rest is decoded once.
import type protobuf from 'protobufjs/light.js';
import { ByteTable } from '../byte-table';
import { WireType } from './wire';

/** Longer ranges are seldom repeated. */
const MAX_SHARED_BYTES = 1024;

/** The one-byte tag of a length-delimited field. */
export function tagOf(type: protobuf.Type, field: string): number {
  return (type.fields[field].id << 3) | WireType.delimited;
}

/** Steps through the length-delimited fields of one small message without allocating. */
export class FieldScanner {
  bytes: Buffer = Buffer.alloc(0);
  /** The content of the field that was taken last. The next field starts at its end. */
  start = 0;
  end = 0;
  messageEnd = 0;

  reset(bytes: Buffer, start: number, end: number): void {
    this.bytes = bytes;
    this.start = this.end = start;
    this.messageEnd = end;
  }

  /** Takes the next field if it has this tag and is whole. */
  take(tag: number): boolean {
    const { bytes, end: at } = this;
    if (at + 2 > this.messageEnd || bytes[at] !== tag) return false;
    const isShort = bytes[at + 1] < 0x80;
    if (!isShort && !(bytes[at + 2] < 0x80)) return false;
    const start = at + (isShort ? 2 : 3);
    const end = start + (isShort ? bytes[at + 1] : (bytes[at + 1] & 0x7f) | (bytes[at + 2] << 7));
    if (end > this.messageEnd) return false;
    this.start = start;
    this.end = end;
    return true;
  }

  /** Passes over the fields that are single varints. */
  skipVarints(): void {
    const { bytes } = this;
    while (this.end < this.messageEnd && (bytes[this.end] & 0x87) === WireType.varint) {
      do this.end++;
      while (bytes[this.end] >= 0x80);
      this.end++;
    }
  }
}

/** Gives the same result for the same bytes. */
export class SharedBytes<Result> {
  private readonly known = new ByteTable();
  private readonly results: Result[] = [];

  constructor(private readonly decode: (bytes: Buffer) => Result) {}

  of(bytes: Buffer, start: number, end: number): Result {
    if (end - start > MAX_SHARED_BYTES) return this.decode(bytes.subarray(start, end));
    const id = this.known.intern(bytes, start, end);
    return (this.results[id] ??= this.decode(this.known.bytesOf(id)));
  }
}
