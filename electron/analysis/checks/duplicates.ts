import { counted, formatBytes } from '../../contract/wording';
import { storedSize } from '../../model/tensor/derived';
import type { ValueWithData } from '../weights/stored';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';

const DUPLICATE: Rule = {
  rule: 'duplicate-weight',
  severity: 'info',
  advice: 'Keep one, and let all the readers share it. If they should differ, check the export.',
};

/** Smaller tensors are often alike, and sharing them saves next to nothing. */
const MIN_BYTES = 1024;

function formOf({ tensor }: ValueWithData): string {
  return `${tensor.elementType} ${tensor.shape.join()}`;
}

/** The tensors that have the type and shape of another. Only they need hashing. */
export function possibleDuplicates(values: readonly ValueWithData[]): Set<ValueWithData> {
  const large = values.filter(({ tensor }) => storedSize([tensor]) >= MIN_BYTES);
  return new Set(
    groupsOf(large, formOf)
      .filter(({ length }) => length > 1)
      .flat(),
  );
}

/** The sets of equal tensors, those that waste the most first. */
export function duplicates(digests: ReadonlyMap<ValueWithData, string>): Finding[] {
  const waste = ([, ...copies]: ValueWithData[]): number =>
    storedSize(copies.map(({ tensor }) => tensor));
  return groupsOf(digests.keys(), (value) => `${formOf(value)} ${digests.get(value)}`)
    .filter(({ length }) => length > 1)
    .sort((a, b) => waste(b) - waste(a))
    .map((equal) => {
      const subject = `${counted(equal.length, 'weight')} are equal`;
      const message = `${subject}, which wastes ${formatBytes(waste(equal))}: ${namesOf(equal)}.`;
      return findingAt(equal, DUPLICATE, message);
    });
}
