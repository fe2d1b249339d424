// Weight bytes, each counted at one operation, and the parameters that count at another.
import type { Job } from '../../contract/job';
import { leafCount } from '../../model/leaves';
import { NONE, type Model } from '../../model/model';
import { Bound, lowerBounds, type Figure, type Figures } from '../bounds';
import { isPause } from '../pace';
import { bytesInFile } from '../weights/stored';
import { addInnerGraphs, chargingOrder, firstReaders, graphHolders, sumIn } from './charges';
import { opaqueDelegates, type Parameters } from './parameters';

/** The total is with the weights that nothing applies to data. */
export function weightBytesOf(
  model: Model,
  { readers, runs, groupBound = Bound.exact }: Parameters,
): Figures & { readonly total: Figure } {
  const readerOf = firstReaders(model, readers, chargingOrder(model, readers, runs));
  const byOperation = new Float64Array(leafCount(model));
  // What a delegate that cannot be opened holds is no tensor.
  const gaps = new Float64Array(leafCount(model));
  for (const id of opaqueDelegates(model)) gaps[id] = 1;
  let amount = 0;
  for (const [{ id }, bytes] of bytesInFile(model)) {
    amount += bytes ?? 0;
    const leaf = model.isWeightsOnly ? id : readerOf[id];
    if (leaf !== NONE) byOperation[leaf] += bytes ?? 0;
  }
  const holders = graphHolders(model);
  addInnerGraphs(model, holders, byOperation);
  addInnerGraphs(model, holders, gaps);
  const bounds = lowerBounds(gaps);
  const bound = bounds.includes(Bound.lower) ? Bound.lower : groupBound;
  return { byOperation, bounds, groupBound, total: { amount, bound } };
}

/** What a function holds counts at its first call, and is shared at the others. */
export function* sharedParametersOf(model: Model, parameters: Parameters): Job<Float64Array> {
  const { operations } = model;
  const { readers, readerOf, byValue, byOperation } = parameters;
  const shared = new Float64Array(leafCount(model));
  for (const operation of operations) {
    const { id } = operation;
    if (isPause(id)) yield id / operations.length;
    if (readers.isConstant(operation.id)) continue;
    for (const source of readers.sourcesOf(operation)) {
      if (readerOf[source] !== id) shared[id] += byValue[source];
    }
  }
  const holders = graphHolders(model);
  addInnerGraphs(model, holders, shared);
  const held = new Map([...holders.keys()].map((id) => [id, sumIn(model, id, byOperation)]));
  for (const { id, callee } of operations) {
    if (callee !== NONE && holders.get(callee) !== id) shared[id] += held.get(callee) ?? 0;
  }
  return shared;
}
