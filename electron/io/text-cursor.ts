import { formatCount } from '../contract/wording';
import type { ByteSource } from './byte-source';
import { InputError } from './input-error';
import { LIMITS, checkLimit } from './limits';

/** The result of `peek` and `next` after the last byte. */
export const END = -1;

const code = (character: string): number => character.charCodeAt(0);

export const Char = {
  lineFeed: code('\n'),
  return: code('\r'),
  space: code(' '),
  quote: code('"'),
  apostrophe: code("'"),
  backslash: code('\\'),
  hash: code('#'),
  slash: code('/'),
  star: code('*'),
  minus: code('-'),
  dot: code('.'),
  zero: code('0'),
  equals: code('='),
} as const;

/** A table, by byte, of the ASCII characters that a pattern matches. */
export function characterClass(pattern: RegExp): Uint8Array {
  const matches = (byte: number): boolean => byte < 0x80 && pattern.test(String.fromCharCode(byte));
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(matches(byte)));
}

const WORD = characterClass(/\w/);
const WINDOW = 1 << 18;
const REMEMBERED_WORDS = 1024;
const MAX_QUOTED_LENGTH = 40;

export class TextSyntaxError extends InputError {}

/** Reads UTF-8 text of any size through a window, passing over white space and comments. */
export class TextCursor {
  /** The window and the place in it, for loops that cannot afford a call for each byte. */
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  private windowStart = 0;
  private readonly words = new Array<string>(REMEMBERED_WORDS).fill('');

  constructor(
    private readonly text: ByteSource,
    public onProgress?: (fraction: number) => void,
  ) {}

  get offset(): number {
    return this.windowStart + this.at;
  }

  seek(offset: number): void {
    const at = offset - this.windowStart;
    if (at < 0 || at > this.bytes.length) this.load(offset, 0);
    else this.at = at | 0;
  }

  /** Brings the next `count` bytes into the window, or all that are left. */
  ensure(count: number): void {
    const { length } = this.bytes;
    if (this.at + count <= length || this.windowStart + length === this.text.size) return;
    this.load(this.offset, Math.max(count, WINDOW));
    this.onProgress?.(this.offset / this.text.size);
  }

  /** The byte that is `ahead` places on, whatever it is. */
  peek(ahead = 0): number {
    if (this.at + ahead >= this.bytes.length) this.ensure(ahead + 1);
    return this.at + ahead < this.bytes.length ? this.bytes[this.at + ahead] : END;
  }

  /** Moves to the next token, and gives its first byte. */
  next(): number {
    const byte = this.at < this.bytes.length ? this.bytes[this.at] : END;
    return byte > Char.space && byte !== Char.hash && byte !== Char.slash ? byte : this.skipBlank();
  }

  isAt(mark: string): boolean {
    return this.next() === mark.charCodeAt(0);
  }

  take(mark: string): boolean {
    if (!this.isAt(mark)) return false;
    this.at++;
    return true;
  }

  expect(mark: string, expected?: string): void {
    if (!this.take(mark)) throw this.unexpected(expected ?? `“${mark}”`);
  }

  /** Takes `word` if it is the next token. */
  takeWord(word: string): boolean {
    this.next();
    this.ensure(word.length + 1);
    if (!this.spells(word) || WORD[this.peek(word.length)] === 1) return false;
    this.at += word.length;
    return true;
  }

  /** Takes the next run of `characters`, which may be empty. */
  word(characters = WORD): string {
    this.next();
    let length = 0;
    let hash = 0;
    const longest = LIMITS.wordLength.max;
    for (let byte; (byte = this.peek(length)) !== END && characters[byte] === 1; length++) {
      hash = (hash * 31 + byte) & (REMEMBERED_WORDS - 1);
      if (length >= longest) checkLimit('wordLength', length + 1);
    }
    // A file says the same few words over and over, and making a string costs more than comparing.
    if (this.words[hash].length !== length || !this.spells(this.words[hash])) {
      this.words[hash] = this.bytes.toString('latin1', this.at, this.at + length);
    }
    this.at += length;
    return this.words[hash];
  }

  /** The error for finding something else than `expected` at `offset`. */
  unexpected(expected: string, offset = this.offset): TextSyntaxError {
    const [{ line, column }] = positionsIn(this.text, [offset]);
    const place = `line ${formatCount(line)}, column ${formatCount(column)}`;
    const rest = this.text.read(offset, Math.min(MAX_QUOTED_LENGTH, this.text.size - offset));
    const found = /^(?:[\w.+-]+|"[^"\r\n]*"|.)/su.exec(rest.toString())?.[0];
    const isLastWord = /^[\w.+-]*$/.test(rest.toString()) && rest.length < MAX_QUOTED_LENGTH;
    return new TextSyntaxError(
      found === undefined || isLastWord
        ? `it ends early, at ${place}, where ${expected} should follow; the download or export may not have finished`
        : `it has a syntax error at ${place}: expected ${expected}, but found ${describe(found)}`,
    );
  }

  private load(offset: number, length: number): void {
    this.bytes = this.text.read(offset, Math.min(length, this.text.size - offset));
    this.windowStart = offset;
    this.at = 0;
  }

  private spells(word: string): boolean {
    const { bytes, at } = this;
    if (at + word.length > bytes.length) return false;
    for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word.charCodeAt(i)) return false;
    return true;
  }

  private skipBlank(): number {
    for (;;) {
      const { bytes } = this;
      let { at } = this;
      while (at < bytes.length && isSpace(bytes[at])) at++;
      this.at = at;
      const byte = this.peek();
      if (byte === Char.hash) this.skipLine();
      else if (!isSpace(byte) && (byte !== Char.slash || !this.skipSlashComment())) return byte;
    }
  }

  private skipLine(): void {
    while (!isLineEnd(this.peek())) this.at++;
  }

  private skipSlashComment(): boolean {
    const kind = this.peek(1);
    if (kind === Char.slash) this.skipLine();
    if (kind !== Char.star) return kind === Char.slash;
    for (this.at += 2; this.peek() !== Char.star || this.peek(1) !== Char.slash; this.at++) {
      if (this.peek() === END) throw this.unexpected('“*/”');
    }
    this.at += 2;
    return true;
  }
}

function isSpace(byte: number): boolean {
  return byte === 0x20 || (byte >= 0x09 && byte <= 0x0d);
}

export function isLineEnd(byte: number): boolean {
  return byte === Char.lineFeed || byte === Char.return || byte === END;
}

function describe(found: string): string {
  if (isLineEnd(code(found))) return 'the end of the line';
  const hex = code(found).toString(16).toUpperCase().padStart(4, '0');
  return /^[\p{C}\p{Z}]/u.test(found) ? `the character U+${hex}` : `“${found}”`;
}

/** Line and column count from 1, and the column counts characters. */
export interface TextPosition {
  readonly line: number;
  readonly column: number;
}

/**
 * Where ascending offsets lie in UTF-8 text. Lines are counted only here, for a message, so that
 * reading a sound file does not pay for them.
 */
export function positionsIn(text: ByteSource, offsets: readonly number[]): TextPosition[] {
  let line = 1;
  let column = 1;
  let previous = 0;
  let reached = 0;

  function pass(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === Char.lineFeed || byte === Char.return) {
        if (byte === Char.return || previous !== Char.return) line++;
        column = 1;
      } else if ((byte & 0xc0) !== 0x80) {
        column++;
      }
      previous = byte;
    }
    reached += bytes.length;
  }

  return offsets.map((offset) => {
    while (reached < offset) pass(text.read(reached, Math.min(WINDOW, offset - reached)));
    return { line, column };
  });
}
