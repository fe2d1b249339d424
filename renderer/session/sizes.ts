import type { Assumptions } from '$contract/assumptions';

export function areAnySet({ inputs, symbols }: Assumptions): boolean {
  return Object.keys(inputs).length + Object.keys(symbols).length > 0;
}

/** Sets a symbol's size; undefined leaves it open again. */
export function withSymbol(
  given: Assumptions,
  name: string,
  size: number | undefined,
): Assumptions {
  return { ...given, symbols: withEntry(given.symbols, name, size) };
}

export function withInput(
  given: Assumptions,
  name: string,
  shape: readonly number[] | undefined,
): Assumptions {
  return { ...given, inputs: withEntry(given.inputs, name, shape) };
}

/** A model may call an input `constructor`. */
export function entryOf<Value>(
  record: Readonly<Record<string, Value>>,
  name: string,
): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

function withEntry<Value>(
  record: Readonly<Record<string, Value>>,
  name: string,
  value: Value | undefined,
): Record<string, Value> {
  const others = Object.entries(record).filter(([key]) => key !== name);
  return Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
}
