import { InputError } from '../io/input-error';
import { addTo, groupBy } from './group-by';
import { cached, memoized } from './memoize';
import { innerGraphs, type OperationId } from './model';
import { NONE, type Declaration, type Graph, type Model, type GraphId } from './model';

/** A graph that a program can run, with its ends as callers see them. */
export interface EntryPoint {
  readonly name: string;
  readonly inputs: readonly Declaration[];
  readonly outputs: readonly Declaration[];
}

/** The functions, methods or signatures that a model offers by name, or else its main graph. */
export function entryPointsOf(model: Model): EntryPoint[] {
  const named = model.graphs.filter(({ entryName, owner }) => entryName && owner === NONE);
  return (named.length > 0 ? named : [model.graphs[model.mainGraph]]).map((graph) => ({
    name: graph.entryName ?? graph.name,
    ...endsOf(model, graph),
  }));
}

function endsOf(model: Model, { id, inputs, outputs }: Graph): Omit<EntryPoint, 'name'> {
  if (id === model.mainGraph) return { inputs: model.inputs, outputs: model.outputs };
  const valuesOf = (ids: readonly number[]): Declaration[] => ids.map((each) => model.values[each]);
  return { inputs: valuesOf(inputs), outputs: valuesOf(outputs) };
}

/** The entry points that compute something, by name, the main one first. */
export const functionsOf = memoized(
  ({ graphs, mainGraph }: Model): ReadonlyMap<string, GraphId> => {
    const main = graphs[mainGraph];
    const functions = new Map([[main.entryName ?? main.name, mainGraph]]);
    for (const { id, entryName, owner, operations } of graphs) {
      const isOffered = entryName && owner === NONE && operations.length > 0;
      if (isOffered && !functions.has(entryName)) functions.set(entryName, id);
    }
    return functions;
  },
);

/** The names of the functions that run a graph, the main one first. */
export function functionsRunning(model: Model, graph: GraphId): readonly string[] {
  return runnersIn(model).get(graph) ?? [];
}

const runnersIn = memoized((model: Model) => {
  const runners = new Map<GraphId, string[]>();
  for (const [name, start] of functionsOf(model)) {
    for (const { id } of graphsRunFrom(model, start)) addTo(runners, id, name);
  }
  return runners;
});

const variantsOf = memoized((model: Model) =>
  cached((id: GraphId): Model => ({ ...model, ...endsOf(model, model.graphs[id]), mainGraph: id })),
);

/** The model with one of its functions as the main graph. All ids stay as they are. */
export function atFunction(model: Model, name: string | undefined): Model {
  const graph = name === undefined ? model.mainGraph : functionsOf(model).get(name);
  if (graph === undefined) throw new InputError(`the model has no function “${name}”`);
  return graph === model.mainGraph ? model : variantsOf(model)(graph);
}

/** The graphs that no operation runs, the main one first. */
export function rootGraphs(model: Model): GraphId[] {
  const isRoot = ({ id, owner }: Graph): boolean =>
    owner === NONE && callersOf(model, id).length === 0;
  return [...new Set([model.mainGraph, ...model.graphs.filter(isRoot).map(({ id }) => id)])];
}

/** A graph, and all that it runs at any depth. */
export function graphsRunFrom({ graphs, operations, columns }: Model, start: GraphId): Graph[] {
  const found = new Set([graphs[start]]);
  // The set grows while it is gone through.
  for (const graph of graphs.length > 1 ? found : []) {
    for (const id of graph.operations) {
      if (!columns.runsGraphs(id)) continue;
      for (const inner of innerGraphs(operations[id])) found.add(graphs[inner]);
    }
  }
  return [...found];
}

export function callersOf(model: Model, graph: GraphId): readonly OperationId[] {
  return callsIn(model).get(graph) ?? [];
}

const callsIn = memoized(({ columns, operations }: Model) =>
  groupBy(columns.callee.isEmpty ? [] : operations.keys(), (id) => columns.callee.get(id)),
);
