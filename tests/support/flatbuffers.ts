// Writes FlatBuffers. A table is the list of its slots, each a scalar's bytes, something that is
// referred to (a string, a table, a vector), or undefined.

function scalar(size: number, write: (bytes: Buffer) => void) {
  const bytes = Buffer.alloc(size);
  write(bytes);
  return bytes;
}

export const u8 = (value: number) => Buffer.of(value);
const u16 = (value: number) => scalar(2, (bytes) => bytes.writeUInt16LE(value));
export const i32 = (value: number) => scalar(4, (bytes) => bytes.writeInt32LE(value));
export const i64 = (value: number | bigint) =>
  scalar(8, (bytes) => bytes.writeBigInt64LE(BigInt(value)));

export const vectorOf = (items) => ({ count: items.length, items });
export const byteVector = (bytes: Buffer) => ({ count: bytes.length, items: [bytes] });
export const ints = (values: number[]) => vectorOf(values.map(i32));

/** `header` follows the root's offset: the identifier, and whatever a format puts after it. */
export function flatBuffer(root: unknown[], header = Buffer.from('TEST')) {
  const parts = [];
  let size = 0;
  const append = (bytes: Buffer) => {
    parts.push(bytes);
    return (size += bytes.length) - bytes.length;
  };
  function writeFields(fields) {
    const written = fields.map((field) => {
      const bytes = Buffer.isBuffer(field) ? field : Buffer.alloc(4);
      return { field, bytes, position: append(bytes) };
    });
    for (const { field, bytes, position } of written) {
      if (bytes !== field) bytes.writeUInt32LE(write(field) - position);
    }
  }
  function write(item): number {
    if (typeof item === 'string') return write(byteVector(Buffer.from(item)));
    if (!Array.isArray(item)) {
      const start = append(i32(item.count));
      writeFields(item.items);
      return start;
    }
    let tableSize = 4;
    const offsets = item.map((field) => {
      const width = Buffer.isBuffer(field) ? field.length : 4;
      return field === undefined ? 0 : (tableSize += width) - width;
    });
    const vtable = append(Buffer.concat([4 + 2 * item.length, tableSize, ...offsets].map(u16)));
    const start = append(i32(size - vtable));
    writeFields(item.filter((field) => field !== undefined));
    return start;
  }
  writeFields([root, header]);
  return Buffer.concat(parts);
}
