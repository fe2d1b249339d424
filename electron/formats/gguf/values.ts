// The values of metadata entries.
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import type { AttributeValue } from '../../model/attribute';
import type { LongList } from '../../model/model';
import { formatFloat32 } from '../../model/tensor/format-values';
import { Cursor } from './cursor';

export interface MetadataValue {
  /** The value, or the first items of a long list. */
  readonly value: AttributeValue;
  readonly list?: LongList;
}

interface Scalar {
  readonly size: number;
  readonly get: (view: DataView, at: number, little: boolean) => AttributeValue;
}

const STRING = 8;
const ARRAY = 9;
/** The least that a string or an array takes: its length. */
const LENGTH_BYTES = 8;

/** The scalar types, by their numbers. */
const SCALARS: Partial<Record<number, Scalar>> = {
  0: { size: 1, get: (view, at) => view.getUint8(at) },
  1: { size: 1, get: (view, at) => view.getInt8(at) },
  2: { size: 2, get: (view, at, little) => view.getUint16(at, little) },
  3: { size: 2, get: (view, at, little) => view.getInt16(at, little) },
  4: { size: 4, get: (view, at, little) => view.getUint32(at, little) },
  5: { size: 4, get: (view, at, little) => view.getInt32(at, little) },
  6: { size: 4, get: (view, at, little) => Number(formatFloat32(view.getFloat32(at, little))) },
  7: { size: 1, get: (view, at) => view.getUint8(at) !== 0 },
  10: { size: 8, get: (view, at, little) => view.getBigUint64(at, little) },
  11: { size: 8, get: (view, at, little) => view.getBigInt64(at, little) },
  12: { size: 8, get: (view, at, little) => view.getFloat64(at, little) },
};

/** A longer list stays in the file until it is looked at, but for its first items. */
const LIST = { longestKept: 16, first: 8 };

export function readMetadataValue(cursor: Cursor): MetadataValue {
  const type = cursor.uint32();
  if (type !== ARRAY) return { value: readValue(cursor, type, 0) };
  const { itemType, length } = readArrayHead(cursor, 0);
  const { file, position, isLittleEndian } = cursor;
  if (length <= LIST.longestKept) return { value: readItems(cursor, itemType, length, 0) };

  const value = readItems(cursor, itemType, LIST.first, 0);
  skipItems(cursor, itemType, length - LIST.first, 0);
  const read = (): AttributeValue[] =>
    readItems(new Cursor(file, position, isLittleEndian), itemType, length, 0);
  return { value, list: { length, read } };
}

function readValue(cursor: Cursor, type: number, depth: number): AttributeValue {
  if (type === STRING) return cursor.string();
  if (type === ARRAY) {
    const { itemType, length } = readArrayHead(cursor, depth);
    return readItems(cursor, itemType, length, depth);
  }
  const { size, get } = scalarOf(type);
  return cursor.take(size, get);
}

function readItems(cursor: Cursor, type: number, length: number, depth: number): AttributeValue[] {
  return Array.from({ length }, () => readValue(cursor, type, depth + 1));
}

function skipItems(cursor: Cursor, type: number, length: number, depth: number): void {
  if (type !== STRING && type !== ARRAY) return cursor.skip(length * scalarOf(type).size);
  for (let item = 0; item < length; item++) {
    if (type === STRING) {
      cursor.skip(cursor.uint64());
    } else {
      const inner = readArrayHead(cursor, depth + 1);
      skipItems(cursor, inner.itemType, inner.length, depth + 1);
    }
  }
}

function readArrayHead(cursor: Cursor, depth: number): { itemType: number; length: number } {
  checkLimit('messageDepth', depth);
  const itemType = cursor.uint32();
  const isScalar = itemType !== STRING && itemType !== ARRAY;
  const length = cursor.count(isScalar ? scalarOf(itemType).size : LENGTH_BYTES);
  checkLimit('listItems', length);
  return { itemType, length };
}

/** Nothing says how long a value of an unknown type is, so nothing after it can be found. */
function scalarOf(type: number): Scalar {
  const scalar = SCALARS[type];
  if (!scalar) throw new InputError(`its metadata has a value of the unknown type ${type}`);
  return scalar;
}
