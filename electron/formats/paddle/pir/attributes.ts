import { asArray, asObject, asString, type JsonObject } from '../../../io/json';
import { plainText, type Attribute, type AttributeValue } from '../../../model/attribute';
import type { Operation } from '../../../model/model';
import { TRACEBACK, type Annotated, type Annotator } from '../annotations';
import { exactInteger, withoutDialect } from './parse';
import { readType } from './types';

/** JSON has no such numbers, so they are spelled out under a key of their own. */
const NOT_FINITE = new Map([
  ['NaN', NaN],
  ['INF', Infinity],
  ['-INF', -Infinity],
]);
const MAX_LIST_DEPTH = 32;

export function readAttributes(
  entries: unknown[],
  annotator: Annotator,
): Annotated & Pick<Operation, 'readDefinedAt'> {
  const all: Attribute[] = [];
  let readDefinedAt;
  for (const entry of entries) {
    const name = asString(asObject(entry).N);
    const typed = asObject(asObject(entry).AT);
    if (name === TRACEBACK)
      readDefinedAt = () => [valueOf(typed)].flat().map(plainText).join('\n') || undefined;
    else all.push({ name, value: valueOf(typed), isFloat32: holdsFloat32(typed) });
  }
  return { ...annotator.annotate(all), readDefinedAt };
}

/** The name of an input or an output. */
export function nameIn(entries: unknown[]): string {
  const entry = entries.map(asObject).find((each) => each.N === 'name');
  return asString(asObject(entry?.AT).D);
}

function kindOf(typed: JsonObject): string {
  return withoutDialect(asString(typed['#']));
}

function holdsFloat32(typed: JsonObject): boolean {
  const item = kindOf(typed) === 'a_array' ? asObject(asArray(typed.D)[0]) : typed;
  return kindOf(item) === 'a_f32';
}

function valueOf(typed: JsonObject, depth = 0): AttributeValue {
  const data = typed.D;
  if (depth > MAX_LIST_DEPTH) return { kind: 'unreadable', error: 'it is nested too deeply' };
  switch (kindOf(typed)) {
    case 'a_array':
      return asArray(data).map((item) => valueOf(asObject(item), depth + 1));
    case 'a_str':
      return asString(data);
    case 'a_type':
      return { kind: 'type', type: readType(data) };
    case 'a_scalar':
      // A scalar is its element type, and then its value.
      return plain(asArray(data)[1]);
    case 'a_f32':
      return typeof data === 'number' ? Math.fround(data) : floatOf(typed);
    case 'a_f64':
      return floatOf(typed);
    default:
      return Array.isArray(data) ? data.map(plain) : plain(data);
  }
}

function floatOf({ D: data, VD: spelled }: JsonObject): AttributeValue {
  const value = NOT_FINITE.get(asString(spelled)) ?? plain(data);
  return typeof value === 'bigint' ? Number(value) : value;
}

function plain(data: unknown): AttributeValue {
  if (data == null) return { kind: 'unreadable', error: 'it has no value' };
  if (typeof data === 'boolean') return data;
  return exactInteger(data) ?? (typeof data === 'string' ? data : JSON.stringify(data));
}
