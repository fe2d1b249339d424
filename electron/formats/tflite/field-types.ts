// Kinds of fields that keep opening cheap, and keep damage to the part that has it.
import { sliceSource, type ByteSource } from '../../io/byte-source';
import { indirect, type FlatType } from '../../io/flatbuffers/schema';
import { InputError } from '../../io/input-error';

/** A range of the file, which has not been checked to lie within it. */
export interface Extent {
  readonly offset: number;
  readonly size: number;
}

/** A vector of numbers that may be long, and of which only the start is read. */
export interface Sampled<Item> {
  readonly count: number;
  readonly first: readonly Item[];
  readonly bytes: ByteSource;
}

const SAMPLE = 4;

/** A vector of bytes. */
export const extent = indirect<Extent>({ offset: 0, size: 0 }, (cursor, position) => {
  const header = cursor.follow(position);
  return { offset: header + 4, size: cursor.uint32(header) };
});

/** Large files keep bytes after the FlatBuffer. An offset of 1 is the writer's placeholder. */
export function placed(inline: Extent, offset: number, size: number): Extent {
  return offset > 1 ? { offset, size } : inline;
}

export function sampled<Item>(item: FlatType<Item>): FlatType<Sampled<Item> | undefined> {
  return indirect(undefined, (cursor, position) => {
    const { start, length: count } = cursor.vectorAt(position, item.size);
    if (count === 0) return undefined;
    const first = Array.from({ length: Math.min(count, SAMPLE) }, (_, i) =>
      item.read(cursor, start + i * item.size),
    );
    return { count, first, bytes: sliceSource(cursor.source, start, count * item.size) };
  });
}

/** Reads as `{ fields }` or, where the table is damaged, as `{ error }`. */
export function tolerant<Row>(
  type: FlatType<Row | undefined>,
): FlatType<{ fields?: Row; error?: string } | undefined> {
  return indirect(undefined, (cursor, position) => {
    try {
      return { fields: type.read(cursor, position) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { error: error.message };
    }
  });
}
