import { mix } from '../../model/hash';
import type { Operation } from '../../model/model';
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
  const operations = flow.operations.slice(stack.start, stack.end);
  // At each offset, the first operation whose results have types is the one to compare with.
  const references = new Array<Operation | undefined>(size).fill(undefined);
  const hashes = operations.map((operation, i) => {
    if (!prints.hasTypedResult(operation)) return mix(prints.of(operation), 0);
    const reference = (references[i % size] ??= operation);
    return mix(prints.of(operation), prints.ofResults(operation, reference));
  });

  const sorts = stack.parts.map(() => 0);
  const offsets: number[] = [];
  const varying = new Set<number>();
  for (let offset = 0; offset < size; offset++) {
    const alike = sorts.map((_, member) => member * size + offset);
    if (alike.every((i) => hashes[i] === hashes[offset])) continue;
    alike.forEach((i, member) => (sorts[member] = mix(sorts[member], hashes[i])));
    varying.add(stack.start + offset);
    const isPassedOn =
      alike.every((i) => prints.of(operations[i]) === prints.of(operations[offset])) &&
      flow.argumentsOf(stack.start + offset).some((source) => varying.has(source));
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
