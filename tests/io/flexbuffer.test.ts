import { builder, encode } from 'flatbuffers/js/flexbuffers.js';
import { expect, test } from 'vitest';
import { readFlexBuffer } from '../../electron/io/flatbuffers/flexbuffer';

const read = (bytes) => readFlexBuffer(Buffer.from(bytes));

test("it reads what the format's own writer writes", () => {
  const written = {
    on: true,
    name: 'größe',
    none: null,
    sizes: [1, -300],
    mixed: [1, 'a'],
    inner: { x: 0.5 },
  };
  expect(Object.fromEntries(read(encode(written)))).toEqual({
    ...written,
    inner: new Map([['x', { float32: 0.5 }]]),
  });
});

test('a map may have slots of 64 bits', () => {
  expect(Object.fromEntries(read(encode({ scale: 1.1, name: 'x' })))).toEqual({
    scale: 1.1,
    name: 'x',
  });
});

test('numbers may be indirect, and a vector may be of one type', () => {
  const writer = builder();
  writer.startVector();
  writer.addInt(-70_000, true);
  writer.add([true, false]);
  writer.add([1, 2, 3, 4, 5]);
  writer.add(['a', 'bc']);
  writer.end();
  expect(read(writer.finish())).toEqual([-70_000, [true, false], [1, 2, 3, 4, 5], ['a', 'bc']]);
});

test('a float of 0 is a number', () => {
  expect(read([0, 0, 0, 0, 14, 4])).toEqual({ float32: 0 });
});

test.each([
  ['holds itself', [1, 0, 40, 2, 40, 1], /without end/],
  [
    'doubles 60 times',
    [2, 0, 0, 4, 4, ...new Array(60).fill([2, 5, 6, 40, 40]).flat(), 4, 40, 1],
    /without end/,
  ],
  ['declares 4 billion items', [255, 255, 255, 255, 0, 46, 1], /does not have/],
])('a vector that %s is refused', (_, bytes, error) => {
  expect(() => read(bytes)).toThrow(error);
});
