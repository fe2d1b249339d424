// A file that is being written is a list of chunks, so that its weights are never all in memory.
import { bisectRight } from 'd3';
import type { Job } from '../../contract/job';
import { bufferSource, checkRange, type ByteSource } from '../../io/byte-source';
import type { Write } from '../../io/write';
import { subJob } from '../../model/job';

/** A range of a file: bytes at hand, or bytes that are read only while they are written. */
export type Chunk = Uint8Array | ByteSource;

const BLOCK_BYTES = 1 << 22;

export function isChunk(value: unknown): value is Chunk {
  return value instanceof Uint8Array || (value instanceof Object && 'read' in value);
}

export function sizeOf(chunks: readonly Chunk[]): number {
  return chunks.reduce((sum, each) => sum + ('size' in each ? each.size : each.length), 0);
}

/** The chunks end to end, so that a file can be read before, or without, being written. */
export function joinChunks(chunks: readonly Chunk[]): ByteSource {
  const parts = chunks.map((chunk) => ('size' in chunk ? chunk : bufferSource(chunk)));
  let size = 0;
  const ends = parts.map((part) => (size += part.size));
  return {
    size,
    *verify() {
      for (const verify of new Set(parts.map((part) => part.verify))) if (verify) yield* verify();
    },
    read(offset, length) {
      checkRange(size, offset, length);
      const pieces: Buffer[] = [];
      for (let index = bisectRight(ends, offset), at = offset; at < offset + length; index++) {
        const count = Math.min(ends[index], offset + length) - at;
        pieces.push(parts[index].read(at - (ends[index] - parts[index].size), count));
        at += count;
      }
      return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    },
  };
}

/** Writes the chunks a block at a time, once their checksums have been verified. */
export function* streamChunks(chunks: readonly Chunk[], write: Write): Job<void> {
  const source = joinChunks(chunks);
  if (source.verify) yield* subJob(source.verify(), 0, 0);
  for (let at = 0; at < source.size; at += BLOCK_BYTES) {
    if (at > 0) yield at / source.size;
    write(source.read(at, Math.min(BLOCK_BYTES, source.size - at)));
  }
}
