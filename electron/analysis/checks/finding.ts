import { THE_MODEL, type ElementRef } from '../../contract/element';
import { formatCount } from '../../contract/wording';
import type { Suspicion } from '../../model/deployment';
import { groupBy } from '../../model/group-by';
import { operationLabel, type Operation, type Value } from '../../model/model';
import type { Rule } from './rules';

export const SEVERITIES = ['error', 'warning', 'info'] as const;

export interface Finding extends Rule {
  readonly element: ElementRef;
  /** The further places that have the same cause. */
  readonly others: readonly ElementRef[];
  /** The problem, as a sentence. It holds the model's own text. */
  readonly message: string;
  /** Who says so, where it is only a suspect. */
  readonly source?: Suspicion['source'];
}

type OperationOrValue = Operation | Value;

const MAX_NAMES = 3;

/** One finding for all these places, which leads to the first. Without any, it is about the model. */
export function findingAt(
  places: readonly OperationOrValue[],
  rule: Rule,
  message: string,
): Finding {
  const [element = THE_MODEL, ...others] = places.map((place): ElementRef => ({
    kind: 'operator' in place ? 'operation' : 'value',
    id: place.id,
  }));
  return { ...rule, element, others, message };
}

/** `“a”`, `“a” and “b”`, or `“a”, “b”, “c” and 4 more`. */
export function namesOf(places: readonly OperationOrValue[]): string {
  const names = places
    .slice(0, MAX_NAMES)
    .map((place) => `“${'operator' in place ? operationLabel(place) : place.name}”`);
  if (places.length > MAX_NAMES) names.push(`${formatCount(places.length - MAX_NAMES)} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names[0];
}

/** The items that have the same key, in the order in which each key first occurs. */
export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  return [...groupBy(items, (item) => keyOf(item) ?? null).values()];
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return findings.toSorted((a, b) => rank(a) - rank(b));
}
