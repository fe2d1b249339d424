import type { OperatorCount } from '../contract/document-api';
import type { GraphId, Model } from '../model/model';
import type { Operator } from '../model/operator';

/** How often each operator occurs in all graphs, the most frequent first. */
export function countOperators(model: Model): OperatorCount[] {
  const tallies = new Map<string, { operator: Operator; count: number }>();
  for (const { operator } of model.operations) {
    const tally = tallies.get(operator.name);
    if (tally) tally.count++;
    else tallies.set(operator.name, { operator, count: 1 });
  }
  return [...tallies.values()]
    .map(({ operator: { name, kind }, count }) => ({ name, kind, count }))
    .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}

/** A graph's operations and those of the subgraphs they own. A called function counts apart. */
export function countOperations(model: Model, graph: GraphId): number {
  let count = 0;
  for (const id of model.graphs[graph].operations) {
    count++;
    for (const subgraph of model.operations[id].subgraphs)
      count += countOperations(model, subgraph);
  }
  return count;
}
