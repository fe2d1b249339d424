// The index of a checkpoint is a sorted table in the layout of LevelDB.
import protobuf from 'protobufjs/light.js';
import { uncompress } from 'snappyjs';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import { readLength } from '../../../io/protobuf/wire';
import { isTable } from '../format';
import { blockChecksum } from './checksums';

export interface TableEntry {
  readonly key: Buffer;
  readonly value: Buffer;
}

const FOOTER = 48;
/** The bytes after each block: how it is compressed, and a checksum. */
const TRAILER = 5;
const Compression = { none: 0, snappy: 1 } as const;
/** Snappy's longest copy gives 64 bytes for 3. */
const MAX_EXPANSION = 22;
const MAX_KEY_LENGTH = 1 << 16;

/** All rows, in the order of their keys. Throws an `InputError` for a damaged table. */
export function readTable(file: ByteSource): TableEntry[] {
  if (file.size < FOOTER || !isTable(file)) {
    throw new InputError('it does not end as an index does, and may be cut off');
  }
  try {
    const footer = new protobuf.Reader(file.read(file.size - FOOTER, FOOTER));
    readHandle(footer);
    let end = 0;
    return rowsOf(readBlock(file, readHandle(footer))).flatMap(({ value }) => {
      const handle = readHandle(new protobuf.Reader(value));
      if (handle.offset < end) throw new InputError('its blocks overlap');
      end = handle.offset + handle.size;
      return rowsOf(readBlock(file, handle));
    });
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('a block of it is malformed');
  }
}

interface Handle {
  readonly offset: number;
  readonly size: number;
}

function readHandle(reader: protobuf.Reader): Handle {
  return { offset: readLength(reader), size: readLength(reader) };
}

function readBlock(file: ByteSource, { offset, size }: Handle): Buffer {
  checkLimit('fieldBytes', size);
  const stored = file.read(offset, size + TRAILER);
  if (blockChecksum(stored.subarray(0, size + 1)) !== stored.readUInt32LE(size + 1)) {
    throw new InputError('a block of it does not match its checksum');
  }
  const content = stored.subarray(0, size);
  if (stored[size] === Compression.none) return content;
  if (stored[size] !== Compression.snappy) {
    throw new InputError(`a block of it has the unknown compression ${stored[size]}`);
  }
  const declared = new protobuf.Reader(content).uint32();
  if (declared > size * MAX_EXPANSION) {
    throw new InputError(
      `a block of ${size} bytes cannot unpack to the ${declared} that it declares`,
    );
  }
  checkLimit('fieldBytes', declared);
  return uncompress(content, declared);
}

/** A key starts as the one before it does. The restart points at the end only serve seeking. */
function rowsOf(block: Buffer): TableEntry[] {
  const end = block.length - 4 * (block.readUInt32LE(block.length - 4) + 1);
  if (end < 0) throw new RangeError('More restart points than bytes');
  const reader = new protobuf.Reader(block.subarray(0, end));
  const take = (length: number): Buffer => block.subarray(reader.pos, reader.skip(length).pos);
  const rows: TableEntry[] = [];
  let key = Buffer.alloc(0);
  while (reader.pos < end) {
    const [shared, own, length] = [reader.uint32(), reader.uint32(), reader.uint32()];
    if (shared > key.length || shared + own > MAX_KEY_LENGTH) throw new RangeError('No such key');
    key = Buffer.concat([key.subarray(0, shared), take(own)]);
    rows.push({ key, value: take(length) });
  }
  return rows;
}
