import { checkLimit } from '../../../io/limits';
import type { PlainMessage } from '../../../io/protobuf/text/message-writer';
import { schema } from '../messages';
import type { Tokens } from './tokens';

interface Dimension extends PlainMessage {
  dimValue?: number | bigint;
}

export interface TensorType extends PlainMessage {
  elemType: number;
  shape?: { dim: Dimension[] };
}

export interface ValueType extends PlainMessage {
  tensorType?: TensorType;
}

/** An enum's numbers by its names in lower case, as this syntax writes them. */
export function keywordsOf(messageName: string, enumName: string): Map<string, number> {
  const values = Object.entries(schema.type(messageName).lookupEnum(enumName).values);
  return new Map(values.map(([name, number]) => [name.toLowerCase(), number]));
}

const ELEMENTS = keywordsOf('onnx.TensorProto', 'DataType');

const CONTAINERS = new Map<string, (tokens: Tokens, inner: () => ValueType) => ValueType>([
  ['seq', (_, inner) => ({ sequenceType: { elemType: inner() } })],
  ['optional', (_, inner) => ({ optionalType: { elemType: inner() } })],
  ['sparse_tensor', (tokens) => ({ sparseTensorType: tensorType(tokens) })],
  ['opaque', (tokens) => ({ opaqueType: opaqueType(tokens) })],
  [
    'map',
    (tokens, inner) => {
      const keyType = elementType(tokens);
      tokens.cursor.expect(',');
      return { mapType: { keyType, valueType: inner() } };
    },
  ],
]);

export function isTypeWord(word: string): boolean {
  return ELEMENTS.has(word) || CONTAINERS.has(word);
}

export function parseType(tokens: Tokens, depth = 0): ValueType {
  checkLimit('messageDepth', depth);
  const { cursor } = tokens;
  const container = CONTAINERS.get(tokens.ahead(() => cursor.word()));
  if (!container) return { tensorType: tensorType(tokens) };
  cursor.word();
  cursor.expect('(');
  const type = container(tokens, () => parseType(tokens, depth + 1));
  cursor.expect(')');
  return type;
}

/** A name, with or without a type before it. What follows decides, as a value may be called `map`. */
export function parseValue(tokens: Tokens): { name: string; type?: ValueType } {
  const { cursor } = tokens;
  const isTyped =
    !cursor.isAt('"') &&
    tokens.ahead(
      () => tokens.optionalName() && (cursor.isAt('[') || cursor.isAt('(') || tokens.isAtName()),
    );
  const type = isTyped ? parseType(tokens) : undefined;
  return { name: tokens.name('the name of a value'), type };
}

/** `float` is a scalar, and `float[]` has an unknown rank. */
function tensorType(tokens: Tokens): TensorType {
  const elemType = elementType(tokens);
  if (!tokens.cursor.isAt('[') || isAtExternalData(tokens)) return { elemType, shape: { dim: [] } };
  const dim = tokens.listOf('[]', () => dimension(tokens));
  return { elemType, shape: dim.length > 0 ? { dim } : undefined };
}

function isAtExternalData(tokens: Tokens): boolean {
  const { cursor } = tokens;
  return tokens.ahead(
    () => cursor.take('[') && cursor.isAt('"') && tokens.string() !== '' && cursor.isAt(':'),
  );
}

function elementType({ cursor }: Tokens): number {
  cursor.next();
  const { offset } = cursor;
  const number = ELEMENTS.get(cursor.word());
  if (number === undefined) throw cursor.unexpected('a type such as float or int64', offset);
  return number;
}

function dimension(tokens: Tokens): Dimension {
  const { cursor } = tokens;
  if (cursor.take('?')) return {};
  const isNumber = !cursor.isAt('"') && /^-?\d+$/.test(tokens.ahead(() => tokens.optionalName()));
  return isNumber ? { dimValue: tokens.integer() } : { dimParam: tokens.name('a dimension') };
}

function opaqueType(tokens: Tokens): PlainMessage {
  const first = tokens.optionalName() || undefined;
  return tokens.cursor.take(',') ? { domain: first, name: tokens.optionalName() } : { name: first };
}
