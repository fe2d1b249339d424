// FlatBuffers schemas, declared as values from which the types of what they read follow. The
// flatbuffers package would need the whole file in one buffer, and checks no offset.
import { bufferSource, sliceSource, type ByteSource } from '../byte-source';
import { checkLimit, type LimitName } from '../limits';
import { decodeName } from '../text';
import { FlatCursor } from './cursor';

export interface FlatType<T> {
  /** The bytes that it takes in a table or a vector. */
  readonly size: number;
  /** The value of a field of this type that a table leaves out. */
  readonly absent: T;
  read(cursor: FlatCursor, position: number): T;
}

/** One of several tables. It takes two slots: the member's number, from 1, and its table. */
export interface FlatUnion<T> {
  readonly members: readonly [name: string, type: FlatType<object | undefined>][];
  readonly absent: T;
}

type Field = FlatType<unknown> | FlatUnion<unknown>;
export type Decoded<Type extends Field> = NonNullable<Type['absent']>;
type TableFields<Fields extends Record<string, Field>> = {
  readonly [Name in keyof Fields]: Fields[Name]['absent'];
};

const OFFSET_SIZE = 4;

function scalar<T>(
  size: number,
  absent: T,
  read: (page: Buffer, offset: number) => T,
): FlatType<T> {
  return { size, absent, read: (cursor, position) => cursor.scalar(position, size, read) };
}

export const bool = scalar<boolean>(1, false, (page, at) => page[at] !== 0);
export const int8 = scalar(1, 0, (page, at) => page.readInt8(at));
export const uint8 = scalar(1, 0, (page, at) => page.readUInt8(at));
export const int16 = scalar(2, 0, (page, at) => page.readInt16LE(at));
export const uint16 = scalar(2, 0, (page, at) => page.readUInt16LE(at));
export const int32 = scalar(4, 0, (page, at) => page.readInt32LE(at));
export const uint32 = scalar(4, 0, (page, at) => page.readUInt32LE(at));
export const int64 = scalar(8, 0n, (page, at) => page.readBigInt64LE(at));
export const float32 = scalar(4, 0, (page, at) => page.readFloatLE(at));
export const float64 = scalar(8, 0, (page, at) => page.readDoubleLE(at));
/** A uint64 that is an offset or a size, and so is exact as a number in any file that can exist. */
export const size64 = scalar(8, 0, (page, at) => Number(page.readBigUInt64LE(at)));

/** A type that lies elsewhere, and of which a table or a vector holds only the offset. */
export function indirect<T>(absent: T, read: FlatType<T>['read']): FlatType<T> {
  return { size: OFFSET_SIZE, absent, read };
}

export const string = indirect<string>('', (cursor, position) => {
  const { start, length } = cursor.vectorAt(position, 1);
  checkLimit('fieldBytes', length);
  return decodeName(cursor.bytes(start, length));
});

/** A vector of scalars, which stays in the file. */
export function bytesOf(item: FlatType<number>): FlatType<ByteSource> {
  return indirect(bufferSource(new Uint8Array()), (cursor, position) => {
    const { start, length } = cursor.vectorAt(position, item.size);
    return sliceSource(cursor.source, start, length * item.size);
  });
}

export const bytes = bytesOf(uint8);

/** Holds the place of a field that is not needed. */
export const unread: FlatType<undefined> = { size: 0, absent: undefined, read: () => undefined };

export function vector<T>(
  item: FlatType<T>,
  limit: LimitName = 'listItems',
): FlatType<readonly NonNullable<T>[]> {
  return indirect([], (cursor, position) => {
    const { start, length } = cursor.vectorAt(position, item.size);
    checkLimit(limit, length);
    return Array.from(
      { length },
      (_, i) => item.read(cursor, start + i * item.size) as NonNullable<T>,
    );
  });
}

/** The fields are given in the order of their slots. */
export function table<Fields extends Record<string, Field>>(
  fields: Fields,
): FlatType<TableFields<Fields> | undefined> {
  const entries = Object.entries(fields);
  return indirect(undefined, (cursor, position) => {
    const nextSlot = slotsOf(cursor, cursor.follow(position));
    const row: Record<string, unknown> = {};
    for (const [name, field] of entries) {
      row[name] =
        'members' in field
          ? readUnion(cursor, field, nextSlot(), nextSlot())
          : readField(cursor, field, nextSlot());
    }
    return row as TableFields<Fields>;
  });
}

type Member<Members extends Record<string, FlatType<object | undefined>>> = {
  [Name in keyof Members]: { readonly kind: Name } & Decoded<Members[Name]>;
}[keyof Members];

/** The members are given in the order of their numbers. One that is unknown reads as undefined. */
export function union<Members extends Record<string, FlatType<object | undefined>>>(
  members: Members,
): FlatUnion<Member<Members> | undefined> {
  return { members: Object.entries(members), absent: undefined };
}

export function readRoot<T>(source: ByteSource, root: FlatType<T>): NonNullable<T> {
  return root.read(new FlatCursor(source), 0) as NonNullable<T>;
}

/** Gives the position of each of a table's fields in turn, or undefined for one that is absent. */
function slotsOf(cursor: FlatCursor, start: number): () => number | undefined {
  const vtable = start - int32.read(cursor, start);
  const end = vtable + cursor.uint16(vtable);
  let entry = vtable + 2;
  return () => {
    entry += 2;
    const offset = entry < end ? cursor.uint16(entry) : 0;
    return offset === 0 ? undefined : start + offset;
  };
}

function readField<T>(cursor: FlatCursor, type: FlatType<T>, position: number | undefined): T {
  return position === undefined ? type.absent : type.read(cursor, position);
}

function readUnion(
  cursor: FlatCursor,
  { members }: FlatUnion<unknown>,
  tag: number | undefined,
  position: number | undefined,
): object | undefined {
  const [kind, type] = members[readField(cursor, uint8, tag) - 1] ?? [];
  const row = type && readField(cursor, type, position);
  return row && { kind, ...row };
}
