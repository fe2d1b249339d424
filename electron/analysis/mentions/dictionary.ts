// All names of a model, by a hash that grows a character at a time. Finding those that start at
// some place in a text then costs about as much as reading the longest of them.
import type { ElementRef } from '../../contract/element';
import { mix } from '../../model/hash';
import { memoized } from '../../model/memoize';
import { NONE, type Model, type OperationId } from '../../model/model';

/** Everything that bears one name, each list in the file's order. */
export interface Namesakes {
  readonly operations: ElementRef[];
  readonly values: ElementRef[];
  /** The operations that have it as their alias, or that their runtime calls so. */
  readonly aliased: ElementRef[];
}

/** Longer names are found only whole, which bounds the work at each place of a text. */
const MAX_NAME_LENGTH = 1024;
/** A name's prefixes are recorded at every so many characters. */
const PREFIX_STEP = 8;
const PREFIX_SLOTS_PER_NAME = 8;

export const dictionaryOf = memoized((model: Model) => new Dictionary(model));

/** Its entries are numbered through: the operations, the values, and then the aliases. */
export class Dictionary {
  private readonly aliases: { readonly name: string; readonly id: OperationId }[] = [];
  private readonly hashes: Int32Array;
  /** Chains of entries: the first of each bucket, and the one after each entry. */
  private readonly first: Int32Array;
  private readonly next: Int32Array;
  /** Set for the hash of each prefix, so a clear slot means that no name goes on from there. */
  private readonly prefixes: Uint8Array;
  private readonly found = new Map<string, Namesakes>();

  constructor(private readonly model: Model) {
    const { operations, values, runtimeNames } = model;
    for (const { id, alias } of operations) {
      if (alias) this.aliases.push({ name: alias, id });
      for (const name of runtimeNames?.get(id) ?? []) this.aliases.push({ name, id });
    }
    const count = operations.length + values.length + this.aliases.length;
    this.hashes = new Int32Array(count);
    this.first = new Int32Array(count + 1).fill(NONE);
    this.next = new Int32Array(count);
    this.prefixes = new Uint8Array(PREFIX_SLOTS_PER_NAME * (count + 1));
    for (let entry = count - 1; entry >= 0; entry--) this.add(entry);
  }

  named(name: string): Namesakes | undefined {
    let hash = 0;
    for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
    return this.has(hash) ? this.lookUp(name, hash) : undefined;
  }

  /** The longest name that starts at this place in a text and ends where one may. */
  longestAt(text: string, start: number, mayEnd: (end: number) => boolean): string | undefined {
    const { prefixes } = this;
    const limit = Math.min(text.length, start + MAX_NAME_LENGTH);
    let longest;
    let hash = 0;
    for (let end = start + 1; end <= limit; end++) {
      hash = mix(hash, text.charCodeAt(end - 1));
      if (this.has(hash) && mayEnd(end)) {
        const name = text.slice(start, end);
        if (this.lookUp(name, hash)) longest = name;
      }
      if ((end - start) % PREFIX_STEP === 0 && !prefixes[hash % prefixes.length]) break;
    }
    return longest;
  }

  private add(entry: number): void {
    const { prefixes, first } = this;
    const name = this.nameOf(entry);
    if (name === '') return;
    let hash = 0;
    for (let length = 1; length <= name.length; length++) {
      hash = mix(hash, name.charCodeAt(length - 1));
      if (length % PREFIX_STEP === 0) prefixes[hash % prefixes.length] = 1;
    }
    this.hashes[entry] = hash;
    this.next[entry] = first[hash % first.length];
    first[hash % first.length] = entry;
  }

  private has(hash: number): boolean {
    let entry = this.first[hash % this.first.length];
    while (entry !== NONE && this.hashes[entry] !== hash) entry = this.next[entry];
    return entry !== NONE;
  }

  private lookUp(name: string, hash: number): Namesakes | undefined {
    if (this.found.has(name)) return this.found.get(name);
    const { first, next, hashes } = this;
    const namesakes: Namesakes = { operations: [], values: [], aliased: [] };
    for (let entry = first[hash % first.length]; entry !== NONE; entry = next[entry]) {
      if (hashes[entry] !== hash || this.nameOf(entry) !== name) continue;
      const [list, element] = this.placeOf(entry);
      namesakes[list].push(element);
      this.found.set(name, namesakes);
    }
    return this.found.get(name);
  }

  private placeOf(entry: number): [keyof Namesakes, ElementRef] {
    const { operations, values } = this.model;
    const id = entry - operations.length;
    if (id < 0) return ['operations', { kind: 'operation', id: entry }];
    if (id < values.length) return ['values', { kind: 'value', id }];
    return ['aliased', { kind: 'operation', id: this.aliases[id - values.length].id }];
  }

  private nameOf(entry: number): string {
    const { operations, values } = this.model;
    const id = entry - operations.length;
    if (id < 0) return operations[entry].name;
    return id < values.length ? values[id].name : this.aliases[id - values.length].name;
  }
}

/** What a name stands for on its own: operations before values, and an alias only after both. */
export function elementsNamed(model: Model, name: string): readonly ElementRef[] {
  const { operations = [], values = [], aliased = [] } = dictionaryOf(model).named(name) ?? {};
  return [operations, values].find(({ length }) => length > 0) ?? aliased;
}
