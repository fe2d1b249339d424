import { checkRange, type ByteSource } from './byte-source';

/** A stretch of a source, whose bytes are made whenever they are needed. */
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

  function indexAt(offset: number): number {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ends[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return {
    size,
    read(offset, length) {
      checkRange(size, offset, length);
      const result = Buffer.allocUnsafe(length);
      for (let index = indexAt(offset), filled = 0; filled < length; index++) {
        const start = ends[index] - pieces[index].size;
        filled += bytesOf(index).copy(result, filled, offset + filled - start);
      }
      return result;
    },
  };
}
