import type { Module } from '../model/model';
import type { Item } from './group';
import type { TopologicalOrder } from './topological-order';

/** These say only that a module holds others. */
const CONTAINERS = /^(Sequential|SequentialCell|Module(List|Dict)?|Cell(List)?)$/;

/** The class that the exporter has recorded for a module, such as `MambaMixer`, if it tells anything. */
export function classOfModule(order: TopologicalOrder, item: Item): string | undefined {
  const found = storedModuleOf(order, item)?.className ?? classInScopes(order, item);
  return found && !CONTAINERS.test(found) ? found : undefined;
}

/** What a file without a graph says of a group of its weights. */
export function storedModuleOf(order: TopologicalOrder, item: Item): Module | undefined {
  const { modules, values } = order.context.model;
  if (!modules?.size || item.kind !== 'module') return undefined;
  const [first, last] = [item.start, item.end - 1].map((step) => values[order.leaves[step]].name);
  // The module is the innermost one of its name that all its weights lie in.
  for (let end = first.lastIndexOf('.'); end > 0; end = first.lastIndexOf('.', end - 1)) {
    const path = first.slice(0, end);
    if (last.startsWith(`${path}.`) && isNameOf(item.name, path)) return modules.get(path);
  }
  return undefined;
}

function classInScopes(order: TopologicalOrder, { start, end, name }: Item): string | undefined {
  const { classesOf, columns } = order.context.model;
  if (!classesOf || columns.scope.isEmpty || name === '') return undefined;
  // The module is the innermost one of its name that all its operations are written in.
  let first: number | undefined;
  let shared: readonly string[] = [];
  for (let step = start; step < end; step++) {
    const scope = columns.scope.get(order.leaves[step]);
    if (!scope?.some((module) => isNameOf(module, name))) continue;
    if (first === undefined) [first, shared] = [step, scope];
    const parting = shared.findIndex((module, depth) => scope[depth] !== module);
    if (parting >= 0) shared = shared.slice(0, parting);
  }
  const depth = shared.findLastIndex((module) => isNameOf(module, name));
  return first === undefined ? undefined : classesOf(order.operationAt(first))?.[depth];
}

/** A group's name starts with those of the modules that hold nothing else. */
function isNameOf(module: string, group: string): boolean {
  return group === module || group.endsWith(`.${module}`);
}
