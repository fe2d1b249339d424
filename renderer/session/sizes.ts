import type { Assumptions } from '$contract/assumptions';
import type { LengthSymbols } from '$contract/types-api';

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

/** Sets a symbol. A total that a preset has set follows the lengths that it is the sum of. */
export function withSymbol(
  given: Assumptions,
  name: string,
  size: number | undefined,
  { past, new: added, total }: LengthSymbols = {},
): Assumptions {
  const symbols = withEntry(given.symbols, name, size);
  const isFollowed = total && entryOf(symbols, total) !== undefined && [past, added].includes(name);
  if (!isFollowed) return { ...given, symbols };
  const [a, b] = [past, added].map((each) => (each ? entryOf(symbols, each) : undefined));
  const sum = a === undefined || b === undefined ? undefined : a + b;
  return { ...given, symbols: withEntry(symbols, total, sum) };
}
