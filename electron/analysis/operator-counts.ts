import type { OperatorCount } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { counted, formatCount } from '../contract/wording';
import { groupBy } from '../model/group-by';
import { memoized } from '../model/memoize';
import { NONE, type GraphId, type Model, type Operation, type OperationId } from '../model/model';
import type { Operator } from '../model/operator';

/** Counts of the operations that a file lists. */
export interface OperatorCounts {
  readonly own: Counts;
  /** The operations of the models that its delegates embed. */
  readonly delegated: Counts;
  readonly all: Counts;
}

export interface Counts {
  readonly operations: number;
  readonly constants: number;
  /** The most frequent first. */
  readonly operators: readonly OperatorCount[];
}

export const countOperators = memoized((model: Model): OperatorCounts => {
  const { columns, graphs } = model;
  const countIn = (isCounted: (graph: GraphId) => boolean): Counts => {
    const counts = new Int32Array(columns.operators.length);
    for (const { operations } of graphs.filter(({ id }) => isCounted(id))) {
      for (let i = 0; i < operations.length; i++) counts[columns.operator[operations[i]]]++;
    }
    return countsOf(columns.operators.map((operator, i) => [operator, counts[i]]));
  };
  const isDelegated = findDelegated(model);
  const own = countIn((graph) => !isDelegated[graph]);
  const delegated = countIn((graph) => isDelegated[graph]);
  return { own, delegated, all: delegated.operations > 0 ? countIn(() => true) : own };
});

/** For each graph, whether it lies inside a delegate. */
export function findDelegated({ graphs, operations }: Model): boolean[] {
  // An owner's graph always comes before the graphs that it owns.
  const isDelegated: boolean[] = [];
  for (const { owner } of graphs) {
    const { operator, graph } = operations[owner] ?? {};
    isDelegated.push(owner !== NONE && (operator.trait === 'delegate' || isDelegated[graph]));
  }
  return isDelegated;
}

function countsOf(counts: readonly (readonly [Operator, number])[]): Counts {
  const listed = counts.filter(([{ trait }, count]) => trait !== 'implied' && count > 0);
  const sumOf = (some: typeof counts): number => some.reduce((sum, [, count]) => sum + count, 0);
  const operators = [...groupBy(listed, ([{ name }]) => name)]
    .map(([name, alike]) => ({ name, kind: alike[0][0].kind, count: sumOf(alike) }))
    .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
  const constants = sumOf(listed.filter(([{ trait }]) => trait === 'constant'));
  return { operations: sumOf(listed), constants, operators };
}

/** "3 operations", or "3 operations, and 27 in delegates". */
export function describeCounts({ own, delegated }: OperatorCounts): string {
  const inside =
    delegated.operations > 0 ? `, and ${formatCount(delegated.operations)} in delegates` : '';
  return `${counted(own.operations, 'operation')}${inside}`;
}

export function isListed({ operator }: Operation): boolean {
  return operator.trait !== 'implied';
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

/** Moves constants to the end, since they are seldom what is looked for. */
export function constantsLast(model: Model, elements: readonly ElementRef[]): ElementRef[] {
  const rank = (element: ElementRef): number => Number(isConstantElement(model, element));
  return elements.toSorted((a, b) => rank(a) - rank(b));
}
