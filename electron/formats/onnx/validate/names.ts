// ONNX joins nodes by names, which must be defined once, and before they are read.
import { allReadBy } from '../../../model/captures';
import { groupBy } from '../../../model/group-by';
import type { Job } from '../../../model/job';
import { NONE, type Graph, type Model, type Operation } from '../../../model/model';
import { namesakesAmong } from '../../../model/names';
import type { Violation } from '../../../model/validation';

/** Checks a graph and its subgraphs in the file's order. `outer` has the names defined around it. */
export function* nameViolations(
  model: Model,
  graph: Graph,
  outer: readonly ReadonlySet<string>[] = [],
): Generator<Violation> {
  const { graphs, values, mainGraph } = model;
  const operations = graph.operations.map((id) => model.operations[id]);
  if (outer.length === 0 && operations.every((each) => readsOnlyEarlier(model, each))) return;
  const defined = new Set([...graph.inputs, ...graph.weights].map((id) => values[id].name));

  for (const place of operations) {
    const isEarly = (id: number): boolean =>
      id !== NONE &&
      values[id].graph === graph.id &&
      values[id].producer !== NONE &&
      !defined.has(values[id].name);
    if (allReadBy(model, place).some(isEarly)) {
      const message = 'A node comes before one whose result it reads';
      // ONNX Runtime sorts the main graph itself.
      yield { kind: 'order', place, message, isTolerated: graph.id === mainGraph };
    }
    for (const id of place.subgraphs) yield* nameViolations(model, graphs[id], [...outer, defined]);
    for (const id of place.outputs) {
      if (id === NONE) continue;
      const { name } = values[id];
      defined.add(name);
      if (!outer.some((names) => names.has(name))) continue;
      const message = `A subgraph defines “${name}” again, which a graph around it has defined`;
      yield { kind: 'shadowed-name', place, message };
    }
  }

  if (graph.owner === NONE) return;
  for (const { name, graph: home } of graph.outputs.map((id) => values[id])) {
    if (home === graph.id) continue;
    const message = `The ${graph.name} gives the outer value “${name}” without an Identity between`;
    yield { kind: 'interface', place: model.operations[graph.owner], message };
  }
}

/** Where all nodes do, as in most models, there is no need to collect millions of names. */
function readsOnlyEarlier({ columns }: Model, { id, inputs, subgraphs }: Operation): boolean {
  const { producer } = columns;
  return subgraphs.length === 0 && inputs.every((read) => read === NONE || producer[read] < id);
}

/** Runtimes turn Constants into weights, so their names do not count. */
export function* duplicateNames({ operations }: Model): Job<Violation[]> {
  const nodes = operations.filter(({ operator }) => operator.trait !== 'constant');
  return (yield* namesakesAmong(nodes))
    .flatMap((inAnyGraph) => [...groupBy(inAnyGraph, ({ graph }) => graph).values()])
    .filter((namesakes) => namesakes.length > 1)
    .flatMap((namesakes) => {
      const message = `Several nodes of one graph are named “${namesakes[0].name}”`;
      return namesakes.map((place) => ({ kind: 'duplicate-name', place, message }));
    });
}
