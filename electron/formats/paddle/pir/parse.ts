import { messageOf } from '../../../contract/wording';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import { syntaxOf } from '../../../io/protobuf/text/syntax';
import { TextCursor } from '../../../io/text-cursor';
import { utf8Source } from '../../../io/utf8-source';

const LONG_INTEGER = /(?<![\d.])\d{16,}(?![\d.e])/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** Integers that a number may not hold exactly, such as the end of a slice, come as strings. */
export function parseExactly(file: ByteSource): unknown {
  checkLimit('fieldBytes', file.size);
  const source = utf8Source(file);
  const text = source.read(0, source.size).toString();
  try {
    const parsed: unknown = JSON.parse(text);
    return LONG_INTEGER.test(text) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteLong)) : parsed;
  } catch (error) {
    throwAtSyntaxError(source);
    throw new InputError(`it is not valid JSON (${messageOf(error)})`);
  }
}

/** `JSON.parse` gives neither the line nor what it expected there. */
function throwAtSyntaxError(source: ByteSource): void {
  const syntax = syntaxOf('json', new TextCursor(source));
  syntax.eachField(syntax.openOutermost(), () => syntax.skipValue());
}

function quoteLong(token: string): string {
  return /^-?\d{16,}$/.test(token) ? `"${token}"` : token;
}

/** The name in a `#` key, without its dialect: `conv2d` for `1.conv2d`. */
export function withoutDialect(label: string): string {
  return label.slice(label.indexOf('.') + 1);
}

export function exactInteger(item: unknown): number | bigint | undefined {
  if (typeof item === 'number') return item;
  if (typeof item !== 'string' || !/^-?\d+$/.test(item)) return undefined;
  return Number.isSafeInteger(Number(item)) ? Number(item) : BigInt(item);
}
