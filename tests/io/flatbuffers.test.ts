import { expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import {
  bytes,
  int32,
  int64,
  readRoot,
  string,
  table,
  union,
  vector,
} from '../../electron/io/flatbuffers/schema';
import { byteVector, flatBuffer, i32, i64, ints, u8, vectorOf } from '../support/flatbuffers';

const read = (slots, type) => readRoot(bufferSource(flatBuffer(slots)), type);

test('fields are read by slot, and absent ones are empty', () => {
  const type = table({ a: int32, b: string, c: vector(int32), d: int64, beyond: vector(string) });
  expect(read([undefined, '名', ints([1, -2]), i64(2n ** 62n + 1n)], type)).toEqual({
    a: 0,
    b: '名',
    c: [1, -2],
    d: 2n ** 62n + 1n,
    beyond: [],
  });
});

test('a union takes two slots, and a later member reads as nothing', () => {
  const type = table({ it: union({ A: table({}), B: table({ n: int32 }) }), after: int32 });
  expect(read([u8(2), [i32(7)], i32(9)], type)).toEqual({ it: { kind: 'B', n: 7 }, after: 9 });
  expect(read([u8(3), [], i32(9)], type)).toEqual({ it: undefined, after: 9 });
});

test('a vector may span pages, and bytes stay unread', () => {
  const numbers = Array.from({ length: 9000 }, (_, i) => i);
  const file = bufferSource(flatBuffer([u8(0), ints(numbers), byteVector(Buffer.alloc(1e6))]));
  let total = 0;
  const counting = {
    size: file.size,
    read(offset, length) {
      total += length;
      return file.read(offset, length);
    },
  };
  const root = readRoot(counting, table({ odd: int32, numbers: vector(int32), data: bytes }));
  expect([root.numbers, root.data.size]).toEqual([numbers, 1e6]);
  expect(total).toBeLessThan(100_000);
});

test('a length beyond the file is refused before anything is made', () => {
  expect(() => read([{ count: 2 ** 30, items: [] }], table({ a: vector(int32) }))).toThrow(
    'it is cut off or damaged',
  );
});

test('a small file cannot describe a huge tree by sharing its tables', () => {
  const count = 2000;
  const zeros = ints(Array(count).fill(0));
  const file = flatBuffer([zeros, vectorOf([[zeros]])]);
  // Point every item of the first vector at the one table in the second.
  const first = file.indexOf(i32(count)) + 4;
  const second = first + 4 * count + 4;
  const shared = second + file.readUInt32LE(second);
  for (let at = first; at < first + 4 * count; at += 4) file.writeUInt32LE(shared - at, at);
  const type = table({ items: vector(table({ numbers: vector(int32) })) });
  expect(() => readRoot(bufferSource(file), type)).toThrow('its tables repeat without end');
});
