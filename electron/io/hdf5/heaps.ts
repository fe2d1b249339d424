// The heaps that hold strings of any length, and the links and attributes of crowded objects.
import { recordsOfTree } from './b-trees';
import { Cursor, bytesFor, damaged, paddedTo8, unsupported, type Hdf5File } from './cursor';

const COLLECTIONS = new WeakMap<Hdf5File, Map<number, Map<number, Buffer>>>();

/** An object of the global heap. A collection is kept, since a list's strings lie in the same one. */
export function globalObject(file: Hdf5File, address: number, index: number): Buffer {
  const collections = COLLECTIONS.get(file) ?? new Map<number, Map<number, Buffer>>();
  const collection = collections.get(address) ?? readCollection(file, address);
  COLLECTIONS.set(file, collections.set(address, collection));
  const object = collection.get(index);
  if (!object) throw damaged(`the heap at byte ${address} has no object ${index}`);
  return object;
}

function readCollection(file: Hdf5File, address: number): Map<number, Buffer> {
  const cursor = new Cursor(file, address).expect('GCOL').skip(4);
  const end = address + cursor.length();
  const objects = new Map<number, Buffer>();
  while (cursor.position + 8 + file.lengthSize <= end) {
    const [index, size] = [cursor.uint(2), cursor.skip(6).length()];
    // Object 0 is the free space at the end.
    if (index === 0) break;
    objects.set(index, cursor.bytes(size));
    cursor.skip(paddedTo8(size) - size);
  }
  return objects;
}

const ID_KIND = { managed: 0, huge: 1 };

/** Opens a fractal heap. The result finds an object by its id. */
export function fractalHeap(file: Hdf5File, address: number): (id: Cursor) => Cursor {
  const { addressSize, lengthSize } = file;
  const header = new Cursor(file, address).expect('FRHP').skip(3);
  if (header.uint(2) > 0) throw unsupported('the compressed heaps');
  const maxManagedSize = header.skip(1).uint(4);
  const hugeObjects = header.skip(lengthSize).address();
  header.skip(addressSize + 9 * lengthSize);
  const [width, firstSize, maxDirectSize] = [header.uint(2), header.length(), header.length()];
  const offsetSize = Math.ceil(header.uint(2) / 8);
  const [root, rootRows] = [header.skip(2).address(), header.uint(2)];
  if (width === 0 || firstSize === 0) throw damaged('a heap has impossible sizes');

  /** Blocks lie in rows of `width`. Their size doubles with each row after the second. */
  function locate(offset: number): number {
    let [block, rest, isDirect] = [root, offset, rootRows === 0];
    while (!isDirect) {
      const row = Math.max(Math.floor(Math.log2(rest / (width * firstSize))) + 1, 0);
      const size = firstSize * 2 ** Math.max(row - 1, 0);
      const inRow = row === 0 ? rest : rest - width * size;
      const entry = row * width + Math.floor(inRow / size);
      const table = new Cursor(file, block).expect('FHIB').skip(1 + addressSize + offsetSize);
      block = table.skip(entry * addressSize).address();
      [rest, isDirect] = [inRow % size, row === 0 || size <= maxDirectSize];
    }
    return block + rest;
  }

  function huge(key: number): Cursor {
    for (const record of recordsOfTree(file, hugeObjects)) {
      const [at, size] = [record.address(), record.length()];
      if (record.length() === key) return new Cursor(file, at).part(size);
    }
    throw damaged(`the heap at byte ${address} has no object ${key}`);
  }

  return (id) => {
    const kind = (id.uint(1) >> 4) & 3;
    if (kind === ID_KIND.huge) return huge(id.uint(id.remaining));
    // A tiny object lies in its id.
    if (kind !== ID_KIND.managed) return id;
    const start = locate(id.uint(offsetSize));
    const size = id.uint(bytesFor(Math.min(maxDirectSize - 1, maxManagedSize)));
    return new Cursor(file, start).part(size);
  };
}
