import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import { decodeMessage } from '../../electron/io/protobuf/decode';
import { peekText } from '../../electron/io/protobuf/peek-text';
import { Every, anyEvery, everyBytes, everySchema, plain } from '../support/every-field';
import { bytesOf, varint } from '../support/protobuf';
import { PRINTERS, SAVINGS } from '../support/text-encodings';

const sourceOf = (text) => bufferSource(Buffer.from(text));
const decode = (text) => decodeMessage({ file: sourceOf(text) }, everySchema, 'Every');
const read = (text) => plain(decode(text).message);
const whole = (source) => source.read(0, source.size);

describe.each(Object.entries(PRINTERS))('as %s', (encoding, print) => {
  test('any message reads as it does in binary', () => {
    const roundTrips = fc.property(anyEvery(), (fields) => {
      const bytes = everyBytes({ oneBool: true, ...fields });
      const decoded = decode(print(Every, bytes));
      expect([decoded.encoding, decoded.warnings]).toEqual([encoding, []]);
      expect(plain(decoded.message)).toEqual(plain(Every.decode(bytes)));
    });
    fc.assert(roundTrips, { seed: 5, numRuns: 40 });
  });

  test.each(Object.entries(SAVINGS))('%s changes nothing', (_, save) => {
    const fields = { oneString: 'größe 😀', child: { manyInt32: [1, 2] }, oneFloat: 0.5 };
    const printed = print(Every, everyBytes(fields));
    const text = encoding === 'json' ? JSON.stringify(JSON.parse(printed), null, 2) : printed;
    expect(read(save(text))).toEqual(fields);
  });

  const weight = Buffer.from(Array.from({ length: 200_001 }, (_, i) => (i * i) % 251));
  const weights = Float32Array.from({ length: 40_000 }, (_, i) => Math.sin(i) / 10 ** (i % 9));
  const counts = Array.from({ length: 20_000 }, (_, i) => (i % 3 ? i * i : -i));
  const heavy = print(
    Every,
    everyBytes({ child: { weight, weights: [...weights], counts }, right: 1 }),
  );

  test.each([
    ['UTF-8', Buffer.from],
    ['UTF-16', SAVINGS['UTF-16 BE']],
  ])('weights in %s are left in the file, and read from any byte on', (_, save) => {
    const { message, notes } = decode(save(heavy));
    expect(plain(message)).toEqual({ child: {}, right: 1 });
    const expected = {
      weight,
      weights: bytesOf(weights),
      counts: Buffer.concat(counts.map(varint)),
    };
    for (const [field, bytes] of Object.entries(expected)) {
      const { payload } = notes.skipped(message.child, field);
      expect(payload.read(bytes.length - 70_001, 70_000).equals(bytes.subarray(-70_001, -1))).toBe(
        true,
      );
      expect(whole(payload).equals(bytes)).toBe(true);
    }
    expect(notes.skipped(message.child, 'weights').decode().weights).toEqual([...weights]);
  });

  test('a few bytes of a weight cost a small part of the file', () => {
    const file = sourceOf(print(Every, everyBytes({ weight: Buffer.alloc(1_500_000, 1) })));
    let cost = 0;
    const counting = { ...file, read: (at, length) => ((cost += length), file.read(at, length)) };
    const { message, notes } = decodeMessage({ file: counting }, everySchema, 'Every');
    cost = 0;
    expect([...notes.skipped(message, 'weight').payload.read(1_000_000, 2)]).toEqual([1, 1]);
    expect(cost).toBeGreaterThan(0);
    expect(cost).toBeLessThan(file.size / 5);
  });

  test('a file that is cut off inside a message says so', () => {
    const child = {
      oneString: 'a\n"',
      oneBytes: [0, 255, 7],
      manyDouble: [-1.5e-30, NaN],
      colour: 1,
      oneBool: true,
    };
    const text = print(Every, everyBytes({ child })).trim();
    for (let length = text.indexOf('child') + 8; length < text.length; length++) {
      expect(() => decode(text.slice(0, length)), text.slice(0, length)).toThrow('it ends early');
    }
  });
});

