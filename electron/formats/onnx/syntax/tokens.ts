import { LITERAL, integerReader } from '../../../io/protobuf/text/literals';
import { STEP_BYTES, collect, type Step } from '../../../io/protobuf/text/step';
import { Char, END, characterClass, type TextCursor } from '../../../io/text-cursor';

/** A bare name is not only an identifier: older versions of onnx printed any without quotes. */
const BARE_NAME = characterClass(/[\w./:$-]/);
const INT64 = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

/** The names, literals and lists of ONNX's textual syntax. */
export class Tokens {
  readonly integer: () => number | bigint;

  constructor(readonly cursor: TextCursor) {
    this.integer = integerReader(cursor, INT64);
  }

  /** Runs `read` as a lookahead, without consuming anything. */
  ahead<T>(read: () => T): T {
    const { offset } = this.cursor;
    const result = read();
    this.cursor.seek(offset);
    return result;
  }

  isAtName(): boolean {
    return this.cursor.isAt('"') || BARE_NAME[this.cursor.next()] === 1;
  }

  /** Reads a name; empty if there is none. */
  optionalName(): string {
    return this.cursor.isAt('"') ? this.string() : this.cursor.word(BARE_NAME);
  }

  name(expected: string): string {
    if (!this.isAtName()) throw this.cursor.unexpected(expected);
    return this.optionalName();
  }

  /** A name that a colon may follow. */
  identifier(expected: string): string {
    if (this.cursor.isAt('"')) return this.string();
    const word = this.cursor.word(LITERAL);
    if (!word) throw this.cursor.unexpected(expected);
    return word;
  }

  string(): string {
    return collect(this.openString());
  }

  openString(): Step {
    this.cursor.expect('"', 'a string');
    return this.restOfString;
  }

  /** Calls `read` at each item between a pair of brackets. A comma may follow the last. */
  list([open, close]: string, read: () => void): void {
    const { cursor } = this;
    cursor.expect(open);
    while (!cursor.take(close)) {
      read();
      if (!cursor.take(',') && !cursor.isAt(close)) throw cursor.unexpected(`“,” or “${close}”`);
    }
  }

  listOf<T>(brackets: string, read: () => T): T[] {
    const items: T[] = [];
    this.list(brackets, () => items.push(read()));
    return items;
  }

  /** Reads pairs such as `["key": "value"]`. */
  pairs<T>(readValue: () => T): { key: string; value: T }[] {
    return this.listOf('[]', () => {
      const key = this.string();
      this.cursor.expect(':');
      return { key, value: readValue() };
    });
  }

  arrow(): void {
    if (this.cursor.isAt('=') && this.cursor.peek(1) === '>'.charCodeAt(0)) this.cursor.at += 2;
    else throw this.cursor.unexpected('“=>”');
  }

  /** A string may span lines, and a backslash only protects the character after it. */
  private readonly restOfString: Step = (out) => {
    const { cursor } = this;
    for (const full = out.length + STEP_BYTES; out.length < full; cursor.at++) {
      const byte = cursor.peek();
      if (byte === Char.quote || byte === Char.backslash) cursor.at++;
      if (byte === Char.quote) return undefined;
      if (cursor.peek() === END) throw cursor.unexpected('the closing quote');
      // A file that was saved on Windows holds the same text.
      if (byte !== Char.return || cursor.peek(1) !== Char.lineFeed) out.byte(cursor.peek());
    }
    return this.restOfString;
  };
}
