import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import { sortTopologically } from '../layout/ranks';
import { holds, isGroup, type Group, type Stretch } from './group';
import type { Outline } from './outline';

/** Where the operations that are tucked away belong: in the smallest group that holds all they serve. */
export class Homes {
  private readonly homes = new Map<OperationId, Group | undefined>();
  private readonly residents = new Map<Group | undefined, OperationId[]>();

  constructor(model: Model, outline: Outline) {
    const tucked = outline.graph.operations.filter((id) => outline.stepOf(id) === undefined);
    const served = stretchesServed(model, outline, tucked);
    tucked.forEach((id, index) => {
      const home = groupAround(outline, served[index]);
      this.homes.set(id, home);
      const residents = this.residents.get(home);
      if (residents) residents.push(id);
      else this.residents.set(home, [id]);
    });
  }

  /** Undefined for the top of the graph. */
  homeOf(id: OperationId): Group | undefined {
    return this.homes.get(id);
  }

  residentsOf(group: Group | undefined): readonly OperationId[] {
    return this.residents.get(group) ?? [];
  }
}

/** For each tucked operation, the stretch from the first step that it serves to the last. */
function stretchesServed(
  model: Model,
  outline: Outline,
  tucked: readonly OperationId[],
): Stretch[] {
  const indexOf = new Map(tucked.map((id, index) => [id, index]));
  const served = tucked.map(() => ({ start: Infinity, end: -Infinity }));
  const widen = (index: number, { start, end }: Stretch): void => {
    served[index].start = Math.min(served[index].start, start);
    served[index].end = Math.max(served[index].end, end);
  };

  const links = { from: [] as number[], to: [] as number[] };
  tucked.forEach((id, index) => {
    for (const user of usersOf(model, model.operations[id])) {
      const step = outline.stepOf(user);
      const next = indexOf.get(user);
      if (step !== undefined) widen(index, { start: step, end: step + 1 });
      if (next === undefined) continue;
      links.from.push(index);
      links.to.push(next);
    }
  });
  const { nodes, outgoing } = sortTopologically({ nodeCount: tucked.length, ...links });
  for (const index of nodes.reverse()) {
    for (let i = outgoing.first[index]; i < outgoing.first[index + 1]; i++) {
      widen(index, served[links.to[outgoing.edges[i]]]);
    }
  }
  return served;
}

/** A user in a subgraph counts as the operation that owns it. */
function usersOf(model: Model, { outputs, graph }: Operation): OperationId[] {
  const users = outputs.flatMap((id) => (id === NONE ? [] : model.values[id].users));
  return users.map((user) => ownerIn(model, graph, user));
}

/** The operation of a graph that is, or holds in its subgraphs, the given one. Else `NONE`. */
export function ownerIn(model: Model, graph: number, operation: OperationId): OperationId {
  let id = operation;
  while (id !== NONE && model.operations[id].graph !== graph) {
    id = model.graphs[model.operations[id].graph].owner;
  }
  return id;
}

/** A stack holds nothing but its members, so it is nobody's home. */
function groupAround({ levels }: Outline, { start, end }: Stretch): Group | undefined {
  if (start > end) return undefined;
  let home: Group | undefined;
  let item = levels.itemHolding(start, undefined);
  for (; isGroup(item) && holds(item, end - 1); item = levels.itemHolding(start, item)) {
    if (item.kind !== 'stack') home = item;
  }
  return home;
}
