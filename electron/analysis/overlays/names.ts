import { groupBy } from '../../model/group-by';

/** Everything that bears each name. Names are empty or repeated in real files. */
export function byName<Named>(
  items: readonly Named[],
  nameOf: (item: Named) => string,
): Map<string, Named[]> {
  return groupBy(items, (item) => nameOf(item) || undefined);
}
