import type { OperatorCount } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { counted, formatCount } from '../contract/wording';
import { NONE, type GraphId, type Model, type Operation, type OperationId } from '../model/model';
import type { Operator } from '../model/operator';

/** The operations that a file lists. */
export interface Census {
  readonly own: readonly Operation[];
  /** Those of the models that its delegates embed. */
  readonly delegated: readonly Operation[];
}

export function takeCensus({ graphs, operations }: Model): Census {
  // An owner's graph always comes before the graphs that it owns.
  const isDelegated: boolean[] = [];
  for (const { owner } of graphs) {
    const { operator, graph } = operations[owner] ?? {};
    isDelegated.push(owner !== NONE && (operator.trait === 'delegate' || isDelegated[graph]));
  }
  const listed = operations.filter(isListed);
  return {
    own: listed.filter(({ graph }) => !isDelegated[graph]),
    delegated: listed.filter(({ graph }) => isDelegated[graph]),
  };
}

/** "3 operations", or "3 operations, and 27 in delegates". */
export function describeCensus({ own, delegated }: Census): string {
  const inside = delegated.length > 0 ? `, and ${formatCount(delegated.length)} in delegates` : '';
  return `${counted(own.length, 'operation')}${inside}`;
}

export function isListed({ operator }: Operation): boolean {
  return operator.trait !== 'implied';
}

/** How often each operator occurs, the most frequent first. */
export function countOperators({ operations }: Pick<Model, 'operations'>): OperatorCount[] {
  const tallies = new Map<string, { operator: Operator; count: number }>();
  for (const { operator } of operations) {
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
  const within = operationsWithin(model, graph);
  const hasImplied = model.columns.operators.some(({ trait }) => trait === 'implied');
  return hasImplied ? within.filter((id) => isListed(model.operations[id])).length : within.length;
}

/** A graph's operations, and those of the subgraphs that they own. */
export function operationsWithin(model: Model, graph: GraphId): readonly OperationId[] {
  if (model.columns.subgraphs.isEmpty) return model.graphs[graph].operations;
  const within = [...model.graphs[graph].operations];
  for (const id of within) {
    for (const subgraph of model.operations[id].subgraphs) {
      for (const inner of model.graphs[subgraph].operations) within.push(inner);
    }
  }
  return within;
}

export function isConstant({ operator }: Operation): boolean {
  return operator.trait === 'constant';
}

export function isConstantElement(model: Model, { kind, id }: ElementRef): boolean {
  return kind === 'operation' && isConstant(model.operations[id]);
}

/** In the same order but for the constants, which are seldom what is looked for. */
export function constantsLast(model: Model, elements: readonly ElementRef[]): ElementRef[] {
  const rank = (element: ElementRef): number => Number(isConstantElement(model, element));
  return elements.toSorted((a, b) => rank(a) - rank(b));
}
