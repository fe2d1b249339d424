import { readsOf } from './captures';
import { IdLists } from './id-lists';
import { isPause, type Job } from './job';
import { NONE, type Model, type OperationId } from './model';

/** Says whether to go on from an operation. It must record that, so as to say no the next time. */
type Enter = (id: OperationId) => boolean;

/** Follows a model's data edges from an operation, which itself is not entered. */
export class Traversal {
  private readonly reads: IdLists;
  private readonly pending: OperationId[] = [];

  constructor(private readonly model: Model) {
    this.reads = readsOf(model);
  }

  downstream(start: OperationId, enter: Enter): void {
    const { outputs, users } = this.model.columns;
    const { pending } = this;
    for (let id: number | undefined = start; id !== undefined; id = pending.pop()) {
      for (let port = outputs.starts[id]; port < outputs.starts[id + 1]; port++) {
        const value = outputs.items[port];
        if (value === NONE) continue;
        for (let at = users.starts[value]; at < users.starts[value + 1]; at++) {
          if (enter(users.items[at])) pending.push(users.items[at]);
        }
      }
    }
  }

  /** Visits an operation's ancestors, with the producers of the values that subgraphs capture. */
  upstream(start: OperationId, enter: Enter): void {
    const { producer } = this.model.columns;
    const { pending, reads } = this;
    for (let id: number | undefined = start; id !== undefined; id = pending.pop()) {
      for (let port = reads.starts[id]; port < reads.starts[id + 1]; port++) {
        const source = reads.items[port] === NONE ? NONE : producer[reads.items[port]];
        if (source !== NONE && enter(source)) pending.push(source);
      }
    }
  }
}

/** For each operation, those that it reads from or waits for. */
export function* dependencyLists(
  model: Model,
  isFollowed: (id: OperationId) => boolean = () => true,
): Job<IdLists> {
  const { producer, controlInputs, operationCount } = model.columns;
  const { starts, items } = readsOf(model);
  const lists = new IdLists();
  for (let id = 0; id < operationCount; id++) {
    if (isPause(id)) yield id / operationCount;
    if (isFollowed(id)) {
      for (let port = starts[id]; port < starts[id + 1]; port++) {
        if (items[port] !== NONE && producer[items[port]] !== NONE)
          lists.push(producer[items[port]]);
      }
      for (const awaited of controlInputs.get(id) ?? []) lists.push(awaited);
    }
    lists.endRow();
  }
  return lists;
}

/** The connected components among some operations, each in the file's order. */
export function componentsAmong(
  members: readonly OperationId[],
  neighboursOf: (id: OperationId) => readonly OperationId[],
): OperationId[][] {
  const free = new Set(members);
  // A set's iterator skips what is deleted on the way.
  return Array.from(free, (first) => {
    const component = [first];
    free.delete(first);
    for (const id of component) {
      for (const next of neighboursOf(id)) if (free.delete(next)) component.push(next);
    }
    return component.sort((a, b) => a - b);
  });
}
