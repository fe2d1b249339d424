// A module that the file names keeps its path, although a block may have dissolved or merged it.
import { bisectLeft } from 'd3';
import type { ElementRef } from '../contract/element';
import type { StructurePath } from '../contract/structure-path';
import type { GraphId } from '../model/model';
import { isGroup, sizeOf, type Group, type Item } from './group';
import type { Hierarchy } from './hierarchy';
import type { Levels } from './levels';

/** A group that the file does not name may since have got another name, or be gone. */
const BY_OPERATORS = / · /;

/**
 * Follows a path from the top of a graph through the file's own modules. Gives the element that is
 * most like the last one that it reaches, and how many steps lead there.
 */
export function followModules(
  hierarchy: Hierarchy,
  graph: GraphId,
  path: StructurePath,
): { element: ElementRef; depth: number } | undefined {
  const plain = hierarchy.plainGroupingOf(graph);
  let module: Group | undefined;
  let depth = 0;
  let parents: (Group | undefined)[] = [undefined];
  for (const [index, { name, occurrence, isValue }] of path.entries()) {
    if (isValue) break;
    const next = parents.flatMap((parent) => plain.groupsNamed(parent, name)).at(occurrence - 1);
    if (next) [module, depth, parents] = [next, index + 1, [next]];
    else if (BY_OPERATORS.test(name)) parents = [module, ...unnamedIn(plain.levels, module)];
    else break;
  }
  if (!module) return undefined;

  const grouping = hierarchy.groupingOf(graph);
  const leaves = plain.order.leaves.subarray(module.start, module.end);
  const steps = leaves.map((leaf) => grouping.order.stepOf(leaf) ?? -1).sort();
  return { element: grouping.elementOf(mostLike(grouping.levels, steps)), depth };
}

function unnamedIn(levels: Levels, parent: Group | undefined): Group[] {
  return levels
    .itemsOf(parent)
    .filter(isGroup)
    .filter(({ name }) => name === '');
}

/** The item whose steps have the greatest Jaccard index with these sorted ones. */
function mostLike(levels: Levels, steps: Int32Array): Item {
  let best = { item: levels.top[0], likeness: 0 };
  const visit = (item: Item): void => {
    const shared = bisectLeft(steps, item.end) - bisectLeft(steps, item.start);
    const likeness = shared / (sizeOf(item) + steps.length - shared);
    if (likeness > best.likeness) best = { item, likeness };
    const mayHoldBetter = shared / steps.length > best.likeness;
    if (isGroup(item) && mayHoldBetter) levels.itemsOf(item).forEach(visit);
  };
  levels.top.forEach(visit);
  return best.item;
}
