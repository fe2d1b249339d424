// Pickled values as text, much as Python would print them.
import { posix } from 'node:path';
import { counted } from '../../contract/wording';
import { prefixOf } from '../byte-source';
import { Bytes, Call, Dictionary, Global, Sequence } from './values';
import { attributesOf, entriesOf, itemsOf, type Entry, type Pickled } from './values';

/** Shared parts can make the text of a small pickle endless, so it is cut after this many values. */
const MAX_VALUES = 200;
const MAX_DEPTH = 8;
const MAX_TEXT_LENGTH = 10_000;

const BRACKETS = { tuple: '()', list: '[]', set: '{}' };

/** How to read the NumPy types that settings and metrics have, by their codes. */
const NUMPY_TYPES = new Map<Pickled, (bytes: Buffer, at: number) => number | bigint | boolean>([
  ['f8', (bytes, at) => bytes.readDoubleLE(at)],
  ['f4', (bytes, at) => Number(bytes.readFloatLE(at).toPrecision(7))],
  ['i8', (bytes, at) => bytes.readBigInt64LE(at)],
  ['i4', (bytes, at) => bytes.readInt32LE(at)],
  ['u4', (bytes, at) => bytes.readUInt32LE(at)],
  ['u1', (bytes, at) => bytes[at]],
  ['b1', (bytes, at) => bytes[at] !== 0],
]);

/** A string by itself has no quotes. */
export function printPickled(value: Pickled): string {
  return typeof value === 'string' && value !== '' ? cut(value) : new Printer().print(value, 0);
}

function cut(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

class Printer {
  private count = 0;

  print(value: Pickled, depth: number): string {
    this.count++;
    if (value === null) return 'None';
    if (typeof value === 'boolean') return value ? 'True' : 'False';
    if (typeof value === 'string') return JSON.stringify(cut(value));
    if (typeof value !== 'object') return String(value);
    if (value instanceof Global) return value.name;
    if (value instanceof Bytes) return counted(value.source.size, 'byte');
    if (depth >= MAX_DEPTH) return '…';
    if (value instanceof Dictionary) return `{${this.entries(value.entries, depth)}}`;
    if (value instanceof Call) return this.call(value, depth);
    if (!(value instanceof Sequence)) return 'stored data';
    const [open, close] = BRACKETS[value.kind];
    return open + this.items(value.items, depth) + close;
  }

  private call(call: Call, depth: number): string {
    const { name, args, state, items = [] } = call;
    if (name === '_codecs.encode' && typeof args[0] === 'string') {
      return counted(args[0].length, 'byte');
    }
    if (/^pathlib\.[\w.]*Path$/.test(name)) {
      return cut(posix.join(...args.slice(0, MAX_VALUES).filter(isText).map(cut)));
    }
    if (name === 'builtins.set') return `{${this.items(itemsOf(args[0]), depth)}}`;
    if (/^collections\.\w*([dD]ict|Counter)$/.test(name)) {
      return `{${this.entries(entriesOf(call), depth)}}`;
    }
    if (/^numpy\..*\.scalar$/.test(name)) {
      const [element] = numpyElements(args[0], args[1]);
      if (element !== undefined) return this.print(element, depth);
    }
    if (/^numpy\..*\._reconstruct$/.test(name)) {
      const [, shape, type, isFortran, data] = itemsOf(state);
      return this.array(shape, type, isFortran ? null : data, depth);
    }
    if (/^numpy\..*\._frombuffer$/.test(name)) {
      return this.array(args[2], args[1], args[3] === 'C' ? args[0] : null, depth);
    }
    const attributes = attributesOf(call);
    const parts = [
      this.items(args, depth),
      this.items(items, depth),
      this.entries(call.entries ?? [], depth),
      this.join(attributes, ([key, value]) => `${printKey(key)}=${this.print(value, depth + 1)}`),
    ];
    return `${name || 'call'}(${parts.filter(Boolean).join(', ')})`;
  }

  private array(shape: Pickled, type: Pickled, data: Pickled, depth: number): string {
    const sizes = this.items(itemsOf(shape), depth).replaceAll(', ', '×');
    const elements = this.items(numpyElements(type, data), depth);
    return `NumPy array of ${sizes || 1}${elements && `: [${elements}]`}`;
  }

  private items(items: readonly Pickled[], depth: number): string {
    return this.join(items, (item) => this.print(item, depth + 1));
  }

  private entries(entries: readonly Entry[], depth: number): string {
    return this.join(entries, (entry) =>
      entry.map((each) => this.print(each, depth + 1)).join(': '),
    );
  }

  private join<Item>(items: readonly Item[], print: (item: Item) => string): string {
    const texts: string[] = [];
    while (texts.length < items.length && this.count < MAX_VALUES)
      texts.push(print(items[texts.length]));
    return [...texts, ...(texts.length < items.length ? ['…'] : [])].join(', ');
  }
}

const isText = (value: Pickled): value is string => typeof value === 'string';
const printKey = (key: Pickled): string => (isText(key) ? cut(key) : '?');

/** The first elements; none for a type or a byte order that is not read. */
function numpyElements(type: Pickled | undefined, data: Pickled | undefined): Pickled[] {
  if (!(type instanceof Call) || itemsOf(type.state)[1] === '>') return [];
  const [code] = type.args;
  const read = NUMPY_TYPES.get(code);
  if (!read || !isText(code)) return [];
  const width = Number(code[1]);
  const bytes = startOf(data, width * (MAX_VALUES + 1));
  return Array.from({ length: Math.floor(bytes.length / width) }, (_, i) => read(bytes, i * width));
}

/** Protocol 2 has no bytes, and writes them as a text to encode. */
function startOf(data: Pickled | undefined, length: number): Buffer {
  if (data instanceof Bytes) return prefixOf(data.source, length);
  const text = data instanceof Call && data.name === '_codecs.encode' ? data.args[0] : null;
  return Buffer.from(isText(text) ? text.slice(0, length) : '', 'latin1');
}
