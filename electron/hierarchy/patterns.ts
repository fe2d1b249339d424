import type { OperationId } from '../model/model';
import { componentsAmong } from '../model/traversal';
import { sampledIn, type Sampled } from './block-list';
import { isGroup, lineageOf, sizeOf, type Item } from './group';
import type { Grouping } from './grouping';
import type { GroupInGraph, Hierarchy } from './hierarchy';
import type { Label } from './labels';
import { findOccurrences } from './occurrences';

const MIN_SIZE = 3;
/** A selection in more pieces than this is matched by its largest ones. */
const MAX_PARTS = 8;

/** Groups that are wired alike and read alike. */
export interface Repeat {
  readonly label: Label;
  readonly occurrences: GroupInGraph[];
}

/**
 * The groups of all graphs that occur more than once, those that cover most first. A stack's members
 * are a pattern of their own, with those of the same stack in the other members around it.
 */
export function findPatterns(hierarchy: Hierarchy): Repeat[] {
  const byKey = new Map<string, Repeat>();
  const visit = (grouping: Grouping, { item, sample }: Sampled, stack?: Item): void => {
    if (!isGroup(item) || sizeOf(item) < MIN_SIZE) return;
    if (item.kind !== 'stack') {
      const label = grouping.labels.of(stack ?? sample);
      const outermost = stack && lineageOf(stack).find(({ kind }) => kind === 'stack');
      const { start, end } = stack && isGroup(stack) ? stack.parts[0] : item;
      const key = [
        sizeOf(item),
        grouping.order.hashOf(start, end),
        label.tint && `${label.title} ${label.detail}`,
        outermost && `${grouping.graph.id} ${outermost.start}`,
      ].join();
      const repeat = byKey.get(key) ?? { label, occurrences: [] };
      byKey.set(key, repeat);
      repeat.occurrences.push({ grouping, group: item });
    }
    for (const inner of sampledIn(grouping, item, sample))
      visit(grouping, inner, item.kind === 'stack' ? sample : undefined);
  };
  for (const { id } of hierarchy.model.isWeightsOnly ? [] : hierarchy.model.graphs) {
    const grouping = hierarchy.groupingOf(id);
    for (const top of sampledIn(grouping)) visit(grouping, top);
  }
  const coverOf = ({ occurrences }: Repeat): number =>
    occurrences.length * sizeOf(occurrences[0].group);
  const repeated = [...byKey.values()].filter(({ occurrences }) => occurrences.length > 1);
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
