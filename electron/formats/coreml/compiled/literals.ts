// The types and values of MIL text, read into the messages that a binary model has for them.
import Long from 'long';
import { DataType } from '../messages';
import type { DimensionProto, TensorValueProto, TypeProto, ValueProto } from '../messages';
import { MIL_TYPES } from '../program/types';
import { inlineItems } from '../program/values';
import type { Scanner } from './scanner';

const DATA_TYPES = new Map(MIL_TYPES.map(([, dataType, text]) => [text, dataType]));
const HEX_FLOAT = /^([+-]?)0x([\da-f]+)(?:\.([\da-f]*))?p([+-]?\d+)$/i;
const SPECIAL_NUMBERS = new Map([
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['nan', NaN],
  ['-nan', NaN],
]);

export function parseType(scanner: Scanner): TypeProto {
  const name = scanner.word('a type');
  // A type that is not known here is still a type, so that a newer file opens.
  if (!scanner.sees('<')) return { tensorType: { dataType: DATA_TYPES.get(name) } };
  if (name === 'tuple')
    return { tupleType: { types: scanner.list('<>', () => parseType(scanner)) } };
  return scanner.between('<>', () => {
    const first = parseType(scanner);
    if (name === 'state') return { stateType: { wrappedType: first } };
    scanner.expect(',');
    if (name === 'dict')
      return { dictionaryType: { keyType: first, valueType: parseType(scanner) } };
    if (name === 'list') return { listType: { type: first, length: parseDimension(scanner) } };
    const dimensions = scanner.list('[]', () => parseDimension(scanner));
    return { tensorType: { dataType: first.tensorType?.dataType, dimensions } };
  });
}

function parseDimension(scanner: Scanner): DimensionProto {
  if (scanner.take('?')) return { unknown: { variadic: scanner.take('*') } };
  if (scanner.take('*')) return { unknown: { variadic: true } };
  const size = scanner.word('a size');
  return /^\d+$/.test(size) ? { constant: { size: Long.fromString(size, true) } } : { unknown: {} };
}

/** `type(content)`. `modelFolder` is where `@model_path` lies in the whole model. */
export function parseLiteral(scanner: Scanner, modelFolder: string): ValueProto {
  const type = parseType(scanner);
  return scanner.between('()', () =>
    scanner.take('BLOBFILE')
      ? { type, blobFileValue: parseBlob(scanner, modelFolder) }
      : parseContent(scanner, type),
  );
}

function parseBlob(scanner: Scanner, modelFolder: string): ValueProto['blobFileValue'] {
  const fields = new Map(
    scanner.list('()', () => {
      const key = scanner.word();
      scanner.expect('=');
      return [key, inlineItems(parseLiteral(scanner, modelFolder))[0]];
    }),
  );
  return {
    fileName: String(fields.get('path') ?? '').replace(
      '@model_path/',
      (start) => start + modelFolder,
    ),
    offset: Long.fromNumber(Number(fields.get('offset') ?? 0), true),
  };
}

function parseContent(scanner: Scanner, type: TypeProto): ValueProto {
  const { listType, tupleType, dictionaryType, tensorType } = type;
  const member = (own: TypeProto | null | undefined): ValueProto =>
    parseContent(scanner, own ?? {});
  if (listType) {
    return {
      type,
      immediateValue: { list: { values: scanner.list('[]', () => member(listType.type)) } },
    };
  }
  if (tupleType) {
    const values = scanner.list('()', (i) => member(tupleType.types?.[i]));
    return { type, immediateValue: { tuple: { values } } };
  }
  if (!dictionaryType)
    return { type, immediateValue: { tensor: parseElements(scanner, tensorType?.dataType) } };
  const values = scanner.list('{}', () => {
    const [key, value] = scanner.list('{}', (i) =>
      member(i === 0 ? dictionaryType.keyType : dictionaryType.valueType),
    );
    return { key, value };
  });
  return { type, immediateValue: { dictionary: { values } } };
}

function parseElements(scanner: Scanner, dataType: number | null | undefined): TensorValueProto {
  function flattened<T>(element: () => T): { values: T[] } {
    const values: T[] = [];
    const read = (): unknown =>
      scanner.sees('[') ? scanner.list('[]', read) : values.push(element());
    read();
    return { values };
  }
  switch (dataType) {
    case DataType.STRING:
      return { strings: flattened(() => scanner.string()) };
    case DataType.BOOL:
      return { bools: flattened(() => scanner.parsed('true or false', parseBool)) };
    case DataType.INT64:
    case DataType.UINT64: {
      const parse = (word: string): Long | undefined =>
        /^-?\d+$/.test(word) ? Long.fromString(word, dataType === DataType.UINT64) : undefined;
      return { longInts: flattened(() => scanner.parsed('an integer', parse)) };
    }
    default:
      return { doubles: flattened(() => scanner.parsed('a number', parseNumber)) };
  }
}

function parseBool(word: string): boolean | undefined {
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

/** Floats are written in hexadecimal, as in `-0x1.8p+1`, which is -3. */
function parseNumber(word: string): number | undefined {
  const hex = HEX_FLOAT.exec(word);
  if (!hex) return Number.isNaN(Number(word)) ? SPECIAL_NUMBERS.get(word) : Number(word);
  const [, sign, whole, fraction = '', exponent] = hex;
  const magnitude =
    (parseInt(whole + fraction, 16) / 16 ** fraction.length) * 2 ** Number(exponent);
  return sign === '-' ? -magnitude : magnitude;
}
