// Damages a file. Most changes keep its outer syntax whole, so that they reach the code behind that.
import { isUtf8 } from 'node:buffer';
import { bufferSource } from '../../electron/io/byte-source';
import { WireCursor, WireType, peekFields } from '../../electron/io/protobuf/wire';
import { bytesField, intField } from '../support/protobuf';
import { safetensorsHeader } from '../support/weight-files';
import type { Random } from './random';

const NUMBERS = [
  ...[0n, 1n, 2n, 3n, 4n, 5n, 7n, 8n, 9n, 16n, 99n, -1n, -2n, -(2n ** 31n), -(2n ** 63n)],
  ...[8n, 16n, 24n, 28n, 31n, 32n, 40n, 53n, 63n].flatMap((n) => [2n ** n - 1n, 2n ** n]),
];
const WORDS = [
  '',
  '__proto__',
  'constructor',
  'toString',
  '..',
  '../x',
  '/',
  ':',
  ':-1',
  '^',
  '\0',
];
const SIGNS = [
  ...'{}[]<>(),:;"\'\\#=@%*?/ \n\t',
  '1e999',
  '0.5',
  '0x',
  '\\u',
  '\\x',
  '模',
  '\ud800',
];
const JSON_VALUES = [null, true, 0.5, 'x', [], {}, [[]], [null], ...WORDS, ...NUMBERS.map(Number)];

/** Beyond both the limits and the call stack. */
const REPEATS = [2, 3, 40, 150, 500, 12_000];

export function mutate(original: Buffer, random: Random) {
  let bytes = original;
  do bytes = mutateOnce(bytes, random);
  while (random.oneIn(3));
  return bytes;
}

function mutateOnce(bytes: Buffer, random: Random) {
  if (random.oneIn(5)) return mutateBytes(bytes, random);
  const isText = isUtf8(bytes) && bytes.every((byte) => byte >= 0x09);
  if (isText) return (random.oneIn(4) ? undefined : inJson(bytes, random)) ?? inText(bytes, random);
  return inHeader(bytes, random) ?? inMessage(bytes, random) ?? mutateBytes(bytes, random);
}

function mutateBytes(bytes: Buffer, random: Random) {
  const at = random.below(bytes.length);
  const length = 1 + random.below(16);
  const from = random.below(bytes.length);
  const number = Buffer.alloc(8);
  number.writeBigInt64LE(BigInt.asIntN(64, random.pick(NUMBERS)));
  const splice = (removed: number, added: Buffer) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  const overwrite = (added: Buffer) => splice(added.length, added);
  return random.pick([
    () => overwrite(Buffer.of(bytes[at] ^ (1 << random.below(8)))),
    () => overwrite(Buffer.of(bytes[at] + random.pick([-4, -1, 1, 4]))),
    () => overwrite(Buffer.of(random.below(256))),
    () => overwrite(number.subarray(0, 1)),
    () => overwrite(number.subarray(0, 4)),
    () => overwrite(number),
    () => overwrite(bytes.subarray(from, from + length)),
    () => splice(random.pick([length, Infinity]), Buffer.alloc(0)),
    () => splice(0, bytes.subarray(from, from + length)),
  ])();
}

function inText(bytes: Buffer, random: Random) {
  const tokens = bytes.toString().match(/[\w.-]+|\s+|./gsu) ?? [''];
  const at = random.below(tokens.length);
  const stretch = tokens.slice(at, at + 1 + random.below(12));
  const placeOf = (kind: RegExp) =>
    random.pick([...tokens.keys()].filter((i) => kind.test(tokens[i]))) ?? at;
  random.pick([
    () => (tokens[placeOf(/^-?\d/)] = String(random.pick(NUMBERS))),
    () => (tokens[placeOf(/^-?\d/)] = String(random.pick(NUMBERS))),
    () => (tokens[placeOf(/^\w/)] = tokens[placeOf(/^\w/)]),
    () => (tokens[placeOf(/^\w/)] = random.pick(WORDS)),
    () => tokens.splice(at, random.below(2), random.pick(SIGNS)),
    () => tokens.splice(at, stretch.length),
    () => tokens.splice(at, 0, stretch.join('').slice(0, 40).repeat(random.pick(REPEATS))),
  ])();
  return Buffer.from(tokens.join(''));
}

/** Undefined if it is no JSON, or is nested too deeply to be written again. */
function inJson(bytes: Buffer, random: Random) {
  try {
    const root = { value: JSON.parse(bytes.toString()) };
    const places = [[root, 'value']];
    for (const [owner, key] of places) {
      const value = owner[key];
      if (typeof value === 'object') for (const inner in value) places.push([value, inner]);
    }
    const [[owner, key], [other, otherKey]] = [random.pick(places), random.pick(places)];
    random.pick([
      () => (owner[key] = random.pick(JSON_VALUES)),
      () => (owner[key] = random.pick(JSON_VALUES)),
      () => (owner[key] = structuredClone(other[otherKey])),
      () => (Array.isArray(owner) ? owner.splice(key, 1) : Reflect.deleteProperty(owner, key)),
    ])();
    return Buffer.from(JSON.stringify(root.value));
  } catch {
    return undefined;
  }
}

/** JSON after its length, as in safetensors. */
function inHeader(bytes: Buffer, random: Random) {
  if (bytes.toString('latin1', 8, 10) !== '{"') return undefined;
  const end = 8 + bytes.readUInt32LE();
  const json = inJson(bytes.subarray(8, end), random);
  return json && Buffer.concat([safetensorsHeader(JSON.parse(`${json}`)), bytes.subarray(end)]);
}

/** Changes a protobuf field at any depth, and mends the lengths around it. */
function inMessage(bytes: Buffer, random: Random, whole = bytes) {
  const fields = [...peekFields(new WireCursor(bufferSource(bytes)), 0, bytes.length)];
  if (fields.at(-1)?.end !== bytes.length) return undefined;

  // Long fields have more in them to change.
  const at = random.below(bytes.length);
  const field = random.oneIn(2) ? random.pick(fields) : fields.find(({ end }) => end > at);
  const { number, wireType, start, payload, end } = field;
  const [own, content] = [bytes.subarray(start, end), bytes.subarray(payload, end)];
  const inner =
    wireType === WireType.delimited && !random.oneIn(8) && inMessage(content, random, whole);
  const names = () => whole.toString('latin1').match(/[\w:/.]+/g) ?? WORDS;
  const withValue = () =>
    wireType === WireType.delimited
      ? bytesField(number, random.pick([...names(), ...WORDS]))
      : intField(number, random.pick(NUMBERS));
  const changes = [
    withValue,
    withValue,
    withValue,
    () => Buffer.alloc(0),
    () => Buffer.concat(Array(own.length < 16 ? random.pick(REPEATS) : 2).fill(own)),
    () => Buffer.concat([own, intField(1 + random.below(20), random.pick(NUMBERS))]),
    () => bytesField(1 + random.below(20), content),
    () => bytesField(number, mutateBytes(content, random)),
  ];
  const changed = inner ? bytesField(number, inner) : random.pick(changes)();
  return Buffer.concat([bytes.subarray(0, start), changed, bytes.subarray(end)]);
}
