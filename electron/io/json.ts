// JSON from files: whole, too long to parse at once, or cut off.
import type { Job } from '../contract/job';
import { messageOf } from '../contract/wording';
import { prefixOf, type ByteSource } from './byte-source';
import { InputError } from './input-error';
import { checkLimit } from './limits';
import { decodeText } from './text';

export type JsonObject = Partial<Record<string, unknown>>;

/** `subject` is how messages refer to the file. */
export function readJson(source: ByteSource, subject: string): unknown {
  checkLimit('fieldBytes', source.size);
  return parseJson(decodeText(prefixOf(source, Infinity)), subject);
}

export function parseJson(text: string, subject: string): unknown {
  checkJsonDepth(Buffer.from(text));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON (${messageOf(error)})`);
  }
}

const STRING_OR_BARE_FLOAT = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|Infinity/g;
const BARE_FLOATS: Partial<Record<string, string>> = { NaN: '"NaN"', Infinity: '1e999' };

/** Python writes NaN and Infinity bare, which JSON does not allow. NaN becomes a string. */
export function parsePythonJson(text: string, subject: string): unknown {
  const asJson = (token: string): string => BARE_FLOATS[token] ?? token;
  const json = /NaN|Infinity/.test(text) ? text.replace(STRING_OR_BARE_FLOAT, asJson) : text;
  return parseJson(json, subject);
}

/** `JSON.parse` takes any depth, but what follows its result by recursion does not. */
export function checkJsonDepth(json: Uint8Array): void {
  let depth = 0;
  eachMark(json, (_at, step) => checkLimit('jsonDepth', (depth += step)));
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

const CHUNK = 1 << 20;
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');

/** Visits the objects of the list that starts at `start`. A list that is cut off gives its whole ones. */
export function* eachInJsonList(
  text: ByteSource,
  start: number,
  subject: string,
  visit: (item: unknown) => void,
): Job<{ isCutOff: boolean }> {
  let offset = start + 1;
  for (let length = CHUNK; ;) {
    const chunk = text.read(offset, Math.min(length, text.size - offset));
    const { end, isClosed } = wholeItemsIn(chunk);
    const items = chunk.toString('utf8', 0, end).replace(/^\s*,/, '');
    parseItems(items, subject).forEach(visit);
    if (isClosed || offset + chunk.length === text.size) return { isCutOff: !isClosed };

    offset += end;
    length = end === 0 ? length * 2 : CHUNK;
    checkLimit('fieldBytes', length);
    yield offset / text.size;
  }
}

/** The start of a JSON text, ended after its last whole value and with its brackets closed. */
export function closeJson(start: Buffer): string {
  const closers: string[] = [];
  let end = 0;
  eachMark(start, (at, step) => {
    if (step > 0) closers.push(start[at] === OPEN_LIST ? ']' : '}');
    if (step < 0) closers.pop();
    end = step === 0 ? at : at + 1;
  });
  return start.toString('utf8', 0, end) + closers.reverse().join('');
}

function wholeItemsIn(chunk: Buffer): { end: number; isClosed: boolean } {
  let [end, depth, isClosed] = [0, 0, false];
  eachMark(chunk, (at, step) => {
    isClosed ||= (depth += step) < 0;
    if (step < 0 && depth === 0 && !isClosed) end = at + 1;
  });
  return { end, isClosed };
}

/** Visits the brackets and commas outside strings, with the step that each makes in depth. */
function eachMark(json: Uint8Array, visit: (at: number, step: number) => void): void {
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === COMMA) visit(at, 0);
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) visit(at, 1);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) visit(at, -1);
  }
}

function parseItems(items: string, subject: string): unknown[] {
  try {
    return JSON.parse(`[${items}]`) as unknown[];
  } catch (error) {
    // The position would be one in this piece of the file.
    const reason = messageOf(error).replace(/ (in JSON )?at position.*/s, '');
    throw new InputError(`${subject} is not valid JSON (${reason})`);
  }
}
