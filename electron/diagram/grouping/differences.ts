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
  /**
   * The steps of a member, counted from its start, at which some members differ. Those that only
   * pass on another shape are left out.
   */
  readonly offsets: readonly number[];
}

export function findDifferences(stack: Group, flow: Flow, prints: Fingerprints): Differences {
  const sorts = stack.parts.map(() => 0);
  const offsets: number[] = [];
  const varying = new Set<number>();
  for (let offset = 0; offset < sizeOf(stack.parts[0]); offset++) {
    const alike = stack.parts.map(({ start }) => flow.operations[start + offset]);
    const reference = alike.find((each) => prints.hasTypedResult(each)) ?? alike[0];
    const hashes = alike.map((each) => mix(prints.of(each), prints.ofResults(each, reference)));
    if (hashes.every((hash) => hash === hashes[0])) continue;
    varying.add(stack.start + offset);
    const isPassedOn =
      alike.every((each) => prints.of(each) === prints.of(reference)) &&
      flow.sources[stack.start + offset].some((source) => varying.has(source));
    if (!isPassedOn) offsets.push(offset);
    hashes.forEach((hash, member) => (sorts[member] = mix(sorts[member], hash)));
  }

  const counts = new Map<number, number>();
  for (const sort of sorts) counts.set(sort, (counts.get(sort) ?? 0) + 1);
  const [commonest] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
  return {
    usual: sorts.indexOf(commonest),
    odd: new Set([...sorts.keys()].filter((member) => sorts[member] !== commonest)),
    offsets,
  };
}
