import { mix } from '../model/hash';
import { NONE } from '../model/model';
import type { Fingerprints } from './fingerprints';
import type { Flow } from './flow';
import { sizeOf, type Group } from './group';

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
  const size = sizeOf(stack.parts[0]);
  const leaves = flow.leaves.subarray(stack.start, stack.end);
  // At each offset, the first operation whose results have types is the one to compare with.
  const references = new Int32Array(size).fill(NONE);
  const hashes = new Int32Array(leaves.length);
  const varies = new Uint8Array(size);
  for (let i = 0, offset = 0; i < leaves.length; i++, offset = i % size) {
    const isTyped = prints.hasTypedResult(leaves[i]);
    if (isTyped && references[offset] === NONE) references[offset] = leaves[i];
    hashes[i] = mix(
      prints.of(leaves[i]),
      isTyped ? prints.ofResults(leaves[i], references[offset]) : 0,
    );
    if (hashes[i] !== hashes[offset]) varies[offset] = 1;
  }

  const sorts = stack.parts.map(() => 0);
  const offsets: number[] = [];
  for (let offset = 0; offset < size; offset++) {
    if (!varies[offset]) continue;
    const alike = sorts.map((_, member) => member * size + offset);
    alike.forEach((i, member) => (sorts[member] = mix(sorts[member], hashes[i])));
    const isPassedOn =
      alike.every((i) => prints.of(leaves[i]) === prints.of(leaves[offset])) &&
      flow.argumentsOf(stack.start + offset).some((source) => varies[source - stack.start]);
    if (!isPassedOn) offsets.push(offset);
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
