import { Char, END, isLineEnd, type TextCursor } from '../../text-cursor';
import type { ByteWriter } from './byte-writer';
import { STEP_BYTES, type Step } from './step';

const SIMPLE_ESCAPES = new Map(
  Object.entries({
    ...{ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' },
    ...{ '?': '?', '\\': '\\', "'": "'", '"': '"', '/': '/' },
  }).map(([letter, meaning]) => [letter.charCodeAt(0), meaning.charCodeAt(0)]),
);

/** The most that one turn of the fast loop reads: an octal escape. */
const STRIDE = 4;
const RUN = 4096;

export function isQuote(byte: number): boolean {
  return byte === Char.quote || byte === Char.apostrophe;
}

/** The bytes of a quoted string with C's escapes, of which JSON's are a part. */
export class StringReader {
  private readonly inQuotes: Step = (out) => this.part(Char.quote, out);
  private readonly inApostrophes: Step = (out) => this.part(Char.apostrophe, out);

  /** `joinsAdjacent`: strings that follow one another are one. */
  constructor(
    private readonly cursor: TextCursor,
    private readonly joinsAdjacent: boolean,
  ) {}

  /** Takes the opening quote. */
  open(expected = 'a string'): Step {
    const quote = this.cursor.next();
    if (!isQuote(quote)) throw this.cursor.unexpected(expected);
    this.cursor.at++;
    return this.within(quote);
  }

  private within(quote: number): Step {
    return quote === Char.quote ? this.inQuotes : this.inApostrophes;
  }

  private part(quote: number, out: ByteWriter): Step | undefined {
    const { cursor } = this;
    for (const full = out.length + STEP_BYTES; out.length < full;) {
      copyPlainRun(cursor, quote, out, full);
      if (out.length === full) break;
      const byte = cursor.peek();
      if (isLineEnd(byte)) throw cursor.unexpected('the closing quote');
      cursor.at++;
      if (byte === Char.backslash) {
        unescape(cursor, out);
      } else if (byte !== quote) {
        out.byte(byte);
      } else if (this.joinsAdjacent && isQuote(cursor.next())) {
        quote = cursor.bytes[cursor.at++];
      } else {
        return undefined;
      }
    }
    return this.within(quote);
  }
}

/** Nearly all of a dump passes through here: plain bytes and escapes of three octal digits. */
function copyPlainRun(cursor: TextCursor, quote: number, out: ByteWriter, full: number): void {
  out.reserve(RUN);
  const { bytes } = cursor;
  const target = out.bytes;
  const lastStart = bytes.length - STRIDE;
  const stop = Math.min(full, out.length + RUN);
  let { at } = cursor;
  let { length } = out;
  while (at <= lastStart && length < stop) {
    const byte = bytes[at];
    if (byte === 0x5c) {
      const high = bytes[at + 1] ^ 0x30;
      const middle = bytes[at + 2] ^ 0x30;
      const low = bytes[at + 3] ^ 0x30;
      if (high > 3 || (middle | low) > 7) break;
      target[length++] = (high << 6) | (middle << 3) | low;
      at += 4;
    } else {
      if (byte === quote || byte < 0x20) break;
      target[length++] = byte;
      at++;
    }
  }
  cursor.at = at;
  out.length = length;
}

/** Reads what follows a backslash. */
export function unescape(cursor: TextCursor, out: ByteWriter): void {
  const letter = cursor.peek();
  const simple = SIMPLE_ESCAPES.get(letter);
  if (digitValue(letter) < 8) return out.byte(digits(cursor, 8, 1, 3));
  const kind = String.fromCharCode(letter);
  if (letter === END || (simple === undefined && !'xXuU'.includes(kind))) {
    throw cursor.unexpected('an escape such as \\n, \\377 or \\xff');
  }
  cursor.at++;
  if (simple !== undefined) out.byte(simple);
  else if (kind === 'x' || kind === 'X') out.byte(digits(cursor, 16, 1, 2));
  else out.append(Buffer.from(kind === 'u' ? codeUnits(cursor) : codePoint(cursor)));
}

/** A character beyond 16 bits is written as two escapes. */
function codeUnits(cursor: TextCursor): string {
  const first = digits(cursor, 16, 4, 4);
  const isPair = first >>> 10 === 0x36 && cursor.peek() === Char.backslash;
  if (!isPair || String.fromCharCode(cursor.peek(1)) !== 'u') return String.fromCharCode(first);
  cursor.at += 2;
  return String.fromCharCode(first, digits(cursor, 16, 4, 4));
}

function codePoint(cursor: TextCursor): string {
  const start = cursor.offset;
  const value = digits(cursor, 16, 8, 8);
  if (value > 0x10ffff) throw cursor.unexpected('a code point up to 0010FFFF', start);
  return String.fromCodePoint(value);
}

function digits(cursor: TextCursor, base: number, fewest: number, max: number): number {
  let value = 0;
  let count = 0;
  for (let digit; count < max && (digit = digitValue(cursor.peek())) < base; count++) {
    value = value * base + digit;
    cursor.at++;
  }
  if (count < fewest) throw cursor.unexpected('a hexadecimal digit');
  return value;
}

/** Infinity for what is no hexadecimal digit. */
function digitValue(byte: number): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const lower = byte | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x61 + 10 : Infinity;
}
