import { prefixOf, type ByteSource } from './byte-source';
import { messageOf } from '../contract/wording';
import { InputError } from './input-error';
import { checkLimit } from './limits';
import { utf8Source } from './utf8-source';

export type JsonObject = Partial<Record<string, unknown>>;

/** `subject` is how messages refer to the file. */
export function readJson(source: ByteSource, subject: string): unknown {
  checkLimit('fieldBytes', source.size);
  const text = prefixOf(utf8Source(source), Infinity).toString();
  checkJsonDepth(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON (${messageOf(error)})`);
  }
}

/** `JSON.parse` takes any depth, but what follows its result by recursion does not. */
export function checkJsonDepth(text: string): void {
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === '\\') at++;
    else if (sign === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (sign === '[' || sign === '{') checkLimit('jsonDepth', ++depth);
    else if (sign === ']' || sign === '}') depth--;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Nothing in a file can be trusted to have the type that it should. These read the wrong one as empty.

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
