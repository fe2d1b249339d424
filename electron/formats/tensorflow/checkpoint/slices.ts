// A partitioned variable is saved as slices, each under a key of its own.

/** A slice along one axis. Without a length it is the whole axis. */
export interface Extent {
  readonly start: number;
  readonly length: number | undefined;
}

/** `embedding[0:500, :]` */
export function sliceName(key: string, extents: readonly Extent[]): string {
  const ranges = extents.map(({ start, length }) =>
    length === undefined ? ':' : `${start}:${start + length}`,
  );
  return `${key}[${ranges.join(', ')}]`;
}

/** A saver spells a slice as the whole shape and then the extents: `1000 64 0,500:-`. */
export function parseExtents(spelling: string): Extent[] {
  const extents = spelling.slice(spelling.lastIndexOf(' ') + 1).split(':');
  return extents.map((extent) => {
    const [start, length] = extent === '-' ? [0] : extent.split(',').map(Number);
    return { start, length };
  });
}

/** A slice's index key: a zero, the variable's key with an end mark, the rank and the extents. */
export function sliceKey(key: Buffer, extents: readonly Extent[]): Buffer {
  const rank = extents.length > 0 ? [1, extents.length] : [0];
  const numbers = extents.flatMap(({ start, length }) => [start, length ?? -1]);
  return Buffer.concat([Buffer.of(0), key, Buffer.of(0, 1, ...rank), ...numbers.map(sortable)]);
}

/** Big-endian, after a one for each of its bytes, so that keys sort by their numbers. */
function sortable(number: number): Buffer {
  if (number < 0) return Buffer.of(0x7f);
  let length = 1;
  while (number >= 2 ** (7 * length - 1)) length++;
  const marked = (((1n << BigInt(length)) - 1n) << BigInt(7 * length)) | BigInt(number);
  return Buffer.from(marked.toString(16), 'hex');
}
