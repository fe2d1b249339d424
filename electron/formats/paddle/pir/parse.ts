import { messageOf } from '../../../contract/wording';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { checkJsonDepth } from '../../../io/json';
import { checkLimit } from '../../../io/limits';
import { syntaxOf } from '../../../io/protobuf/text/syntax';
import { utf8Source } from '../../../io/text';
import { TextCursor } from '../../../io/text-cursor';

const LONG_INTEGER = /(?<![\d.])\d{16,}(?![\d.e])/i;
/** Strings are matched so that nothing in them is taken for one of the others. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const NUMBERS = new RegExp(`${STRING}|-?\\d[\\d.e+-]*`, 'gi');
const COMMENTS = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const LAST_COMMAS = new RegExp(`(${STRING})|,(?=\\s*[\\]}])`, 'g');

/** Integers that a number may not hold exactly, such as the end of a slice, come as strings. */
export function parseExactly(file: ByteSource): unknown {
  checkLimit('fieldBytes', file.size);
  const source = utf8Source(file);
  const bytes = source.read(0, source.size);
  checkJsonDepth(bytes);
  const written = bytes.toString();
  const text = LONG_INTEGER.test(written) ? written.replace(NUMBERS, quoteLong) : written;
  try {
    return JSON.parse(text);
  } catch {
    throwAtSyntaxError(source);
    return parseEdited(text);
  }
}

/** A file that was edited by hand may have comments, and a comma after a list's last item. */
function parseEdited(text: string): unknown {
  try {
    return JSON.parse(text.replace(COMMENTS, '$1').replace(LAST_COMMAS, '$1'));
  } catch (error) {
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
