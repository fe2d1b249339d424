import { viewOf } from './byte-source';
import { LIMITS, checkLimit } from './limits';
import { decodeName } from './text';

const FIRST_CAPACITY = 1 << 10;
const EMPTY_SLOT = 0;
const HIGH_BITS = 0x80808080;
/** A file cannot be made to collide under a seed that it does not know. Ids do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

export type ByteStringId = number;

/** Short byte strings, such as names, end to end in one buffer outside the JavaScript heap. */
export class ByteTable {
  count = 0;

  private buffer = Buffer.allocUnsafeSlow(FIRST_CAPACITY);
  private view = viewOf(this.buffer);
  /** String `id` lies from `offsets[id]` to `offsets[id + 1]`. */
  private offsets = new Int32Array(FIRST_CAPACITY);
  /** An open-addressing hash table of the interned strings: pairs of a hash and `id + 1`. */
  private slots = new Int32Array(FIRST_CAPACITY);
  private interned = 0;
  private source: Buffer = this.buffer;
  private sourceView = this.view;
  private isLatestAscii = true;

  get byteLength(): number {
    return this.offsets[this.count];
  }

  /** Stores a copy of the bytes from `start` to `end`. */
  add(bytes: Buffer, start: number, end: number): ByteStringId {
    this.stage(bytes, start, end);
    return this.commit(end - start);
  }

  /** Adds a name. Bytes that are not UTF-8 are stored as the text that they are shown as. */
  addName(bytes: Buffer, start: number, end: number): ByteStringId {
    this.stage(bytes, start, end);
    return this.isLatestAscii
      ? this.commit(end - start)
      : this.addText(decodeName(bytes.subarray(start, end)));
  }

  addText(text: string): ByteStringId {
    this.reserve(Buffer.byteLength(text));
    return this.commit(this.buffer.write(text, this.byteLength));
  }

  /** Adds bytes so that equal ones get the same id. */
  intern(bytes: Buffer, start: number, end: number): ByteStringId {
    return this.findOrCommit(this.stage(bytes, start, end), end - start);
  }

  internName(bytes: Buffer, start: number, end: number): ByteStringId {
    const hash = this.stage(bytes, start, end);
    return this.isLatestAscii
      ? this.findOrCommit(hash, end - start)
      : this.internText(decodeName(bytes.subarray(start, end)));
  }

  internText(text: string): ByteStringId {
    this.reserve(Buffer.byteLength(text));
    const start = this.byteLength;
    return this.intern(this.buffer, start, start + this.buffer.write(text, start));
  }

  bytesOf(id: ByteStringId): Buffer {
    return this.buffer.subarray(this.offsets[id], this.offsets[id + 1]);
  }

  lengthOf(id: ByteStringId): number {
    return this.offsets[id + 1] - this.offsets[id];
  }

  /** Decodes a string, or only its first `length` bytes. */
  textOf(id: ByteStringId, length = this.lengthOf(id)): string {
    const start = this.offsets[id];
    return this.buffer.toString('utf8', start, start + length);
  }

  /** The position in a string of the last such byte, or -1. */
  lastIndexOf(id: ByteStringId, byte: number): number {
    const start = this.offsets[id];
    let at = this.offsets[id + 1] - 1;
    while (at >= start && this.buffer[at] !== byte) at--;
    return at - start;
  }

  /** Whether the first `length` bytes of two strings are equal. */
  startAlike(a: ByteStringId, b: ByteStringId, length: number): boolean {
    return this.areEqual(this.offsets[a], this.offsets[b], length);
  }

  /** A test of whether a string is this text, which need not decode it. */
  matcherOf(text: string): (id: ByteStringId) => boolean {
    const bytes = Buffer.from(text);
    return (id) => {
      const start = this.offsets[id];
      let at = this.offsets[id + 1] - start;
      if (at !== bytes.length) return false;
      // Names that are alike mostly differ near their ends.
      while (at > 0 && this.buffer[start + at - 1] === bytes[at - 1]) at--;
      return at === 0;
    };
  }

  /** Copies bytes to the end of the buffer, a word at a time, and gives their hash. */
  private stage(bytes: Buffer, start: number, end: number): number {
    if (bytes !== this.source) [this.source, this.sourceView] = [bytes, viewOf(bytes)];
    this.reserve(end - start);
    const { view, sourceView } = this;
    let to = this.offsets[this.count];
    let hash = SEED;
    let bits = 0;
    let at = start;
    for (; at + 4 <= end; at += 4, to += 4) {
      const word = sourceView.getInt32(at, true);
      view.setInt32(to, word, true);
      bits |= word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (; at < end; at++, to++) {
      view.setUint8(to, bytes[at]);
      bits |= bytes[at];
      hash = Math.imul(hash ^ bytes[at], 0x85ebca6b) + 1;
    }
    this.isLatestAscii = (bits & HIGH_BITS) === 0;
    // 30 bits, which V8 passes around without boxing them.
    return (hash ^ (hash >>> 16)) & 0x3fffffff;
  }

  private findOrCommit(hash: number, length: number): ByteStringId {
    const { slots, offsets } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== EMPTY_SLOT; slot = (slot + 2) & mask) {
      const id = slots[slot + 1] - 1;
      const isCandidate = slots[slot] === hash && offsets[id + 1] - offsets[id] === length;
      if (isCandidate && this.areEqual(offsets[id], offsets[this.count], length)) return id;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count + 1;
    if (4 * ++this.interned > slots.length) this.rehash();
    return this.commit(length);
  }

  private areEqual(a: number, b: number, length: number): boolean {
    const { view } = this;
    let at = 0;
    for (; at + 4 <= length; at += 4) {
      if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
    }
    for (; at < length; at++) if (view.getUint8(a + at) !== view.getUint8(b + at)) return false;
    return true;
  }

  private commit(length: number): ByteStringId {
    const id = this.count++;
    if (this.count === this.offsets.length) this.offsets = doubled(this.offsets);
    this.offsets[id + 1] = this.offsets[id] + length;
    return id;
  }

  private reserve(length: number): void {
    const needed = this.offsets[this.count] + length;
    if (needed <= this.buffer.length) return;
    checkLimit('nameBytes', needed);
    const buffer = Buffer.allocUnsafeSlow(Math.min(2 * needed, LIMITS.nameBytes.max));
    this.buffer.copy(buffer, 0, 0, this.byteLength);
    [this.buffer, this.view] = [buffer, viewOf(buffer)];
  }

  private rehash(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === EMPTY_SLOT) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== EMPTY_SLOT) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

/** A copy with twice the room. */
export function doubled(numbers: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}
