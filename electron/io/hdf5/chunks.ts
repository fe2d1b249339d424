// A dataset that is stored as tiles of one shape, shown in row-major order.
import { piecedSource, type ByteSource } from '../byte-source';
import { MAX_EXPANSION } from '../gzip';
import { InputError } from '../input-error';
import { checkLimit } from '../limits';
import type { Chunk, ChunkIndex } from './chunk-index';
import { damaged, type Hdf5File } from './cursor';
import type { Filter } from './filters';
import { countOf } from './types';

const unwritten = (): InputError =>
  new InputError('some of its data was never written', 'left-out');

/** The index is read with the first element. One slab of chunks along the first axis is kept. */
export function chunkedSource(
  { source }: Hdf5File,
  shape: readonly number[],
  width: number,
  index: ChunkIndex,
  filters: readonly Filter[],
): ByteSource {
  const { chunkShape, grid } = index;
  const [size, chunkSize] = [shape, chunkShape].map((sizes) => width * countOf(sizes));
  if (Math.max(size, chunkSize) > source.size * MAX_EXPANSION) throw unwritten();
  const chunksInSlab = countOf(grid.slice(1));

  function unpack({ address, size: stored, skippedFilters }: Chunk): Buffer {
    checkLimit('unpackedBytes', Math.max(stored, chunkSize));
    const bytes = filters.reduceRight(
      (packed, filter, i) =>
        (skippedFilters >> i) & 1 ? packed : filter.undo(packed, chunkSize, width),
      source.read(address, stored),
    );
    if (bytes.length !== chunkSize) throw damaged('a chunk has the wrong size');
    return bytes;
  }

  function slabOf(chunks: readonly Chunk[], slabShape: readonly number[]): Buffer {
    checkLimit('unpackedBytes', width * countOf(slabShape));
    const slab = Buffer.alloc(width * countOf(slabShape));
    chunks.forEach((chunk, position) => {
      const origin = chunkShape.map(
        (length, axis) =>
          (Math.floor(position / countOf(grid.slice(axis + 1))) % grid[axis]) * length,
      );
      copyTile(unpack(chunk), chunkShape, slab, slabShape, origin, width);
    });
    return slab;
  }

  function open(): ByteSource {
    const chunks = [...index.chunks()]
      .filter(({ position }) => !Number.isNaN(position))
      .sort((a, b) => a.position - b.position);
    const isWhole =
      chunks.length === countOf(grid) && chunks.every((each, i) => each.position === i);
    if (!isWhole) throw unwritten();
    const slabs = Array.from({ length: grid[0] }, (_, i) => {
      const slabShape = shape.with(0, Math.min(chunkShape[0], shape[0] - i * chunkShape[0]));
      const own = chunks.slice(i * chunksInSlab, (i + 1) * chunksInSlab);
      return { size: width * countOf(slabShape), bytes: () => slabOf(own, slabShape) };
    });
    return piecedSource(slabs);
  }

  let opened: ByteSource | undefined;
  function read(offset: number, length: number): Buffer {
    const bytes = (opened ??= open()).read(offset, length);
    // Otherwise a pass over all weights would leave a slab of each in memory.
    if (offset + length === size) opened = undefined;
    return bytes;
  }
  return { size, read };
}

/** Copies as much of a tile as lies within the target. */
function copyTile(
  tile: Buffer,
  tileShape: readonly number[],
  target: Buffer,
  targetShape: readonly number[],
  origin: readonly number[],
  width: number,
): void {
  function copy(axis: number, from: number, to: number): void {
    const count = Math.min(tileShape[axis], targetShape[axis] - origin[axis]);
    const [first, firstTarget] = [from * tileShape[axis], to * targetShape[axis] + origin[axis]];
    if (axis === tileShape.length - 1) {
      tile.copy(target, firstTarget * width, first * width, (first + count) * width);
    } else for (let i = 0; i < count; i++) copy(axis + 1, first + i, firstTarget + i);
  }
  copy(0, 0, 0);
}
