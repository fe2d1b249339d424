import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteTable } from '../../electron/io/byte-table';

test('interned texts have equal ids just if they are equal, and come back unchanged', () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 9 }), fc.nat(900).map(String));
  const property = fc.property(fc.array(text, { maxLength: 2000, size: 'max' }), (texts) => {
    const table = new ByteTable();
    const ids = texts.map((each) => table.internText(each));
    expect(ids.map((id) => table.textOf(id))).toEqual(texts);
    expect(new Set(ids).size).toBe(new Set(texts).size);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('a name that is not UTF-8 is the same name as its escaped text', () => {
  const table = new ByteTable();
  expect(table.internName(Buffer.of(0x61, 0xff), 0, 2)).toBe(table.internText('a\\xff'));
});