describe('protobuf text', () => {
  test.each([
    ['child < right: 1 >, left: { }; colour: RED', { child: { right: 1 }, left: {}, colour: 1 }],
    ['children [{}, <right: 2>] children: [] children {}', { children: [{}, { right: 2 }, {}] }],
    [
      'many_int32: [1, 2] many_int32: 3; many_int32: [] right: 0 many_int32: 4',
      { manyInt32: [1, 2, 3, 4], right: 0 },
    ],
    [
      'many_int32: [0x1F, -0X10, 017, - 5, -0, 2147483647]',
      { manyInt32: [31, -16, 15, -5, 0, 2147483647] },
    ],
    ['one_uint64: 0xffffffffffffffff', { oneUint64: '18446744073709551615' }],
    [
      'many_double: [1f, .5, 2., 1E3, 1.5e-3F, -0, 1e400]',
      { manyDouble: [1, 0.5, 2, 1000, 0.0015, -0, Infinity] },
    ],
    ['many_double: [inf, -Infinity, NaN]', { manyDouble: [Infinity, -Infinity, NaN] }],
    [
      'many_bool: [true, True, t, 1, false, f, 0]',
      { manyBool: [true, true, true, true, false, false, false] },
    ],
    ['colours: [RED, 1, INFRARED, -1]', { colours: [1, 1, -1, -1] }],
    [`one_string: "a'" 'b"' # no\n "#c"`, { oneString: `a'b"#c` }],
    [
      String.raw`one_bytes: "\a\b\f\n\r\t\v\?\\\'\""`,
      { oneBytes: [7, 8, 12, 10, 13, 9, 11, 63, 92, 39, 34] },
    ],
    [String.raw`one_bytes: "\0\18\3770\xf\xFF0"`, { oneBytes: [0, 1, 56, 255, 48, 15, 255, 48] }],
    [String.raw`one_string: "\303\266\u00f6\ud83d\ude00\U0001F600"`, { oneString: 'öö😀😀' }],
    [String.raw`one_string: "\377"`, { oneString: '\\xff' }],
    ['by_number { value: "a" key: 7 } by_number [{ key: -1 }]', { byNumber: { 7: 'a', '-1': '' } }],
    ['child { right: 1 } child { colour: RED }', { child: { right: 1, colour: 1 } }],
    ['left { } right: 2', { right: 2 }],
  ])('reads %s', (text, expected) => {
    expect(read(text)).toEqual(expected);
  });

  test('reads any decimal number as JavaScript does', () => {
    const decimal = fc.stringMatching(/^-?\d{1,12}\.\d{0,14}(e-\d{1,3})?$/);
    const agrees = fc.property(fc.array(decimal, { minLength: 1 }), (numbers) => {
      expect(read(`many_double: [${numbers}]`).manyDouble).toEqual(numbers.map(Number));
    });
    fc.assert(agrees, { seed: 5 });
  });

  test('reads numbers in any mixture of lists and repeated names', () => {
    const number = fc.integer({ min: -9, max: 9 });
    const group = fc.oneof({ arbitrary: number, weight: 4 }, fc.array(number, { maxLength: 5 }));
    const keepsAll = fc.property(fc.array(group, { minLength: 9, maxLength: 30 }), (groups) => {
      const text = groups.map((each) => `many_int32: ${JSON.stringify(each)}`).join(', ');
      expect(read(`${text}, 5: 1`).manyInt32).toEqual(groups.flat());
    });
    fc.assert(keepsAll, { seed: 5 });
  });

  test('warns once of each kind of unknown field and value', () => {
    const { message, warnings } = decode(`right: 1
      new { a: [1, -inf, "}"] b < c: D > }
      child { [an.extension]: 1 [type.googleapis.com/a.B] { x: 1 } }
      new: "a" "b"
      colours: [RED, BLUE] colour: BLUE`);
    expect(plain(message)).toEqual({ right: 1, child: {}, colours: [1] });
    expect(warnings).toEqual([
      'The unknown field “new” of Every was skipped 2 times, first at line 2, column 7.',
      'The unknown field “[an.extension]” of Every was skipped at line 3, column 15.',
      'The unknown field “[type.googleapis.com/a.B]” of Every was skipped at line 3, column 33.',
      'The unknown value “BLUE” of Colour was skipped 2 times, first at line 5, column 22.',
    ]);
  });

  test('sums up the unknown fields beyond the first twenty kinds', () => {
    const { warnings } = decode(Array.from({ length: 50 }, (_, i) => `f${i}: 1`).join('\n'));
    expect(warnings.slice(20)).toEqual(['Also skipped: 30 unknown fields.']);
  });
});

