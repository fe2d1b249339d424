// A schema with every kind of protobuf field, and random messages of it.
import fc from 'fast-check';
import protobuf from 'protobufjs';
import { ProtobufSchema } from '../../electron/io/protobuf/schema';

const integer = (bits: number, isSigned: boolean) => {
  const min = isSigned ? -(2n ** BigInt(bits - 1)) : 0n;
  const any = fc.oneof(fc.bigInt(0n, 300n), fc.bigInt(min, min + 2n ** BigInt(bits) - 1n));
  return any.map(bits === 64 ? String : Number);
};

/** The JSON printer writes -0 as 0. */
const isPrintable = (value: number) => !Object.is(value, -0);

const SCALARS = {
  double: fc.double().filter(isPrintable),
  float: fc.float().filter(isPrintable),
  int32: integer(32, true),
  sint32: integer(32, true),
  sfixed32: integer(32, true),
  uint32: integer(32, false),
  fixed32: integer(32, false),
  int64: integer(64, true),
  sint64: integer(64, true),
  sfixed64: integer(64, true),
  uint64: integer(64, false),
  fixed64: integer(64, false),
  bool: fc.boolean(),
  string: fc.oneof(fc.string(), fc.string({ unit: 'binary' })),
  bytes: fc.uint8Array(),
};

const scalarFields = Object.keys(SCALARS).map(
  (type, i) =>
    `optional ${type} one_${type} = ${i + 1}; repeated ${type} many_${type} = ${i + 21};`,
);

const { root } = protobuf.parse(`
  syntax = "proto3";
  enum Colour { NONE = 0; RED = 1; INFRARED = -1; }
  message Every {
    ${scalarFields.join('\n')}
    Colour colour = 40;
    repeated Colour colours = 41;
    Every child = 42;
    repeated Every children = 43;
    map<string, Every> by_name = 44;
    map<sint32, string> by_number = 45;
    map<bool, Colour> by_truth = 46;
    oneof choice { Every left = 47; int32 right = 48; }
    bytes weight = 50;
    repeated float weights = 51;
    repeated int64 counts = 52;
  }
`);

export const Every = root.lookupType('Every');

export const everySchema = new ProtobufSchema({
  descriptor: root.toJSON(),
  decoders: { Every },
  bulkFields: ['Every.weight', 'Every.weights', 'Every.counts'],
  tolerantMessages: [],
});

export const everyBytes = (fields: object) =>
  Buffer.from(Every.encode(Every.fromObject(fields)).finish());

export const plain = (message) => Every.toObject(message, { longs: String, bytes: Array });

const few = (item) => fc.array(item, { maxLength: 3 });
const capital = (word: string) => word[0].toUpperCase() + word.slice(1);

/** As plain objects. Some are large enough to be walked rather than decoded in one piece. */
export function anyEvery(depth = 2) {
  const colour = fc.constantFrom(0, 1, -1, 7);
  const fields = {
    colour,
    colours: few(colour),
    byNumber: fc.dictionary(SCALARS.int32.map(String), fc.constantFrom('', 'a', 'x'.repeat(5000)), {
      maxKeys: 2,
    }),
    byTruth: fc.dictionary(fc.constantFrom('true', 'false'), colour, { maxKeys: 1 }),
  };
  for (const [type, value] of Object.entries(SCALARS)) {
    fields[`one${capital(type)}`] = value;
    fields[`many${capital(type)}`] = few(value);
  }
  if (depth === 0) {
    fields.right = SCALARS.int32;
  } else {
    const inner = anyEvery(depth - 1);
    const byName = fc.dictionary(fc.string(), inner, { maxKeys: 2 });
    Object.assign(fields, { child: inner, left: inner, children: few(inner), byName });
  }
  return fc.record(fields, { requiredKeys: [] });
}
