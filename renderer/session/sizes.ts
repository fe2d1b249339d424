import type { Assumptions } from '$contract/assumptions';

export function areAnySet({ inputs, symbols }: Assumptions): boolean {
  return Object.keys(inputs).length + Object.keys(symbols).length > 0;
}

/** A model may call an input `constructor`. */
export function entryOf<Value>(
  record: Readonly<Record<string, Value>>,
  name: string,
): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Sets an entry; undefined removes it. */
export function withEntry<Value>(
  record: Readonly<Record<string, Value>>,
  name: string,
  value: Value | undefined,
): Record<string, Value> {
  const others = Object.entries(record).filter(([key]) => key !== name);
  return Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
}
