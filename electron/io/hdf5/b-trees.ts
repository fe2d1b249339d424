// The two generations of B-tree. Both are only ever listed whole, in no particular order.
import { blocksOnce, bytesFor, damaged, type Cursor, type Hdf5File } from './cursor';

/** A signature, a version, a type and a checksum. */
const NODE_OVERHEAD = 10;
const MAX_DEPTH = 32;

/** The entries of a version 1 tree: the address of each, and the key before it. */
export function* entriesOfTree(
  file: Hdf5File,
  root: number,
  keySize: number,
): Generator<{ key: Cursor; address: number }> {
  const open = blocksOnce(file);
  const nodes = [root];
  for (const address of nodes) {
    const node = open(address).expect('TREE').skip(1);
    const [level, count] = [node.uint(1), node.uint(2)];
    node.skip(2 * file.addressSize);
    for (let i = 0; i < count; i++) {
      const [key, child] = [node.part(keySize), node.address()];
      if (level > 0) nodes.push(child);
      else yield { key, address: child };
    }
  }
}

/** The records of a version 2 tree. */
export function* recordsOfTree(file: Hdf5File, address: number): Generator<Cursor> {
  const open = blocksOnce(file);
  const header = open(address).expect('BTHD').skip(2);
  const [nodeSize, recordSize, height] = [header.uint(4), header.uint(2), header.uint(2)];
  const root = header.skip(2).optionalAddress();
  if (root === undefined) return;
  if (recordSize === 0 || height > MAX_DEPTH) throw damaged('a B-tree has impossible sizes');

  // A pointer to a child also counts its records, in fields as wide as the fullest child needs.
  let capacity = Math.floor((nodeSize - NODE_OVERHEAD) / recordSize);
  const countSize = bytesFor(capacity);
  const totalSizes = [0];
  for (let depth = 1; depth < height; depth++) {
    const pointer = file.addressSize + countSize + totalSizes[depth - 1];
    const own = Math.floor((nodeSize - NODE_OVERHEAD - pointer) / (recordSize + pointer));
    capacity = (own + 1) * capacity + own;
    totalSizes.push(bytesFor(capacity));
  }

  const nodes = [{ at: root, count: header.uint(2), depth: height }];
  for (const { at, count, depth } of nodes) {
    const node = open(at).expect(depth > 0 ? 'BTIN' : 'BTLF');
    node.skip(2);
    for (let i = 0; i < count; i++) yield node.part(recordSize);
    for (let i = 0; depth > 0 && i <= count; i++) {
      nodes.push({ at: node.address(), count: node.uint(countSize), depth: depth - 1 });
      node.skip(totalSizes[depth - 1]);
    }
  }
}
