import fc from 'fast-check';
import Long from 'long';
import { describe, expect, test } from 'vitest';
import { onnx } from '#generated/onnx.js';
import { schema } from '../../electron/formats/onnx/messages';
import { bufferSource } from '../../electron/io/byte-source';
import { decodeByOffset } from '../../electron/io/protobuf/decode';
import { exactInteger, fixedWidthVarints } from '../../electron/io/protobuf/numbers';
import { WireCursor, peekFields } from '../../electron/io/protobuf/wire';
import { decodeName } from '../../electron/io/text';
import { encodeOnnx } from '../support/onnx-encoding';
import * as wire from '../support/protobuf';

const { bytesField, bytesOf, fieldHeader, floatField, intField, packedInts, tag, varint } = wire;

const sourceOf = (...parts) => bufferSource(Buffer.concat(parts));
const cursorOn = (...parts) => new WireCursor(sourceOf(...parts));
const int64 = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
/** Some are larger than a window, and than what is decoded in one piece. */
const text = fc.oneof(fc.nat(20), fc.nat(9000)).map((length) => 'x'.repeat(length));

describe('the wire cursor', () => {
  test('finds each field of any message', () => {
    const number = fc.integer({ min: 1, max: 2 ** 29 - 1 });
    const field = fc.oneof(
      fc.tuple(number, int64).map(([n, value]) => ({ n, bytes: intField(n, value) })),
      fc.tuple(number, text).map(([n, value]) => ({ n, bytes: bytesField(n, value) })),
      number.map((n) => ({ n, bytes: floatField(n, 1) })),
      number.map((n) => ({ n, bytes: Buffer.concat([tag(n, 1), Buffer.alloc(8)]) })),
    );
    const findsAll = fc.property(fc.array(field), (fields) => {
      const cursor = cursorOn(...fields.map(({ bytes }) => bytes));
      const found = [...peekFields(cursor, 0, cursor.source.size)];
      expect(found.map(({ number, start, end }) => [number, end - start])).toEqual(
        fields.map(({ n, bytes }) => [n, bytes.length]),
      );
    });
    fc.assert(findsAll, { seed: 1 });
  });

  test('reads a length beyond 4 GiB', () => {
    const { payload, end } = cursorOn(fieldHeader(9, 2 ** 33 + 1)).fieldAt(0);
    expect(end - payload).toBe(2 ** 33 + 1);
  });

  test.each([
    ['field 0', Buffer.alloc(1), 'damaged at byte 2: no protobuf field starts there'],
    ['wire type 7', tag(1, 7), 'damaged at byte 2: no protobuf field starts there'],
    ['an endless number', Buffer.alloc(20, 0xff), 'damaged at byte 2: a malformed number'],
  ])('refuses %s, where peeking stops quietly', (_, bytes, message) => {
    const cursor = cursorOn(intField(1, 1), bytes, Buffer.alloc(20));
    expect(() => cursor.fieldAt(2)).toThrow(message);
    expect([...peekFields(cursor, 0, cursor.source.size)]).toHaveLength(1);
  });

  test('tells a file that stops within a number from a damaged one', () => {
    expect(() => cursorOn(tag(1, 0), Buffer.of(0x80)).fieldAt(0)).toThrow('it ends early');
  });
});

describe('decoding by offset', () => {
  const decode = (type, ...parts) => decodeByOffset(sourceOf(...parts), schema, `onnx.${type}`);

  test('agrees with the plain decoder, whatever the size and order of the fields', () => {
    const message = (number, ...fields) =>
      fc.array(fc.oneof(...fields), { maxLength: 5 }).map((all) => bytesField(number, ...all));
    const string = (number) => text.map((value) => bytesField(number, value));
    const attribute = message(
      5,
      string(1),
      int64.map((value) => intField(8, value)),
      fc.array(int64).map((values) => packedInts(8, values)),
    );
    const node = message(1, string(1), string(3), attribute, string(99));
    const agrees = fc.property(message(7, node, string(2)), (bytes) => {
      const content = (model) => encodeOnnx('ModelProto', model).toString('hex');
      const { message, notes } = decode('ModelProto', bytes);
      message.graph.node = [...notes.each(message.graph, 'node')];
      expect(content(message)).toBe(content(onnx.ModelProto.decode(bytes)));
    });
    fc.assert(agrees, { seed: 2 });
  });

  test('leaves a large bulk field in the file, and can get it later', () => {
    const data = Buffer.alloc(100_000, 7);
    const { message, notes } = decode('TensorProto', bytesField(9, data), bytesField(8, 'after'));
    expect(message).toMatchObject({ name: 'after', rawData: null });
    const skipped = notes.skipped(message, 'rawData');
    expect(skipped.payload.read(0, skipped.payload.size).equals(data)).toBe(true);
    expect(data.equals(skipped.decode().rawData)).toBe(true);
  });

  test('says how long a file that is cut off should be', () => {
    expect(() => decode('ModelProto', fieldHeader(7, 5000), Buffer.alloc(97))).toThrow(
      'it ends early, after 100 bytes of at least 5,003',
    );
  });
});

describe('64-bit integers', () => {
  test('are numbers as long as that is exact', () => {
    const exact = (digits) => exactInteger(Long.fromString(digits));
    expect(exact('9007199254740991')).toBe(9007199254740991);
    expect(exact('9007199254740992')).toBe(9007199254740992n);
    expect(exact('-9007199254740993')).toBe(-9007199254740993n);
  });

  test('as packed varints read like an array, at any byte and in any order', () => {
    const ranges = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1 });
    const readsAlike = fc.property(fc.array(int64), ranges, (values, reads) => {
      const expected = bytesOf(BigInt64Array.from(values));
      const source = fixedWidthVarints(sourceOf(...values.map(varint)), values.length, 8);
      for (const ends of reads) {
        const [start, end] = ends.map((at) => at % (source.size + 1)).sort((a, b) => a - b);
        expect(source.read(start, end - start)).toEqual(expected.subarray(start, end));
      }
    });
    fc.assert(readsAlike, { seed: 3, numRuns: 50 });
  });
});

test('a name is UTF-8, or has its bytes spelled out', () => {
  expect(decodeName(Buffer.from('größe \ufffd'))).toBe('größe \ufffd');
  expect(decodeName(Buffer.from('größe', 'latin1'))).toBe('gr\\xf6\\xdfe');
});
