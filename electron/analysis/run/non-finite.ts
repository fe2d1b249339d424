// Finds the operation at which NaN or Inf first arises. The outputs do not tell: 1 / Inf is 0.
import { allReadBy } from '../../model/captures';
import { subJob, type Job } from '../../model/job';
import { NONE, innerGraphs, type Model, type OperationId, type ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { endsInSoftmax } from './masks';
import { infinitiesIn, nonFiniteIn, summarize, type Summary } from './summary';
import type { Observation, Trace } from './trace';

export interface FirstNonFinite {
  readonly operation: OperationId;
  readonly value: ValueId;
  readonly kind: 'nan' | 'infinity';
  /** The weight or the input of the model that holds them already. */
  readonly source?: ValueId;
  /** The values of some operations before it are unknown, so that it may have arisen in those. */
  readonly isUpperBound: boolean;
}

interface Onset {
  readonly value: ValueId;
  readonly kind: FirstNonFinite['kind'];
  readonly step: number;
}

export function* firstNonFinite(trace: Trace): Job<FirstNonFinite | undefined> {
  const { model, observations } = trace;
  for (const onset of onsetsIn(trace)) {
    yield 0;
    const { value, kind } = onset;
    const { producer } = model.values[value];
    const isMasked = kind === 'infinity' && isMask(model, value, observations.get(value));
    if (isMasked || !isComputedBy(trace, producer, value)) continue;
    const { sources, isUpperBound } = knownSourcesOf(trace, producer);
    const carriers = yield* subJob(carriersOf(trace, sources, onset), 0, 0);
    const source = carriers.find(({ isOrigin }) => isOrigin)?.id;
    if (carriers.length === 0 || source !== undefined)
      return { operation: producer, value, kind, source, isUpperBound };
  }
  return undefined;
}

/** Whether a value's only elements that are not finite are -Inf on their way into a softmax. */
export function isMask(model: Model, id: ValueId, summary: Summary | undefined): boolean {
  return summary?.nans === 0 && summary.positiveInfinities === 0 && endsInSoftmax(model)(id);
}

function onsetsIn({ observations }: Trace): Onset[] {
  return [...observations]
    .flatMap(([value, { firstNan, firstInfinity }]): Onset[] => [
      { value, kind: 'nan', step: firstNan },
      { value, kind: 'infinity', step: firstInfinity },
    ])
    .filter(({ step }) => step < Infinity)
    .sort((a, b) => a.step - b.step);
}

/** False for a constant, and for an operation that only hands on what its observed body gave. */
function isComputedBy({ model, observations }: Trace, id: OperationId, value: ValueId): boolean {
  if (id === NONE || model.values[value].layout) return false;
  return !innerGraphs(model.operations[id]).some((graph) =>
    model.graphs[graph].outputs.some((output) => observations.has(output)),
  );
}

/** The nearest values before an operation whose elements are known. A dump need not have all. */
function knownSourcesOf(
  { model, observations }: Trace,
  operation: OperationId,
): { sources: ValueId[]; isUpperBound: boolean } {
  const sources = new Set<ValueId>();
  const unknown = new Set([operation]);
  for (const id of unknown) {
    for (const read of allReadBy(model, model.operations[id])) {
      if (read === NONE) continue;
      const { producer, layout } = model.values[read];
      if (layout || observations.has(read)) sources.add(read);
      else if (producer !== NONE) unknown.add(producer);
    }
  }
  return { sources: [...sources], isUpperBound: unknown.size > 1 };
}

/** The sources that held the same before. One is the origin if nothing computed it, and it is a fault. */
function* carriersOf(
  { model, observations }: Trace,
  sources: readonly ValueId[],
  { kind, step }: Onset,
): Job<{ id: ValueId; isOrigin: boolean }[]> {
  const carriers = [];
  for (const id of sources) {
    const { tensor, origin, graph } = model.values[id];
    const observed = observations.get(id);
    const summary = observed ?? (tensor && !tensor.error ? yield* summarize(tensor) : undefined);
    if (!summary || !(observed ? stepOf(observed, kind) < step : holds(summary, kind))) continue;
    const isGiven = tensor !== undefined || (origin === 'input' && graph === model.mainGraph);
    carriers.push({ id, isOrigin: isGiven && (kind === 'nan' || !isDeliberate(summary)) });
  }
  return carriers;
}

function stepOf({ firstNan, firstInfinity }: Observation, kind: Onset['kind']): number {
  return kind === 'nan' ? firstNan : firstInfinity;
}

function holds(summary: Summary, kind: Onset['kind']): boolean {
  return (kind === 'nan' ? summary.nans : infinitiesIn(summary)) > 0;
}

/** Authors write infinities as fill values and as masks, which hold one other number at most. */
function isDeliberate(summary: Summary): boolean {
  const { range, shape, positiveInfinities } = summary;
  const isFill = nonFiniteIn(summary) === elementCount(shape);
  return isFill || (positiveInfinities === 0 && range?.min === range?.max);
}
