// Any message of the schema as a flat list of attributes, named as a text would name them.
import type Long from 'long';
import type protobuf from 'protobufjs/light.js';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import { snakeCase } from '../../io/protobuf/text/names';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { groupBy } from '../../model/group-by';
import { SCHEMA, sizesOf, type ForkField, type ShapeMessage } from './messages';

const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The fields that the message sets. What lies in an inner message has a path, `filler.type`. */
export function fieldsOf(
  message: object,
  type: protobuf.Type,
  notes: DecodingNotes,
  isWanted: (field: protobuf.Field) => boolean = () => true,
): Attribute[] {
  return Object.entries(message).flatMap(([key, stored]: [string, unknown]): Attribute[] => {
    const field: protobuf.Field | undefined = type.fields[key];
    const items: unknown[] = [stored ?? []].flat();
    if (!field || items.length === 0 || !isWanted(field)) return [];
    if (key === 'forkField') return forkFieldsOf(items as ForkField[]);

    const name = snakeCase(key);
    const inner = SCHEMA.messageTypeOf(field);
    if (!inner || inner.name === 'BlobShape') return [attributeOf(field, items)];
    return (items as object[]).flatMap((item, i): Attribute[] => {
      const path = items.length > 1 ? `${name}[${i}]` : name;
      const error = notes.damage(item);
      if (error) return [{ name: path, value: { kind: 'unreadable', error } }];
      return fieldsOf(item, inner, notes).map((each) => ({
        ...each,
        name: `${path}.${each.name}`,
      }));
    });
  });
}

/** A repeated field that is given once reads as it is written: `kernel_size = 3`. */
export function attributeOf(field: protobuf.Field, items: readonly unknown[]): Attribute {
  const names = SCHEMA.enumOf(field)?.valuesById;
  const values = items.map((item): AttributeValue => {
    if (typeof item !== 'object') return names?.[item as number] ?? (item as AttributeValue);
    return field.long ? exactInteger(item as Long) : sizesOf(item as ShapeMessage);
  });
  return {
    name: snakeCase(field.name),
    value: values.length === 1 ? values[0] : values,
    isFloat32: field.type === 'float',
  };
}

export function forkFieldsOf(fields: readonly ForkField[]): Attribute[] {
  return [...groupBy(fields, ({ path }) => path ?? '')].map(([name, alike]) => {
    const values = alike.map(({ word, text }) => (word ? valueOfWord(word) : (text ?? '')));
    return { name, value: values.length === 1 ? values[0] : values };
  });
}

function valueOfWord(word: string): AttributeValue {
  if (/^(true|false)$/i.test(word)) return word.toLowerCase() === 'true';
  if (/^-?\d{16,}$/.test(word)) return BigInt(word);
  return NUMBER.test(word) ? Number(word) : word;
}
