// Parameters and weight bytes, each counted at one operation.
import type { Job } from '../../contract/job';
import { partOf } from '../../model/job';
import { NONE, innerGraphs, type GraphId, type Model, type OperationId } from '../../model/model';
import { isPause } from '../pace';
import { bytesInFile } from '../weights/stored';
import { entryPoints } from './entry-points';
import { parametersOf } from './parameters';
import type { Readers } from './readers';

/** By operation, with what its subgraphs and its callee hold. */
export interface Holdings {
  readonly parameters: Float64Array;
  readonly weightBytes: Float64Array;
  readonly sharedParameters: Float64Array;
  /** With the weights that nothing applies to data. */
  readonly totals: { readonly parameters: number; readonly weightBytes: number };
}

export function* holdingsOf(model: Model, readers: Readers): Job<Holdings> {
  const { operations, values } = model;
  const parametersIn = yield* partOf(parametersOf(model, readers), 0, 0.4);
  const bytesIn = new Float64Array(values.length);
  for (const [{ id }, bytes] of bytesInFile(model)) bytesIn[id] = bytes ?? 0;

  const holdings: Holdings = {
    parameters: new Float64Array(operations.length),
    weightBytes: new Float64Array(operations.length),
    sharedParameters: new Float64Array(operations.length),
    totals: { parameters: sum(parametersIn), weightBytes: sum(bytesIn) },
  };
  const isCounted = new Uint8Array(values.length);
  for (const operation of operations) {
    const { id } = operation;
    if (isPause(id)) yield 0.4 + (0.6 * id) / operations.length;
    if (readers.isConstant(operation)) continue;
    for (const source of readers.sourcesOf(operation)) {
      if (isCounted[source]) {
        holdings.sharedParameters[id] += parametersIn[source];
      } else {
        holdings.parameters[id] += parametersIn[source];
        holdings.weightBytes[id] += bytesIn[source];
        isCounted[source] = 1;
      }
    }
  }
  addInnerGraphs(model, holdings);
  return holdings;
}

/** What a function holds counts at its first call, and is shared at the others. */
function addInnerGraphs(model: Model, holdings: Holdings): void {
  const { graphs, operations } = model;
  const { parameters, weightBytes, sharedParameters } = holdings;
  const order = entryPoints(model);
  const holders = new Map<GraphId, OperationId>(order.map((graph) => [graph, NONE]));
  const laterCalls: OperationId[] = [];
  // The list grows while it is gone through.
  for (const graph of order) {
    for (const id of graphs[graph].operations) {
      if (holders.has(operations[id].callee)) laterCalls.push(id);
      for (const inner of innerGraphs(operations[id])) {
        if (holders.has(inner)) continue;
        holders.set(inner, id);
        order.push(inner);
      }
    }
  }

  const held = new Map<GraphId, number>();
  for (const graph of order.toReversed()) {
    const holder = holders.get(graph) ?? NONE;
    if (holder === NONE) continue;
    const within = (amounts: Float64Array): number =>
      graphs[graph].operations.reduce((total, id) => total + amounts[id], 0);
    held.set(graph, within(parameters));
    for (const amounts of [parameters, weightBytes, sharedParameters]) {
      amounts[holder] += within(amounts);
    }
  }
  for (const id of laterCalls) sharedParameters[id] += held.get(operations[id].callee) ?? 0;
}

function sum(amounts: Float64Array): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
