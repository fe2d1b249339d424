import { messageOf } from '../../../contract/wording';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';

const LONG_INTEGER = /(?<![\d.])\d{16,}(?![\d.e])/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** Integers that a number may not hold exactly, such as the end of a slice, come as strings. */
export function parseExactly(file: ByteSource): unknown {
  checkLimit('fieldBytes', file.size);
  const text = new TextDecoder().decode(file.read(0, file.size));
  try {
    const parsed: unknown = JSON.parse(text);
    return LONG_INTEGER.test(text) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteLong)) : parsed;
  } catch (error) {
    throw new InputError(`it is not valid JSON (${messageOf(error)})`);
  }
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
