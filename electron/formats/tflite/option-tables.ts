// Turns the tables of options in resources/operators into FlatBuffers schemas. There, tables are in
// the order of their union, fields in that of their slots, and enum names in that of their numbers.
import schema from '#resources/operators/tflite-schema.json';
import { bool, float32, int32, int64, int8, string } from '../../io/flatbuffers/schema';
import { table, uint32, union, unread, vector } from '../../io/flatbuffers/schema';
import type { Decoded, FlatType } from '../../io/flatbuffers/schema';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { extent, tolerant, type Extent } from './field-types';

type Scalar = number | bigint | boolean | string;
/** A field's stored value; undefined where the file leaves it out. */
export type Stored = Scalar | readonly Scalar[] | Extent | undefined;

export interface OptionField {
  readonly name: string;
  readonly type: FlatType<Stored>;
  /** The field's default, unless it is text or a list. */
  readonly usual: Attribute | undefined;
  readonly toAttribute: (stored: Scalar | readonly Scalar[]) => Attribute;
}

const SCALARS: Record<string, FlatType<Scalar>> = {
  bool,
  int8,
  int32,
  uint32,
  int64,
  float32,
  string,
};
const OTHERS: Partial<Record<string, FlatType<Stored>>> = { bytes: extent, deprecated: unread };
const ENUMS: Partial<Record<string, { storedAs: string; names: string[] }>> = schema.enums;

/** `int32`, `int32 = 1`, `int32[]` or the name of an enum. */
function parseField(name: string, spelling: string): OptionField {
  const [, typeName, isList, usual = '0'] = /^(\w+)(\[\])?(?: = (.+))?$/.exec(spelling) ?? [];
  const { storedAs = typeName, names } = ENUMS[typeName] ?? {};
  const item = SCALARS[storedAs];
  const type = OTHERS[typeName] ?? (isList ? vector(item) : item);

  const named = (stored: Scalar): AttributeValue => names?.[Number(stored)] ?? stored;
  const toAttribute: OptionField['toAttribute'] = (stored) => ({
    name,
    value: typeof stored === 'object' ? stored.map(named) : named(stored),
    isFloat32: typeName === 'float32',
  });
  const hasUsual = type === item && item !== string;
  return {
    name,
    type: { ...type, absent: undefined },
    usual: hasUsual ? toAttribute(item === bool ? usual === '1' : Number(usual)) : undefined,
    toAttribute,
  };
}

/** The fields of each table of options, by its name. */
export const OPTION_FIELDS = new Map(
  Object.entries<Record<string, string>>({ ...schema.options, ...schema.options2 }).map(
    ([name, fields]) => [name, Object.entries(fields).map((field) => parseField(...field))],
  ),
);

function tableNamed(name: string): FlatType<Record<string, Stored> | undefined> {
  const fields = OPTION_FIELDS.get(name) ?? [];
  return table(Object.fromEntries(fields.map((field) => [field.name, field.type])));
}

export const [OPTIONS, OPTIONS_2] = [schema.options, schema.options2].map((tables) =>
  union(Object.fromEntries(Object.keys(tables).map((name) => [name, tolerant(tableNamed(name))]))),
);

export type OptionsTable = Decoded<typeof OPTIONS>;
