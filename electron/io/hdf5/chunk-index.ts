// The indexes that say where a dataset's chunks lie.
import { entriesOfExtensibleArray, entriesOfFixedArray, type Entry } from './arrays';
import { entriesOfTree, recordsOfTree } from './b-trees';
import { damaged, unsupported, type Cursor } from './cursor';
import { countOf, type Dataspace } from './types';

export interface Chunk {
  /** Its place in the grid of all chunks, in row-major order. */
  readonly position: number;
  readonly address: number;
  readonly size: number;
  /** A bit for each filter that was not applied to it. */
  readonly skippedFilters: number;
}

export interface ChunkIndex {
  readonly chunkShape: readonly number[];
  /** The number of chunks along each axis. */
  readonly grid: readonly number[];
  chunks(): Iterable<Chunk>;
}

type Stored = Omit<Chunk, 'position'>;

const INDEX = { single: 1, fixedArray: 3, extensibleArray: 4, tree: 5 };
const FLAG = { hasUnfilteredEdges: 1, isSingleFiltered: 2 };

/** `layout` is the dataset's layout message, after its version and class. */
export function chunkIndexOf(
  layout: Cursor,
  version: number,
  { shape, maxShape }: Dataspace,
  width: number,
): ChunkIndex {
  const { file } = layout;
  const flags = version > 3 ? layout.uint(1) : 0;
  // The bytes of an element count as a last axis.
  const rank = layout.uint(1) - 1;
  const oldTree = version > 3 ? undefined : layout.address();
  const fieldSize = version > 3 ? layout.uint(1) : 4;
  const chunkShape = shape.map(() => layout.uint(fieldSize));
  if (rank !== shape.length || rank === 0 || chunkShape.includes(0)) {
    throw damaged('the chunks of a dataset do not fit its shape');
  }
  if (flags & FLAG.hasUnfilteredEdges) throw unsupported('the unfiltered edge chunks');
  const grid = shape.map((size, axis) => Math.ceil(size / chunkShape[axis]));
  const plainSize = width * countOf(chunkShape);
  const positionOf = (coordinates: readonly number[]): number =>
    coordinates.reduce(
      (at, index, axis) => (index < grid[axis] ? at * grid[axis] + index : NaN),
      0,
    );
  const indexOf = (chunks: ChunkIndex['chunks']): ChunkIndex => ({ chunkShape, grid, chunks });

  /** An address, and then a size and a mask if there is room for them before the `rest`. */
  function storedIn(entry: Cursor, rest = 0): Stored | undefined {
    const address = entry.optionalAddress();
    if (address === undefined) return undefined;
    if (entry.remaining === rest) return { address, size: plainSize, skippedFilters: 0 };
    return { address, size: entry.uint(entry.remaining - rest - 4), skippedFilters: entry.uint(4) };
  }

  /** An array is laid out for the largest shape, with the axis that has no limit outermost. */
  function* inArray(entries: Iterable<Entry>): Generator<Chunk> {
    const maxGrid = maxShape.map((size, axis) => Math.ceil(size / chunkShape[axis]));
    for (const [index, entry] of entries) {
      const stored = storedIn(entry);
      if (!stored) continue;
      let rest = index;
      const coordinates = maxGrid.map(() => 0);
      for (let axis = rank - 1; axis >= 0; axis--) {
        if (maxGrid[axis] === Infinity) continue;
        coordinates[axis] = rest % maxGrid[axis];
        rest = Math.floor(rest / maxGrid[axis]);
      }
      if (maxGrid.includes(Infinity)) coordinates[maxGrid.indexOf(Infinity)] = rest;
      yield { position: positionOf(coordinates), ...stored };
    }
  }

  if (oldTree !== undefined) {
    return indexOf(function* () {
      for (const { key, address } of entriesOfTree(file, oldTree, 8 + 8 * (rank + 1))) {
        const [size, skippedFilters] = [key.uint(4), key.uint(4)];
        const position = positionOf(chunkShape.map((length) => key.uint(8) / length));
        yield { position, address, size, skippedFilters };
      }
    });
  }
  switch (layout.skip(fieldSize).uint(1)) {
    case INDEX.single: {
      const isFiltered = flags & FLAG.isSingleFiltered;
      const [size, skippedFilters] = isFiltered
        ? [layout.length(), layout.uint(4)]
        : [plainSize, 0];
      const address = layout.address();
      return indexOf(() => [{ position: 0, address, size, skippedFilters }]);
    }
    case INDEX.fixedArray: {
      const address = layout.skip(1).address();
      return indexOf(() => inArray(entriesOfFixedArray(file, address)));
    }
    case INDEX.extensibleArray: {
      const address = layout.skip(5).address();
      return indexOf(() => inArray(entriesOfExtensibleArray(file, address)));
    }
    case INDEX.tree: {
      const address = layout.skip(6).address();
      return indexOf(function* () {
        for (const record of recordsOfTree(file, address)) {
          const stored = storedIn(record, 8 * rank);
          if (stored) yield { position: positionOf(shape.map(() => record.uint(8))), ...stored };
        }
      });
    }
    default:
      throw unsupported('the implicit chunk index');
  }
}