describe('protobuf JSON', () => {
  test.each([
    ['{}', {}],
    ['{"manyInt32": [1, 2, 3, 4, ], }', { manyInt32: [1, 2, 3, 4] }],
    [
      '{"one_int32": 1, "oneUint32": "2", "\\u0072ight": 1e2}',
      { oneInt32: 1, oneUint32: 2, right: 100 },
    ],
    [
      '{"manyInt64": ["-9223372036854775808", 9007199254740993]}',
      { manyInt64: ['-9223372036854775808', '9007199254740993'] },
    ],
    [
      '{"manyDouble": ["NaN", "-Infinity", "1.5", NaN, 1E+2]}',
      { manyDouble: [NaN, -Infinity, 1.5, NaN, 100] },
    ],
    ['{"child": null, "manyInt32": null, "oneString": null, "byName": null}', {}],
    [
      '{"manyBytes": ["+/8=", "-_8", "\\/w\\u003d\\u003d", "AA\\nAB", ""]}',
      { manyBytes: [[251, 255], [251, 255], [255], [0, 0, 1], []] },
    ],
    ['{"colours": ["RED", -1]}', { colours: [1, -1] }],
    ['/* a */ {"right": // b\n 1}', { right: 1 }],
  ])('reads %s', (text, expected) => {
    expect(read(text)).toEqual(expected);
  });

  test('warns of an unknown field', () => {
    const { warnings } = decode('{"right": 1,\n"@type": [[{"a": null}], "]"]}');
    expect(warnings).toEqual([
      'The unknown field “@type” of Every was skipped at line 2, column 1.',
    ]);
  });
});

describe('a syntax error', () => {
  test.each([
    [
      'right: 1\r\none_string: "ö" right 2\n',
      'line 2, column 23: expected “:” or “{”, but found “2”',
    ],
    ['child { right: 1 >\n', 'line 1, column 18: expected a field name or “}”, but found “>”'],
    ['one_bool true\n', 'line 1, column 10: expected “:” or “{”, but found “true”'],
    ['{"oneBool" true}', 'line 1, column 12: expected “:”, but found “true”'],
    ['right: 1 }', 'line 1, column 10: expected a field name, but found “}”'],
    ['child: "a"\n', 'line 1, column 8: expected “{”, but found “"a"”'],
    ['right: 1.5\n', 'line 1, column 8: expected an integer, but found “1.5”'],
    ['right: 09\n', 'line 1, column 8: expected an integer, but found “09”'],
    [
      'one_uint32: -1\n',
      'line 1, column 13: expected an integer from 0 to 4294967295, but found “-1”',
    ],
    ['one_float: 1..2\n', 'line 1, column 12: expected a number, but found “1..2”'],
    ['many_float: [1 2]', 'line 1, column 16: expected “,” or “]”, but found “2”'],
    [
      'one_string: "a\n"',
      'line 1, column 15: expected the closing quote, but found the end of the line',
    ],
    [
      'one_string: "\\q"',
      'line 1, column 15: expected an escape such as \\n, \\377 or \\xff, but found “q”',
    ],
    ['right:\u00a01', 'line 1, column 7: expected an integer, but found the character U+00A0'],
    ['{"right": 1 "colour": 1}', 'line 1, column 13: expected “,” or “}”, but found “"colour"”'],
    ['{"right": 1,,}', 'line 1, column 13: expected a field name in quotes, but found “,”'],
    ['{"weight": "AA*A"}', 'line 1, column 15: expected base64, but found “*”'],
    [
      '{"byNumber": {"x": ""}}',
      'line 1, column 15: expected a key of the type sint32, but found “"x"”',
    ],
    ['{"right": 1} {}', 'line 1, column 14: expected the end of the file, but found “{”'],
  ])('in %j says where it is and what was expected', (text, message) => {
    expect(() => decode(text)).toThrow(`it has a syntax error at ${message}`);
  });

  test.each(['child {', 'new {', 'new: [', '{"child":'])('is no crash for endless %s', (start) => {
    const text = start === 'new: [' ? start + '['.repeat(50_000) : start.repeat(50_000);
    expect(() => decode(text)).toThrow('limit of 400 levels of nested messages');
  });
});

test('an endless word is refused', () => {
  expect(() => decode(`right: ${'1'.repeat(70_000)}`)).toThrow('limit of 65,536 characters');
});

describe('a peek', () => {
  test.each([
    ['text', 'ir_version: 7 graph { node { name: "a" } node { op_type: "Relu" } } broken {{'],
    [
      'json',
      '{"irVersion": "7", "graph": {"node": [{"name": "a"}, {"opType": "Relu"}]}, "broken": ',
    ],
  ])('at %s sees names and values in either spelling', (encoding, text) => {
    const peek = peekText(sourceOf(text));
    expect(peek.encoding).toBe(encoding);
    expect(peek.names()).toEqual(['ir_version', 'graph', 'broken']);
    expect([peek.value('irVersion'), peek.value('graph', 'node', 'op_type')]).toEqual([
      '7',
      'Relu',
    ]);
    expect([peek.has('graph', 'node'), peek.has('node')]).toEqual([true, false]);
  });

  test.each(['', 'Some words: here', '[1, 2]', '\n{"\x03a: 1', '\n#a\n\x12b: 1'])(
    'finds no message in %j',
    (text) => {
      expect(peekText(sourceOf(text))).toBeUndefined();
    },
  );
});
