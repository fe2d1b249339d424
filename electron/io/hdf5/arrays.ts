// The two kinds of array that index chunks. A long block of either is cut into pages, each with a
// checksum, and a bitmap tells which pages were written.
import { Cursor, blocksOnce, damaged, type Hdf5File } from './cursor';

export type Entry = [index: number, entry: Cursor];

interface Paging {
  readonly entrySize: number;
  readonly pageLength: number;
}

const CHECKSUM_BYTES = 4;

export function* entriesOfFixedArray(file: Hdf5File, address: number): Generator<Entry> {
  const header = new Cursor(file, address).expect('FAHD').skip(2);
  const paging = { entrySize: header.uint(1), pageLength: 2 ** header.uint(1) };
  const count = header.length();
  const block = new Cursor(file, header.address()).expect('FADB').skip(2 + file.addressSize);
  const pages = Math.ceil(count / paging.pageLength);
  const bitmap = block.bytes(pages > 1 ? Math.ceil(pages / 8) : 0);
  yield* entriesIn(block, 0, count, paging, (page) => isSet(bitmap, page));
}

/**
 * The first entries lie in the index block. The others lie in rows of data blocks, whose number and
 * length double by turns. The index block lists the blocks of the first rows, and then further rows.
 */
export function* entriesOfExtensibleArray(file: Hdf5File, address: number): Generator<Entry> {
  const open = blocksOnce(file);
  const header = open(address).expect('EAHD').skip(2);
  const [entrySize, indexBits, ownCount, minLength, minBlocks, pageBits] = header.bytes(6);
  const paging = { entrySize, pageLength: 2 ** pageBits };
  const end = header.skip(4 * file.lengthSize).length();
  const root = open(header.skip(file.lengthSize).address()).expect('EAIB');
  if (minLength === 0) throw damaged('an array has impossible sizes');
  yield* entriesIn(root.skip(2 + file.addressSize), 0, ownCount, {
    entrySize,
    pageLength: Infinity,
  });

  const prefix = 2 + file.addressSize + Math.ceil(indexBits / 8);
  for (let row = 0, first = ownCount; first < end; row++) {
    const [blocks, length] = [2 ** (row >> 1), minLength * 2 ** ((row + 1) >> 1)];
    const pages = length > paging.pageLength ? length / paging.pageLength : 0;
    const isOwnRow = row < 2 * Math.log2(minBlocks);
    const list = isOwnRow ? root : open(root.address()).expect('EASB').skip(prefix);
    const bitmap = list.bytes(isOwnRow ? 0 : blocks * Math.ceil(pages / 8));
    for (let i = 0; i < blocks; i++, first += length) {
      const at = list.optionalAddress();
      if (at === undefined) continue;
      const block = open(at).expect('EADB').skip(prefix);
      yield* entriesIn(block, first, length, paging, (page) => isSet(bitmap, i * pages + page));
    }
  }
}

function* entriesIn(
  block: Cursor,
  first: number,
  count: number,
  { entrySize, pageLength }: Paging,
  isWritten?: (page: number) => boolean,
): Generator<Entry> {
  if (entrySize === 0 || count * entrySize > block.remaining)
    throw damaged('an array is cut short');
  const isPaged = count > pageLength;
  for (let i = 0; i < count; i++) {
    if (isPaged && i % pageLength === 0) block.skip(CHECKSUM_BYTES);
    const entry = block.part(entrySize);
    if (!isPaged || isWritten?.(Math.floor(i / pageLength))) yield [first + i, entry];
  }
}

function isSet(bitmap: Buffer, bit: number): boolean {
  return (bitmap[bit >> 3] & (0x80 >> (bit & 7))) !== 0;
}
