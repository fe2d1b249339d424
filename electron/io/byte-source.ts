import { bisectRight } from 'd3';
import type { Job } from '../contract/job';
import { InputError } from './input-error';

/** Bytes that are read by offset, so that a source may be far larger than any buffer. */
export interface ByteSource {
  readonly size: number;
  /** The source that a slice is cut from, which is itself no slice, and where in that it starts. */
  readonly origin?: { readonly root: ByteSource; readonly start: number };
  /** Holds the bytes to their checksum, where they have one. Throws an `InputError` if damaged. */
  readonly verify?: () => Job<void>;
  /** Exactly `length` bytes, or an `InputError`. The result must not be changed. */
  read(offset: number, length: number): Buffer;
}

export function checkRange(size: number, offset: number, length: number): void {
  if (offset < 0 || length < 0 || !(offset + length <= size)) {
    throw new InputError(`${length} bytes at offset ${offset} lie beyond the end (${size} bytes)`);
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bufferSource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read(offset, length) {
      checkRange(bytes.length, offset, length);
      return Buffer.from(bytes.buffer, bytes.byteOffset + offset, length);
    },
  };
}

export function sliceSource(source: ByteSource, start: number, size: number): ByteSource {
  checkRange(source.size, start, size);
  const { root = source, start: base = 0 } = source.origin ?? {};
  return {
    size,
    origin: { root, start: base + start },
    verify: source.verify,
    read(offset, length) {
      checkRange(size, offset, length);
      return source.read(start + offset, length);
    },
  };
}

const ROOT_IDS = new WeakMap<ByteSource, number>();
let rootCount = 0;

/** Equal for slices that are the same bytes of the same file, however they were reached. */
export function placeOf({ origin, size }: ByteSource): string | undefined {
  if (!origin || size === 0) return undefined;
  if (!ROOT_IDS.has(origin.root)) ROOT_IDS.set(origin.root, rootCount++);
  return `${ROOT_IDS.get(origin.root)}:${origin.start}+${size}`;
}

/** A source whose bytes are made when they are first read. */
export function lazySource(size: number, make: () => Uint8Array): ByteSource {
  let made: ByteSource | undefined;
  return { size, read: (offset, length) => (made ??= bufferSource(make())).read(offset, length) };
}

/** The first `length` bytes, or all of a shorter source. */
export function prefixOf(source: ByteSource, length: number): Buffer {
  return source.read(0, Math.min(length, source.size));
}

/** A range of a source, whose bytes are made whenever they are needed. */
export interface Piece {
  readonly size: number;
  bytes(): Buffer;
}

/** Pieces end to end. Only the one that was read last is kept. */
export function piecedSource(pieces: readonly Piece[]): ByteSource {
  let size = 0;
  const ends = pieces.map((piece) => (size += piece.size));
  let last: { index: number; bytes: Buffer } | undefined;

  function bytesOf(index: number): Buffer {
    if (last?.index !== index) last = { index, bytes: pieces[index].bytes() };
    return last.bytes;
  }

  return {
    size,
    read(offset, length) {
      checkRange(size, offset, length);
      const result = Buffer.allocUnsafe(length);
      for (let index = bisectRight(ends, offset), filled = 0; filled < length; index++) {
        const start = ends[index] - pieces[index].size;
        filled += bytesOf(index).copy(result, filled, offset + filled - start);
      }
      return result;
    },
  };
}
