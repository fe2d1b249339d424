import { Char, characterClass, type TextCursor } from '../../text-cursor';

/** The characters of numbers and the other unquoted values. */
export const LITERAL = characterClass(/[\w.+-]/);

const DECIMAL = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?f?$/i;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** A double holds any integer of this many digits. */
const EXACT_DIGITS = 15;
const MAX_PLAIN_LENGTH = 48;

export interface IntegerRange {
  readonly min: bigint;
  readonly max: bigint;
}

export function readFloat(cursor: TextCursor): number {
  const plain = plainNumber(cursor, true);
  if (!Number.isNaN(plain)) return plain;
  const start = cursor.offset;
  const { sign, word } = signedWord(cursor);
  if (DECIMAL.test(word)) return sign * parseFloat(word);
  if (/^inf(inity)?f?$/i.test(word)) return sign * Infinity;
  if (/^nanf?$/i.test(word)) return NaN;
  if (/^0x[\da-f]+$/i.test(word)) return sign * Number(word);
  throw cursor.unexpected('a number', start);
}

/** Decimal, hexadecimal or octal. JSON may also write an integer as `1.0` or `1e3`. */
export function integerReader(
  cursor: TextCursor,
  { min, max }: IntegerRange,
): () => number | bigint {
  const [lowest, highest] = [Number(min), Number(max)];
  return () => {
    cursor.next();
    const start = cursor.offset;
    const plain = plainNumber(cursor, false);
    if (plain >= lowest && plain <= highest) return plain;
    cursor.seek(start);
    const { sign, word } = signedWord(cursor);
    const magnitude = magnitudeOf(word);
    if (magnitude === undefined) throw cursor.unexpected('an integer', start);
    const value = BigInt(sign) * magnitude;
    if (value >= min && value <= max) return value;
    throw cursor.unexpected(`an integer from ${min} to ${max}`, start);
  };
}

export function readBoolean(cursor: TextCursor): boolean {
  cursor.next();
  const start = cursor.offset;
  const word = cursor.word(LITERAL);
  if (['true', 'True', 't', '1'].includes(word)) return true;
  if (['false', 'False', 'f', '0'].includes(word)) return false;
  throw cursor.unexpected('true or false', start);
}

function signedWord(cursor: TextCursor): { sign: number; word: string } {
  const isNegative = cursor.take('-');
  if (!isNegative) cursor.take('+');
  return { sign: isNegative ? -1 : 1, word: cursor.word(LITERAL) };
}

function magnitudeOf(word: string): bigint | undefined {
  if (/^0\d+$/.test(word)) return /[89]/.test(word) ? undefined : BigInt(`0o${word}`);
  if (/^(\d+|0x[\da-f]+)$/i.test(word)) return BigInt(word);
  const value = DECIMAL.test(word) ? Number(word) : NaN;
  return Number.isSafeInteger(value) ? BigInt(value) : undefined;
}

/**
 * Takes a decimal number straight from the bytes, since a weight may list millions. For anything
 * out of the ordinary it takes nothing and gives NaN.
 */
function plainNumber(cursor: TextCursor, isFloat: boolean): number {
  const isNegative = cursor.next() === Char.minus;
  cursor.ensure(MAX_PLAIN_LENGTH);
  const { bytes } = cursor;
  // `| 0` keeps the places in integer registers.
  const start = cursor.at | 0;
  const end = (start + MAX_PLAIN_LENGTH - 1) | 0;
  if (end >= bytes.length) return NaN;

  const first = isNegative ? start + 1 : start;
  let at = first;
  let mantissa = 0;
  let decimals = 0;
  for (let digit; at < end && (digit = bytes[at] ^ 0x30) <= 9; at++)
    mantissa = mantissa * 10 + digit;
  const digits = at - first;
  if (digits === 0) return NaN;

  if (!isFloat) {
    const isOctal = digits > 1 && bytes[first] === Char.zero;
    if (isOctal || digits > EXACT_DIGITS) return NaN;
  } else if (bytes[at] === Char.dot && at < end) {
    for (let digit; ++at < end && (digit = bytes[at] ^ 0x30) <= 9; decimals++) {
      mantissa = mantissa * 10 + digit;
    }
  }
  // Printers write small numbers with a sign and two digits of exponent.
  if (isFloat && bytes[at] === 0x65 && at + 4 <= end && bytes[at + 1] === Char.minus) {
    const tens = bytes[at + 2] ^ 0x30;
    const ones = bytes[at + 3] ^ 0x30;
    if (tens > 9 || ones > 9) return NaN;
    decimals += tens * 10 + ones;
    at += 4;
  }
  if (LITERAL[bytes[at]] === 1) return NaN;
  cursor.at = at;

  // One division of two exact numbers is rounded correctly.
  const isExact = mantissa <= Number.MAX_SAFE_INTEGER && decimals < POWERS_OF_TEN.length;
  if (!isExact) return Number(bytes.toString('latin1', start, at));
  return (isNegative ? -mantissa : mantissa) / POWERS_OF_TEN[decimals];
}
