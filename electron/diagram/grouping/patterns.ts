import { connectedParts, findOccurrences } from '../../analysis/occurrences';
import type { OperationId } from '../../model/model';
import { isGroup, sizeOf, type Group, type Item } from './group';
import type { Grouping } from './grouping';
import type { Outline } from './outline';

const LEAST_SIZE = 3;
/** A selection in more pieces than this is matched by its largest ones. */
const MOST_PARTS = 8;

export interface Occurrence {
  readonly outline: Outline;
  readonly group: Group;
}

/** The groups of all graphs that occur more than once, those that cover most first. */
export function findPatterns(grouping: Grouping): Occurrence[][] {
  const byWiring = new Map<string, Occurrence[]>();
  const visit = (outline: Outline, item: Item): void => {
    if (!isGroup(item) || sizeOf(item) < LEAST_SIZE) return;
    const { levels } = outline;
    if (item.kind !== 'stack') {
      const key = `${sizeOf(item)} ${levels.flow.hashOf(item.start, item.end)}`;
      if (!byWiring.has(key)) byWiring.set(key, []);
      byWiring.get(key)?.push({ outline, group: item });
    }
    for (const inner of levels.itemsOf(item)) visit(outline, inner);
  };
  for (const { id } of grouping.model.graphs) {
    const outline = grouping.outlineOf(id);
    if (outline.levels.isModuleTree) continue;
    for (const item of outline.levels.top) visit(outline, item);
  }
  const coverOf = (pattern: Occurrence[]): number => pattern.length * sizeOf(pattern[0].group);
  const repeated = [...byWiring.values()].filter(({ length }) => length > 1);
  return repeated.sort((a, b) => coverOf(b) - coverOf(a));
}

/**
 * Every place, in any graph, where operators are wired as these are, whether or not a group was
 * made of it. Operations that no edge joins are looked for separately.
 */
export function findLike(grouping: Grouping, operations: readonly OperationId[]): OperationId[][] {
  const { model } = grouping;
  const samples = [...new Set(operations.map((id) => model.operations[id].graph))].flatMap(
    (graph) => {
      const outline = grouping.outlineOf(graph);
      const { flow } = outline.levels;
      const steps = operations.flatMap((id) => outline.stepOf(id) ?? []);
      return connectedParts(flow, steps).map((part) => ({ flow, part }));
    },
  );
  samples.sort((a, b) => b.part.length - a.part.length);

  const found = new Map<string, OperationId[]>();
  for (const { flow, part } of samples.slice(0, MOST_PARTS)) {
    for (const { id } of model.graphs) {
      const target = grouping.outlineOf(id).levels.flow;
      for (const steps of findOccurrences(flow, part, target)) {
        const ids = steps.map((step) => target.operations[step].id).sort((a, b) => a - b);
        found.set(ids.join(), ids);
      }
    }
  }
  if (samples.length > 0) return [...found.values()];

  // What is tucked away has no wiring to compare.
  const names = new Set(operations.map((id) => model.operations[id].operator.name));
  return model.operations.filter(({ operator }) => names.has(operator.name)).map(({ id }) => [id]);
}
