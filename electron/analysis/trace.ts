// Follows dependencies through a model. An operation with subgraphs is one with them: it depends on
// all that they capture, and on what happens in them. An operation also depends on its control inputs.
import { allReadBy } from '../model/captures';
import { NONE, type Model, type Operation, type OperationId, type ValueId } from '../model/model';

/** Operations, and the values by which they are reached. */
export interface Region {
  readonly operations: ReadonlySet<OperationId>;
  readonly values: ReadonlySet<ValueId>;
}

/** The start, and all that it depends on. */
export function upstream(model: Model, start: Region): Region {
  const { operations, values, graphs } = model;
  const ownerOf = (id: ValueId): Operation | undefined =>
    operations[graphs[values[id].graph].owner];
  return spread(start, {
    valuesAt: (id) => {
      const results = operations[id].subgraphs.flatMap((graph) => graphs[graph].outputs);
      return [...allReadBy(model, operations[id]), ...results];
    },
    operationsAt: (id) => [values[id].producer],
    // The input of a body comes from its owner's inputs, but not from the rest of the body.
    acrossFrame: (id) => (values[id].origin === 'input' ? ownerOf(id)?.inputs : undefined) ?? [],
    byControl: (id) => operations[id].controlInputs,
  });
}

/** The start, and all that depends on it. */
export function downstream(model: Model, start: Region): Region {
  const { operations, values, graphs } = model;
  const leaving = new Map<ValueId, ValueId[]>();
  for (const { owner, outputs } of graphs) {
    for (const id of owner === NONE ? [] : outputs) {
      leaving.set(id, [...(leaving.get(id) ?? []), ...operations[owner].outputs]);
    }
  }
  return spread(start, {
    valuesAt: (id) => {
      const { outputs, subgraphs } = operations[id];
      return [...outputs, ...subgraphs.flatMap((graph) => graphs[graph].inputs)];
    },
    operationsAt: (id) => values[id].users,
    acrossFrame: (id) => leaving.get(id) ?? [],
    byControl: (id) => operations[id].controlUsers,
  });
}

/** All that lies on a way from one to the other, whichever of them comes first. */
export function between(model: Model, a: Region, b: Region): Region {
  const forwards = intersection(downstream(model, a), upstream(model, b));
  const isEmpty = forwards.operations.size + forwards.values.size === 0;
  return isEmpty ? intersection(downstream(model, b), upstream(model, a)) : forwards;
}

/** The neighbours of an operation or a value in one direction. */
interface Steps {
  valuesAt(id: OperationId): readonly ValueId[];
  operationsAt(id: ValueId): readonly OperationId[];
  acrossFrame(id: ValueId): readonly ValueId[];
  byControl(id: OperationId): readonly OperationId[];
}

function spread(start: Region, steps: Steps): Region {
  const operations = new Set<OperationId>();
  const values = new Set(start.values);
  const reachValues = (ids: readonly ValueId[]): void => {
    for (const id of ids) if (id !== NONE) values.add(id);
  };
  const reach = (first: OperationId): void => {
    const pending = [first];
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      if (id === NONE || operations.has(id)) continue;
      operations.add(id);
      reachValues(steps.valuesAt(id));
      for (const next of steps.byControl(id)) pending.push(next);
    }
  };
  start.operations.forEach(reach);
  // A set's iterator also visits what is added on the way.
  for (const id of values) {
    steps.operationsAt(id).forEach(reach);
    reachValues(steps.acrossFrame(id));
  }
  return { operations, values };
}

function intersection(a: Region, b: Region): Region {
  return {
    operations: new Set([...a.operations].filter((id) => b.operations.has(id))),
    values: new Set([...a.values].filter((id) => b.values.has(id))),
  };
}
