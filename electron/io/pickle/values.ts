// What a pickle holds, as inert data. The memo lets these share parts, and form cycles.
import type { ByteSource } from '../byte-source';

export type Pickled =
  | null
  | boolean
  | number
  | bigint
  | string
  | Bytes
  | Global
  | Sequence
  | Dictionary
  | Call
  | Persistent;

export type Entry = [key: Pickled, value: Pickled];

/** Bytes stay in the file. */
export class Bytes {
  constructor(readonly source: ByteSource) {}
}

/** A class, a function or a constant, which is only ever a name: `collections.OrderedDict`. */
export class Global {
  constructor(readonly name: string) {}
}

export class Sequence {
  constructor(
    readonly kind: 'tuple' | 'list' | 'set',
    readonly items: Pickled[] = [],
  ) {}
}

export class Dictionary {
  readonly entries: Entry[] = [];
}

/** The object that Python would get by calling something, and what it would then put into it. */
export class Call {
  state: Pickled = null;
  items?: Pickled[];
  entries?: Entry[];

  constructor(
    readonly callee: Pickled,
    readonly args: readonly Pickled[],
  ) {}

  /** Empty if the callee is itself computed. */
  get name(): string {
    return this.callee instanceof Global ? this.callee.name : '';
  }
}

/** A reference to something outside the pickle, which only the program that wrote it understands. */
export class Persistent {
  constructor(readonly id: Pickled) {}
}

// Nothing in a file can be trusted to have the type that it should. These read the wrong one as empty.

export function itemsOf(value: Pickled | undefined): readonly Pickled[] {
  return value instanceof Sequence ? value.items : [];
}

export function nameOf(value: Pickled | undefined): string {
  return value instanceof Global ? value.name : '';
}

/** The entries of a dictionary of any class. */
export function entriesOf(value: Pickled | undefined): readonly Entry[] {
  if (value instanceof Dictionary) return value.entries;
  if (!(value instanceof Call)) return [];
  const [first] = value.args;
  if (value.entries || !value.name.startsWith('collections.')) return value.entries ?? [];
  if (first instanceof Dictionary) return first.entries;
  // Python 2 passed an OrderedDict its pairs.
  return itemsOf(first).map((pair) => [itemsOf(pair)[0] ?? null, itemsOf(pair)[1] ?? null]);
}

/** An object's attributes. One with `__slots__` has them in a pair of dictionaries. */
export function attributesOf({ state }: Call): readonly Entry[] {
  const parts = itemsOf(state);
  const isPair =
    parts.length === 2 && parts.every((part) => part === null || part instanceof Dictionary);
  return isPair ? parts.flatMap(entriesOf) : entriesOf(state);
}

export function valueAt(entries: readonly Entry[], key: string): Pickled | undefined {
  return entries.findLast(([each]) => each === key)?.[1];
}
