import { checkLimit } from '../../limits';
import { END, characterClass, type TextCursor } from '../../text-cursor';
import { Base64Reader } from './base64';
import { LITERAL } from './literals';
import { collect, discard, type Step } from './step';
import { StringReader, isQuote } from './strings';

export type TextEncoding = 'text' | 'json';

/** The mark that ends a message. The outermost one of protobuf text has none. */
export type Closer = '}' | '>' | '';

/** Where protobuf text and JSON differ. Neither needs a schema to be taken apart. */
export abstract class Syntax {
  abstract readonly encoding: TextEncoding;
  abstract readonly strings: StringReader;
  /** Where the name that `nextField` gave last starts. */
  nameOffset = 0;

  constructor(readonly cursor: TextCursor) {}

  abstract openOutermost(): Closer;
  /** Takes the start of a message, if one is next. */
  abstract openMessage(): Closer | undefined;
  /** Takes all up to the next field's value and gives its name, or takes the message's end. */
  abstract nextField(closer: Closer, isFirst: boolean): string | undefined;
  /** Takes all up to the next value, if that is one more of the field `name`. */
  abstract takeRepeat(name: string): boolean;
  abstract takeNull(): boolean;
  abstract openBytes(): Step;

  /** Takes the start of a list that has items, or all of an empty one. */
  openList(): 'items' | 'empty' | undefined {
    if (!this.cursor.take('[')) return undefined;
    return this.cursor.take(']') ? 'empty' : 'items';
  }

  /** Takes the comma before one more item, or else the end of the list, which a comma may precede. */
  hasNextItem(): boolean {
    if (this.cursor.take(',')) return !this.cursor.take(']');
    this.cursor.expect(']', '“,” or “]”');
    return false;
  }

  /** Calls `read` at each item of a list, or once for a value that is no list. */
  eachItem(read: () => void): void {
    const list = this.openList();
    if (list === 'empty') return;
    do read();
    while (list && this.hasNextItem());
  }

  /** Calls `read` at the value of each field of a message that was opened. */
  eachField(closer: Closer, read: (name: string) => void): void {
    let name = this.nextField(closer, true);
    for (; name !== undefined; name = this.nextField(closer, false)) read(name);
  }

  /** A value that is no message or list, as text. */
  scalar(): string {
    return isQuote(this.cursor.next()) ? collect(this.strings.open()) : this.unquoted();
  }

  skipValue(depth = 0): void {
    checkLimit('messageDepth', depth);
    const closer = this.openMessage();
    if (closer) this.eachField(closer, () => this.skipValue(depth + 1));
    else if (this.cursor.isAt('[')) this.eachItem(() => this.skipValue(depth + 1));
    else if (isQuote(this.cursor.next())) discard(this.strings.open());
    else this.unquoted();
  }

  private unquoted(): string {
    const sign = this.cursor.take('-') ? '-' : '';
    const word = this.cursor.word(LITERAL);
    if (!word) throw this.cursor.unexpected('a value');
    return sign + word;
  }
}

/** The name of an extension, or the URL of the type in an Any. */
const TYPE_NAME = characterClass(/[\w./%~:-]/);

class TextSyntax extends Syntax {
  readonly encoding = 'text';
  readonly strings = new StringReader(this.cursor, true);

  openOutermost(): Closer {
    return '';
  }

  openMessage(): Closer | undefined {
    if (this.cursor.take('{')) return '}';
    return this.cursor.take('<') ? '>' : undefined;
  }

  nextField(closer: Closer, isFirst: boolean): string | undefined {
    const { cursor } = this;
    if (!isFirst) this.takeSeparator();
    if (closer ? cursor.take(closer) : cursor.next() === END) return undefined;
    this.nameOffset = cursor.offset;
    const name = cursor.take('[') ? this.bracketedName() : cursor.word();
    if (!name) throw cursor.unexpected(closer ? `a field name or “${closer}”` : 'a field name');
    if (cursor.take(':') || cursor.isAt('{') || cursor.isAt('<') || cursor.isAt('[')) return name;
    throw cursor.unexpected('“:” or “{”');
  }

  takeRepeat(name: string): boolean {
    const { cursor } = this;
    const start = cursor.offset;
    this.takeSeparator();
    if (cursor.takeWord(name) && cursor.take(':')) return true;
    cursor.seek(start);
    return false;
  }

  takeNull(): boolean {
    return false;
  }

  openBytes(): Step {
    return this.strings.open();
  }

  private takeSeparator(): void {
    if (!this.cursor.take(',')) this.cursor.take(';');
  }

  private bracketedName(): string {
    let name = '';
    do {
      const part = this.cursor.word(TYPE_NAME);
      if (!part) throw this.cursor.unexpected(name ? '“]”' : 'the name of an extension');
      name += part;
      checkLimit('wordLength', name.length);
    } while (!this.cursor.take(']'));
    return `[${name}]`;
  }
}

class JsonSyntax extends Syntax {
  readonly encoding = 'json';
  readonly strings = new StringReader(this.cursor, false);
  private readonly base64 = new Base64Reader(this.cursor);

  openOutermost(): Closer {
    this.cursor.expect('{');
    return '}';
  }

  openMessage(): Closer | undefined {
    return this.cursor.take('{') ? '}' : undefined;
  }

  nextField(closer: Closer, isFirst: boolean): string | undefined {
    const { cursor } = this;
    if (!isFirst && !cursor.isAt(closer)) cursor.expect(',', '“,” or “}”');
    if (cursor.take(closer)) return undefined;
    this.nameOffset = cursor.offset;
    const name = this.plainName() ?? collect(this.strings.open('a field name in quotes'));
    cursor.expect(':');
    return name;
  }

  takeRepeat(): boolean {
    return false;
  }

  takeNull(): boolean {
    return this.cursor.takeWord('null');
  }

  openBytes(): Step {
    return this.base64.open();
  }

  /** Most names are one word, which the cursor has seen before. */
  private plainName(): string | undefined {
    const { cursor } = this;
    if (cursor.take('"') && LITERAL[cursor.peek()] === 1) {
      const word = cursor.word();
      if (isQuote(cursor.peek()) && cursor.take('"')) return word;
    }
    cursor.seek(this.nameOffset);
    return undefined;
  }
}

export function syntaxOf(encoding: TextEncoding, cursor: TextCursor): Syntax {
  return encoding === 'json' ? new JsonSyntax(cursor) : new TextSyntax(cursor);
}
