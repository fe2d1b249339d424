import { expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import { openZip } from '../../electron/io/zip';
import { zipOf } from '../support/zip';

const FILES = { 'a/': '', 'a/模型.txt': 'first', 'b.bin': 'second'.repeat(50) };
const open = (bytes) => openZip(bufferSource(bytes));

test.each([{ method: 0 }, { method: 8 }, { zip64: true }])(
  'files are read by offset: %j',
  (options) => {
    const archive = open(zipOf(FILES, options));
    expect(archive.paths).toEqual(['a/模型.txt', 'b.bin']);
    expect(archive.open('b.bin').read(8, 4).toString()).toBe('cond');
    expect(archive.within('a').open('模型.txt').read(0, 5).toString()).toBe('first');
  },
);

test('a folder of an archive has no way out', () => {
  expect(() => open(zipOf(FILES)).within('a').open('../b.bin')).toThrow('lies outside');
});

test.each(['../x', 'a/../../x', '/x', 'C:\\x', '..\\x'])('the entry %s is refused', (name) => {
  expect(() => open(zipOf({ [name]: '' }))).toThrow('points outside the archive');
});

test('a fault is named', () => {
  const read = (bytes) => () => open(bytes).open('b.bin').read(0, 1);
  expect(read(zipOf(FILES).subarray(0, 100))).toThrow('the zip archive ends early');
  expect(read(zipOf(FILES, { flags: 1 }))).toThrow('“b.bin” is encrypted');
  expect(read(zipOf(FILES, { method: 12 }))).toThrow('“b.bin” is compressed by method 12');
});

test('a file is not unpacked beyond the size that it declares', () => {
  const bytes = zipOf({ big: Buffer.alloc(100_000) });
  bytes.writeUInt32LE(10, bytes.indexOf('PK\x01\x02') + 24);
  expect(() => open(bytes).open('big').read(0, 1)).toThrow('“big” is damaged');
});

test.each([
  ['checksum', 16, 7],
  ['size', 24, 7],
  ['size, which no stream so short can have,', 24, 1_900_000_000],
])('a file whose %s is not as declared gives no bytes', (_, field, value) => {
  const bytes = zipOf({ a: 'first' });
  bytes.writeUInt32LE(value, bytes.indexOf('PK\x01\x02') + field);
  expect(() => open(bytes).open('a').read(0, 1)).toThrow('“a” is damaged');
});

test('a link gives the file that it leads to, not its own text', () => {
  const archive = open(zipOf({ 'a/link': '../b', b: 'second' }, { links: ['a/link'] }));
  expect(archive.open('a/link').read(0, 6).toString()).toBe('second');
});
