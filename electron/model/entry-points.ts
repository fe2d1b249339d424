import { NONE, type Declaration, type Graph, type Model } from './model';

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
