// Weight bytes, each counted at one operation, and the parameters that count at another.
import type { Job } from '../../contract/job';
import { NONE, type Model } from '../../model/model';
import { Bound, lowerBounds, type Figure, type Figures } from '../bounds';
import { isPause } from '../pace';
import { bytesInFile } from '../weights/stored';
import { addInnerGraphs, chargingOrder, firstReaders, graphHolders, sumIn } from './charges';
import { isOpaque, type Parameters } from './parameters';

/** The total is with the weights that nothing applies to data. */
export function weightBytesOf(
  model: Model,
  { readers, runs, groupBound = Bound.exact }: Parameters,
): Figures & { readonly total: Figure } {
  const readerOf = firstReaders(model, readers, chargingOrder(model, readers, runs));
  const byOperation = new Float64Array(model.operations.length);
  // What a delegate that cannot be opened holds is no tensor.
  const gaps = Float64Array.from(model.operations, (each) => Number(isOpaque(each)));
  let amount = 0;
  for (const [{ id }, bytes] of bytesInFile(model)) {
    amount += bytes ?? 0;
    if (readerOf[id] !== NONE) byOperation[readerOf[id]] += bytes ?? 0;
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
  const shared = new Float64Array(operations.length);
  for (const operation of operations) {
    const { id } = operation;
    if (isPause(id)) yield id / operations.length;
    if (readers.isConstant(operation)) continue;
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
