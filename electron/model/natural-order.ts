import { lazily } from './memoize';

/** Making the first collator loads ICU's tables, which no start should wait for. */
const collator = lazily(() => new Intl.Collator('en', { numeric: true }));

/** Compares names so that `layers.2` comes before `layers.10`. */
export function compareNaturally(a: string, b: string): number {
  return collator().compare(a, b);
}
