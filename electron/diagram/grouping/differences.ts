import type { Fingerprints } from './fingerprints';
import type { Flow } from './flow';
import { sizeOf, type Group } from './group';
import { mix } from './hash';

/** How the members of a stack differ. */
export interface Differences {
  /** The first member of the most common sort. */
  readonly usual: number;
  /** The members that are not like that one. */
  readonly odd: ReadonlySet<number>;
  /** The steps of a member, counted from its start, at which some members differ. */
  readonly offsets: readonly number[];
}

export function findDifferences(stack: Group, flow: Flow, prints: Fingerprints): Differences {
  const size = sizeOf(stack.parts[0]);
  const varies = new Uint8Array(size);
  const sorts = stack.parts.map(({ start }) => {
    let hash = 0;
    for (let offset = 0; offset < size; offset++) {
      const print = prints.of(flow.operations[start + offset]);
      if (print !== prints.of(flow.operations[stack.start + offset])) varies[offset] = 1;
      hash = mix(hash, print);
    }
    return hash;
  });

  const counts = new Map<number, number>();
  for (const sort of sorts) counts.set(sort, (counts.get(sort) ?? 0) + 1);
  const [commonest] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
  return {
    usual: sorts.indexOf(commonest),
    odd: new Set([...sorts.keys()].filter((member) => sorts[member] !== commonest)),
    offsets: [...varies.keys()].filter((offset) => varies[offset]),
  };
}
