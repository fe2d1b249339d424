import { crc32, deflateRawSync } from 'node:zlib';

function record(length: number, fields: [offset: number, width: number, value: number][]) {
  const bytes = Buffer.alloc(length);
  for (const [offset, width, value] of fields) bytes.writeUIntLE(value, offset, width);
  return bytes;
}

/**
 * An archive of these files. With `zip64`, sizes and offsets are written as for one over 4 GiB.
 * Those named in `links` are symbolic links to their content.
 */
export function zipOf(
  files: Record<string, Buffer | string>,
  { method = 8, zip64 = false, flags = 0, links = [], appendedTo = Buffer.alloc(0) } = {},
) {
  const narrow = (value: number) => (zip64 ? 0xffffffff : value);
  let body = appendedTo;
  let directory = Buffer.alloc(0);
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = method === 8 ? deflateRawSync(data) : data;
    const wide = record(28, [
      [0, 2, 1],
      [2, 2, 24],
      [4, 6, data.length],
      [12, 6, packed.length],
      [20, 6, body.length],
    ]);
    const extra = wide.subarray(0, zip64 ? undefined : 0);
    const entry = record(46, [
      [0, 4, 0x02014b50],
      [8, 2, flags],
      [10, 2, method],
      [16, 4, crc32(data)],
      [20, 4, narrow(packed.length)],
      [24, 4, narrow(data.length)],
      [28, 2, name.length],
      [30, 2, extra.length],
      [40, 2, links.includes(path) ? 0o120777 : 0o100644],
      [42, 4, narrow(body.length)],
    ]);
    directory = Buffer.concat([directory, entry, name, extra]);
    body = Buffer.concat([
      body,
      record(30, [
        [0, 4, 0x04034b50],
        [26, 2, name.length],
      ]),
      name,
      packed,
    ]);
  }
  const end64 = record(56, [
    [0, 4, 0x06064b50],
    [40, 6, directory.length],
    [48, 6, body.length],
  ]);
  const locator = record(20, [
    [0, 4, 0x07064b50],
    [8, 6, body.length + directory.length],
  ]);
  const count = Math.min(Object.keys(files).length, 0xffff);
  const end = record(22, [
    [0, 4, 0x06054b50],
    [8, 2, count],
    [10, 2, count],
    [12, 4, narrow(directory.length)],
    [16, 4, narrow(body.length)],
  ]);
  return Buffer.concat([body, directory, ...(zip64 ? [end64, locator] : []), end]);
}
