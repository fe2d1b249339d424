import { addTo } from '../model/group-by';
import type { OperationId } from '../model/model';
import { componentsAmong } from '../model/traversal';
import { isGroup, sizeOf, type Item } from './group';
import type { Grouping } from './grouping';
import type { GroupInGraph, Hierarchy } from './hierarchy';
import { findOccurrences } from './occurrences';

const MIN_SIZE = 3;
/** A selection in more pieces than this is matched by its largest ones. */
const MAX_PARTS = 8;

/** The groups of all graphs that occur more than once, those that cover most first. */
export function findPatterns(hierarchy: Hierarchy): GroupInGraph[][] {
  const byWiring = new Map<string, GroupInGraph[]>();
  const visit = (grouping: Grouping, item: Item): void => {
    if (!isGroup(item) || sizeOf(item) < MIN_SIZE) return;
    const { levels } = grouping;
    if (item.kind !== 'stack') {
      const key = `${sizeOf(item)} ${levels.order.hashOf(item.start, item.end)}`;
      addTo(byWiring, key, { grouping, group: item });
    }
    for (const inner of levels.itemsOf(item)) visit(grouping, inner);
  };
  for (const { id } of hierarchy.model.isWeightsOnly ? [] : hierarchy.model.graphs) {
    const grouping = hierarchy.groupingOf(id);
    for (const item of grouping.levels.top) visit(grouping, item);
  }
  const coverOf = (pattern: GroupInGraph[]): number => pattern.length * sizeOf(pattern[0].group);
  const repeated = [...byWiring.values()].filter(({ length }) => length > 1);
  return repeated.sort((a, b) => coverOf(b) - coverOf(a));
}

/**
 * Every place, in any graph, where operators are wired as these are, whether or not a group was
 * made of it. Operations that no edge joins are looked for separately.
 */
export function findLike(
  hierarchy: Hierarchy,
  operations: readonly OperationId[],
): OperationId[][] {
  const { model } = hierarchy;
  const samples = [...new Set(operations.map((id) => model.operations[id].graph))].flatMap(
    (graph) => {
      const { order } = hierarchy.groupingOf(graph);
      const steps = operations.flatMap((id) => order.stepOf(id) ?? []);
      const neighboursOf = (step: number): number[] => [
        ...order.sources.of(step),
        ...order.users.of(step),
      ];
      return componentsAmong(steps, neighboursOf).map((part) => ({ order, part }));
    },
  );
  samples.sort((a, b) => b.part.length - a.part.length);

  const found = new Map<string, OperationId[]>();
  for (const { order, part } of samples.slice(0, MAX_PARTS)) {
    for (const { id } of model.graphs) {
      const target = hierarchy.groupingOf(id).order;
      for (const steps of findOccurrences(order, part, target)) {
        const ids = steps.map((step) => target.leaves[step]).sort((a, b) => a - b);
        found.set(ids.join(), ids);
      }
    }
  }
  if (samples.length > 0) return [...found.values()];

  // Hidden operations have no wiring to compare.
  const names = new Set(operations.map((id) => model.operations[id].operator.name));
  return model.operations.filter(({ operator }) => names.has(operator.name)).map(({ id }) => [id]);
}
