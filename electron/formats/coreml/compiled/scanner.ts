import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';

const SPACE = /\s*/y;
const WORD = /[\w@.+-]+/y;
const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/y;
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

/** Steps through MIL text, and words an error with its line and column. */
export class Scanner {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly fileName: string,
  ) {
    this.skipSpace();
  }

  get isAtEnd(): boolean {
    return this.position >= this.text.length;
  }

  sees(token: string): boolean {
    return this.text.startsWith(token, this.position);
  }

  /** Whether a word comes next and, after it, one of these characters. */
  seesWordBefore(characters: string): boolean {
    const start = this.position;
    const isSo =
      this.match(WORD) !== undefined &&
      !this.isAtEnd &&
      characters.includes(this.text[this.position]);
    this.position = start;
    return isSo;
  }

  take(token: string): boolean {
    if (!this.sees(token)) return false;
    this.position += token.length;
    this.skipSpace();
    return true;
  }

  expect(token: string): void {
    if (!this.take(token)) throw this.error(`“${token}”`);
  }

  /** A name or a number. */
  word(what = 'a name'): string {
    const word = this.match(WORD);
    if (word === undefined) throw this.error(what);
    return word;
  }

  /** A word that `read` makes sense of. */
  parsed<T>(what: string, read: (word: string) => T | undefined): T {
    const start = this.position;
    const value = read(this.word(what));
    if (value !== undefined) return value;
    this.position = start;
    throw this.error(what);
  }

  string(): string {
    const literal = this.match(STRING);
    if (literal === undefined) throw this.error('a string');
    return literal
      .slice(1, -1)
      .replace(/\\([^])/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
  }

  /** Items between two brackets, with commas between them. */
  list<T>(brackets: '()' | '[]' | '{}' | '<>', item: (index: number) => T): T[] {
    const items: T[] = [];
    this.between(brackets, () => {
      if (this.sees(brackets[1])) return;
      do items.push(item(items.length));
      while (this.take(','));
    });
    return items;
  }

  between<T>(brackets: '()' | '[]' | '{}' | '<>', read: () => T): T {
    checkLimit('messageDepth', ++this.depth);
    this.expect(brackets[0]);
    const content = read();
    this.expect(brackets[1]);
    this.depth--;
    return content;
  }

  error(expected: string): InputError {
    const lines = this.text.slice(0, this.position).split('\n');
    const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    const next = this.text.slice(this.position, this.position + 20).split('\n')[0];
    const found = this.isAtEnd ? 'the file ends' : `it has “${next}”`;
    return new InputError(
      `${this.fileName} cannot be read at ${place}: ${expected} should follow, but ${found}`,
    );
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const token = pattern.exec(this.text)?.[0];
    if (token !== undefined) this.take(token);
    return token;
  }

  private skipSpace(): void {
    SPACE.lastIndex = this.position;
    SPACE.test(this.text);
    this.position = SPACE.lastIndex;
  }
}
