import { bufferSource, type ByteSource } from '../byte-source';
import { InputError } from '../input-error';
import { textPrefixOf } from '../text';
import { TextCursor } from '../text-cursor';
import { snakeCase } from './text/names';
import { syntaxOf, type Closer, type Syntax, type TextEncoding } from './text/syntax';

/** How much of a file is looked at. */
const PREFIX = 1 << 16;
const MAX_DEPTH = 6;
const MAX_VALUE_LENGTH = 256;

/** The fields at one path. Those of all the messages of a repeated field are seen as one. */
class Outline {
  readonly fields = new Map<string, Outline>();
  value?: string;
}

/**
 * How a file of protobuf text or JSON starts. A path is field names from the top down, in either
 * spelling: `has('graph', 'node', 'op_type')` also finds `opType`.
 */
export class TextPeek {
  constructor(
    readonly encoding: TextEncoding,
    private readonly outline: Outline,
  ) {}

  has(...path: string[]): boolean {
    return this.at(path) !== undefined;
  }

  /** The first value at a path, without quotes, if it is a short scalar. */
  value(...path: string[]): string | undefined {
    return this.at(path)?.value;
  }

  /** The fields at a path, or at the top, in the order of the file and in snake_case. */
  names(...path: string[]): string[] {
    return [...(this.at(path)?.fields.keys() ?? [])];
  }

  private at(path: string[]): Outline | undefined {
    let outline: Outline | undefined = this.outline;
    for (const name of path) outline = outline?.fields.get(snakeCase(name));
    return outline;
  }
}

const peeks = new WeakMap<ByteSource, TextPeek | undefined>();

/**
 * Outlines the first 64 KiB of protobuf text or a JSON object, once for all formats, and stops
 * quietly at a syntax error. Undefined for any other file.
 */
export function peekText(file: ByteSource): TextPeek | undefined {
  if (!peeks.has(file)) peeks.set(file, peek(file));
  return peeks.get(file);
}

function peek(file: ByteSource): TextPeek | undefined {
  const prefix = textPrefixOf(file, PREFIX);
  if (!prefix) return undefined;
  const cursor = new TextCursor(bufferSource(prefix));
  const outline = new Outline();
  let syntax: Syntax | undefined;
  try {
    syntax = syntaxOf(cursor.isAt('{') ? 'json' : 'text', cursor);
    noteFields(syntax, syntax.openOutermost(), outline, 1);
    if (syntax.encoding === 'json') return new TextPeek('json', outline);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (outline.fields.size === 0) noteBrokenField(prefix.subarray(syntax?.nameOffset), outline);
  }
  return syntax && outline.fields.size > 0 ? new TextPeek(syntax.encoding, outline) : undefined;
}

/**
 * A file with an error in its very first field is still known by that field, so that reading it
 * says where the error is. Only a name of several words counts, since prose starts with none.
 */
function noteBrokenField(text: Buffer, outline: Outline): void {
  const name = snakeCase(/^"?(\w*)/.exec(text.toString('latin1', 0, MAX_VALUE_LENGTH))?.[1] ?? '');
  if (/^[a-z]+_[a-z]/.test(name)) outline.fields.set(name, new Outline());
}

function noteFields(syntax: Syntax, closer: Closer, owner: Outline, depth: number): void {
  syntax.eachField(closer, (written) => {
    const name = snakeCase(written);
    const outline = owner.fields.get(name) ?? new Outline();
    owner.fields.set(name, outline);
    syntax.eachItem(() => noteValue(syntax, outline, depth));
  });
}

function noteValue(syntax: Syntax, outline: Outline, depth: number): void {
  if (depth === MAX_DEPTH || syntax.cursor.isAt('[')) return syntax.skipValue();
  const closer = syntax.openMessage();
  if (closer) return noteFields(syntax, closer, outline, depth + 1);
  const value = syntax.scalar();
  if (value.length <= MAX_VALUE_LENGTH) outline.value ??= value;
}
