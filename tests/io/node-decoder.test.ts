import fc from 'fast-check';
import protobuf from 'protobufjs';
import { describe, expect, test } from 'vitest';
import { ProtobufSchema } from '../../electron/io/protobuf/schema';
import { Every, anyEvery, everyBytes, plain } from '../support/every-field';

const { root } = protobuf.parse(`
  syntax = "proto2";
  message Note { optional string text = 1; repeated string lines = 2; }
  message Node {
    optional string name = 1;
    repeated Note notes = 2;
    map<uint32, Note> by_port = 3;
    repeated sint64 sizes = 4 [packed = true];
    optional string doc = 5;
  }
`);
const [Node, Note] = ['Node', 'Note'].map((name) => root.lookupType(name));
const bytesOf = (fields: object) => Buffer.from(Node.encode(Node.fromObject(fields)).finish());

function decoder(owner: protobuf.Type, nodeMessages) {
  const types = owner.root.nestedArray.filter((each) => each instanceof protobuf.Type);
  const classOf = (type) => ({
    prototype: type.ctor.prototype,
    decode: type.setup().decode.bind(type),
  });
  const schema = new ProtobufSchema({
    descriptor: owner.root.toJSON(),
    decoders: Object.fromEntries(types.map((type) => [type.name, classOf(type)])),
    nodeMessages,
  });
  return (bytes: Buffer) => schema.decode(schema.type(owner.name), bytes) as Record<string, never>;
}

describe('the decoder of nodes', () => {
  test('gives what protobufjs gives, for scalars and lists of every type', () => {
    const decode = decoder(Every, { Every: { shared: ['oneString', 'manyString'] } });
    const scalarsOf = (fields: object) =>
      Object.fromEntries(
        Object.entries(fields).filter(([name]) => /^(one|many|colour)/.test(name)),
      );
    fc.assert(
      fc.property(anyEvery(0).map(scalarsOf).map(everyBytes), (bytes) => {
        expect(plain(decode(bytes))).toEqual(plain(Every.decode(bytes)));
      }),
    );
  });

  test('gives one object for equal shared messages, and nothing of a skipped field', () => {
    const decode = decoder(Node, { Node: { shared: ['notes', 'byPort'], skipped: ['doc'] } });
    const fields = {
      notes: [{ text: 'a' }, { text: 'b' }],
      byPort: { 0: { text: 'c' } },
      doc: 'd',
    };
    const [first, second] = ['x', 'y'].map((name) => decode(bytesOf({ ...fields, name })));
    expect(second).toMatchObject({ name: 'y', notes: fields.notes, byPort: fields.byPort });
    expect(second.notes[1]).toBe(first.notes[1]);
    expect(second.byPort[0]).toBe(first.byPort[0]);
    expect(second.doc).toBeFalsy();
  });

  test('takes a key that is left out as zero', () => {
    const entry = [0x12, 3, ...Note.encode({ text: 'a' }).finish()];
    const { byPort } = decoder(Node, { Node: {} })(Buffer.from([0x1a, entry.length, ...entry]));
    expect(byPort).toMatchObject({ 0: { text: 'a' } });
  });

  test('decodes a deferred field when it is read', () => {
    const decode = decoder(Node, { Node: {}, Note: { deferred: ['lines'] } });
    const { notes } = decode(bytesOf({ notes: [{ text: 't', lines: ['a', 'b'] }, { text: 'u' }] }));
    expect(Object.keys(notes[0])).toEqual(['text']);
    expect(notes.map(({ lines }) => lines)).toEqual([['a', 'b'], []]);
  });

  test.each([
    ['a string that is cut off', [0x0a, 5, 0x61]],
    ['a field that runs past its message', [0x12, 2, 0x0a, 2, 0x61, 0x62]],
    ['a number that runs past its list', [0x22, 1, 0x80, 0x01]],
    ['a field of the number 0', [0x00, 0x00]],
  ])('throws at %s', (_, bytes) => {
    expect(() => decoder(Node, { Node: {}, Note: {} })(Buffer.from(bytes))).toThrow();
  });
});
