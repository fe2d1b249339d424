import type { AttributeValue } from './attribute';
import type { Tensor } from './tensor/tensor';

/** A fact that the inspector shows. */
export interface Property {
  readonly name: string;
  readonly value: string;
  /** Where `value` only counts the items: the list's place in the model's `lists`, and its start. */
  readonly list?: { readonly id: number; readonly start: string };
  /** The property bears on what the model computes or how it is called, so `diff` counts it. */
  readonly isBinding?: boolean;
  /** All the data that `value` only describes. Throws an `InputError` if it cannot be read. */
  readonly readData?: () => Tensor;
}

/** A list too long to keep or to show whole, such as a vocabulary. */
export interface LongList {
  readonly length: number;
  /** Throws an `InputError` if the file can no longer be read. */
  read(): readonly AttributeValue[];
}

export interface PropertyGroup {
  readonly title: string;
  readonly properties: readonly Property[];
}

export type Fact = readonly [
  name: string,
  value: string | number | bigint | null | undefined,
  readData?: Property['readData'],
];

/** A group of the facts that have a value, or no group if none has. */
export function propertyGroup(title: string, facts: readonly Fact[]): PropertyGroup[] {
  const properties = facts.flatMap(([name, value, readData]): Property[] =>
    value == null || value === ''
      ? []
      : [{ name, value: String(value), ...(readData && { readData }) }],
  );
  return properties.length > 0 ? [{ title, properties }] : [];
}

/** Marks the properties that a comparison counts: all, or those whose names pass the test. */
export function binding(
  groups: readonly PropertyGroup[],
  test: (name: string) => boolean = () => true,
): PropertyGroup[] {
  return groups.map(({ title, properties }) => ({
    title,
    properties: properties.map((each) => (test(each.name) ? { ...each, isBinding: true } : each)),
  }));
}
