import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import { decodeByOffset } from '../../electron/io/protobuf/decode';
import { Every, anyEvery, everyBytes, everySchema, plain } from '../support/every-field';

const concatenated = (...messages) => Buffer.concat(messages.map(everyBytes));
const decode = (bytes) => decodeByOffset(bufferSource(bytes), everySchema, 'Every');

test('messages that follow one another merge as in the plain decoder, whatever their size', () => {
  const merges = fc.property(fc.array(anyEvery(), { minLength: 2, maxLength: 3 }), (messages) => {
    const bytes = concatenated(...messages);
    expect(plain(decode(bytes).message)).toEqual(plain(Every.decode(bytes)));
  });
  fc.assert(merges, { seed: 5, numRuns: 25 });
});

test('another member of a oneof ends the merging', () => {
  const large = { oneString: 'x'.repeat(5000) };
  const bytes = concatenated({ left: large }, { right: 1 }, { left: { colour: 1 } });
  expect(plain(decode(bytes).message)).toEqual({ left: { colour: 1 } });
});

test('a bulk field has the items of each part of its message, and none from between them', () => {
  const [ones, twos] = [Array(2000).fill(1), [2, 2]];
  const { message, notes } = decode(
    concatenated({ child: { weights: ones } }, { weights: [9] }, { child: { weights: twos } }),
  );
  expect(notes.skipped(message.child, 'weights').decode().weights).toEqual([...ones, ...twos]);
});

test('a weight in a map is left in the file', () => {
  const weight = Buffer.alloc(9000, 3);
  const { message, notes } = decode(everyBytes({ byName: { a: {}, b: { weight }, c: {} } }));
  expect(Object.keys(message.byName)).toEqual(['a', 'b', 'c']);
  expect(notes.skipped(message.byName.b, 'weight').payload.read(0, 9000)).toEqual(weight);
});
