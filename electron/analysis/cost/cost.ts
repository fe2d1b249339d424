import type { Assumptions } from '../../contract/assumptions';
import type { Job } from '../../contract/job';
import type { COST_MEASURES } from '../../contract/measures-api';
import { counted, listFirst } from '../../contract/wording';
import { checkLimit } from '../../io/limits';
import { functionsOf, rootGraphs } from '../../model/entry-points';
import { subJob, isPause } from '../../model/job';
import { leafCount } from '../../model/leaves';
import { NONE, type Model } from '../../model/model';
import type { Conflict } from '../../model/typing';
import { formatShape } from '../../model/value-type';
import { inferTypes } from '../../semantics/shapes/infer';
import { Bound, lowerBounds, type Figure, type Figures } from '../bounds';
import { openSizesOf } from '../types';
import { bytesInFile } from '../weights/stored';
import { cacheSizeOf, type CacheSize } from './cache-size';
import { addInnerGraphs, chargingOrder, firstReaders, graphOwners, sumIn } from './charges';
import { functionWeightsOf, parametersOfMainGraph, type WeightSet } from './function-weights';
import { lifetimesOf } from './lifetimes';
import { Memory } from './memory';
import { completeAssumptions } from './open-sizes';
import { parametersOf, opaqueDelegates, type Parameters } from './parameters';
import { reachabilityOf } from './reachability';
import { WorkMeter } from './work';
import type { WorkTotals } from './work-sum';

export type Measure = (typeof COST_MEASURES)[number];

const MAX_NAMES = 5;

type WeightBytes = Figures & { readonly total: Figure };

/**
 * The arrays go by operation id. An operation's entry includes what its subgraphs and its callee
 * hold, so the sum over the operations directly in a graph or group is its total.
 */
export interface Cost extends Pick<WorkTotals, 'unsized' | 'hasBranches' | 'hasUncountedLoops'> {
  readonly figures: Readonly<Record<Measure, Figures>>;
  /** Operations whose MACs are not known, and so are not in the amounts. */
  readonly unestimated: Int32Array;
  /** The parameters that an operation reads, but that count at an earlier reader. */
  readonly sharedParameters: Float64Array;
  /** Parameters and weight bytes of the whole file, unless a function was named; the rest for one run. */
  readonly totals: Readonly<Record<Measure | 'unestimated', number>>;
  /** The `Bound` of each total. */
  readonly bounds: Readonly<Record<Measure, number>>;
  readonly memory: Memory;
  /** The most bytes alive while each operation runs. */
  readonly liveBytes: Figures;
  readonly cache: CacheSize;
  /** The function that runs, and the weights that it and the others read, if there are others. */
  readonly functions?: { readonly current: string; readonly weights: readonly WeightSet[] };
  /** The costliest first. */
  readonly macsByOperator: Map<string, Figure>;
  /** The symbols, and the `input[axis]` without one, that nobody set and that were taken as 1. */
  readonly assumed: string[];
  /** Those that the model's constraints give another size. */
  readonly fitted: Readonly<Record<string, number>>;
  /** The inputs that nobody set and that have their default shape, as `x = 1×3×64×64`. */
  readonly defaulted: string[];
  /** The inputs that have no rank, and that nobody set. */
  readonly unranked: string[];
  /** False for weights without a graph: what a run of them would take is not known. */
  readonly isRunnable: boolean;
  /** Where the model does not fit the sizes that were given or assumed. */
  readonly conflicts: readonly Conflict[];
}

export function* costOf(
  model: Model,
  given: Assumptions,
  infer = (sizes: Assumptions) => inferTypes(model, sizes),
): Job<Cost> {
  checkLimit('costedOperations', model.operations.length);
  const { assumptions, chosen } = yield* subJob(completeAssumptions(model, given, infer), 0, 0.2);
  const typing = yield* subJob(infer(assumptions), 0.2, 0.55);
  const { parameters, weightBytes, functions } = weightsOf(model, given);
  const sharedParameters = yield* subJob(sharedParametersOf(model, parameters), 0.55, 0.7);

  const { folding } = parameters;
  const reachability = reachabilityOf(model);
  const meter = new WorkMeter(model, folding, reachability);
  const [main, ...others] = rootGraphs(model);
  const work = yield* subJob(meter.measure(main, typing), 0.7, 0.9);
  for (const graph of others) yield* subJob(meter.measure(graph, typing), 0.9, 0.9);
  const lifetimes = yield* subJob(lifetimesOf(model, typing, folding, reachability), 0.9, 1);

  const isRunnable = !model.isWeightsOnly;
  if (!isRunnable) work.macs.bound = work.activationBytes.bound = Bound.lower;
  const memory = new Memory(isRunnable ? lifetimes : { ...lifetimes, bound: Bound.lower });
  yield 1;
  const unset = openSizesOf(model).inputs.filter(({ name }) => !Object.hasOwn(given.inputs, name));
  const ofTotals = (part: keyof Figure): Record<Measure, number> => ({
    parameters: parameters.total[part],
    weightBytes: weightBytes.total[part],
    macs: work.macs[part],
    activationBytes: work.activationBytes[part],
  });
  return {
    figures: { parameters, weightBytes, macs: meter.macs, activationBytes: meter.activationBytes },
    unestimated: meter.unestimated,
    sharedParameters,
    totals: { ...ofTotals('amount'), unestimated: work.unestimated },
    bounds: ofTotals('bound'),
    memory,
    liveBytes: memory.byOperation(model),
    cache: cacheSizeOf(model, typing),
    functions,
    macsByOperator: new Map(
      [...work.macsByOperator]
        .filter(([, { amount }]) => amount > 0)
        .sort(([, a], [, b]) => b.amount - a.amount),
    ),
    assumed: [...chosen.keys()].filter((name) => chosen.get(name) === 1),
    fitted: Object.fromEntries([...chosen].filter(([, size]) => size !== 1)),
    defaulted: unset.flatMap(({ name, defaultShape }) =>
      defaultShape ? `${name} = ${formatShape(defaultShape)}` : [],
    ),
    unranked: unset.flatMap(({ name, shape, defaultShape }) =>
      (shape ?? defaultShape) ? [] : name,
    ),
    unsized: work.unsized,
    hasBranches: work.hasBranches,
    hasUncountedLoops: work.hasUncountedLoops,
    isRunnable,
    conflicts: typing.conflicts,
  };
}

/** The weights of the function that is named, or else of the whole file. */
function weightsOf(
  model: Model,
  given: Assumptions,
): Pick<Cost, 'functions'> & { parameters: Parameters; weightBytes: WeightBytes } {
  const parameters = parametersOf(model);
  const weightBytes = weightBytesOf(model, parameters);
  const [current, ...others] = functionsOf(model).keys();
  if (others.length === 0) return { parameters, weightBytes };

  const weights = functionWeightsOf(model);
  const functions = { current, weights: weights.sets() };
  if (given.function === undefined) return { parameters, weightBytes, functions };
  return {
    parameters: parametersOfMainGraph(model),
    weightBytes: weights.ofMainGraph('weightBytes', weightBytes),
    functions,
  };
}

export function totalOf({ totals, bounds }: Cost, measure: Measure): Figure {
  return { amount: totals[measure], bound: bounds[measure] };
}

/** The assumptions and omissions behind the figures, as sentences. */
export function caveatsOf(cost: Cost): string[] {
  const { totals, bounds, unsized, isRunnable } = cost;
  return [
    !isRunnable && 'The file holds no graph, so MACs and activations are not known.',
    cost.defaulted.length > 0 &&
      `Flexible inputs have their default shapes: ${cost.defaulted.join(', ')}.`,
    cost.unranked.length > 0 &&
      (totals.unestimated > 0 || unsized > 0) &&
      `The file gives no shape for ${listFirst(cost.unranked, MAX_NAMES)}. Set one to count what follows.`,
    bounds.parameters !== Bound.exact &&
      'Some parameters cannot be counted: their shard, their sizes or their packing is unknown, or a delegate hides them.',
    totals.unestimated > 0 &&
      `The MACs leave out ${counted(totals.unestimated, 'operation')} that could not be estimated.`,
    unsized > 0 && `The activation bytes leave out ${counted(unsized, 'result')} of unknown size.`,
    isRunnable &&
      unsized === 0 &&
      (cost.memory.peak.bound & Bound.lower) !== 0 &&
      'The peak leaves out values that are hidden, or of unknown size.',
    cost.hasUncountedLoops && 'Of a loop whose count is unknown, one round counts.',
    cost.hasBranches && 'Of branches, the costliest counts.',
    ((bounds.macs | bounds.activationBytes) & Bound.upper) !== 0 &&
      'Dynamic shapes count at their upper bounds.',
  ].filter((caveat) => caveat !== false);
}

/** The total is with the weights that nothing applies to data. */
export function weightBytesOf(
  model: Model,
  { folding, reachability, groupBound = Bound.exact }: Parameters,
): WeightBytes {
  const readerOf = firstReaders(model, folding, chargingOrder(model, folding, reachability));
  const byLeaf = new Float64Array(leafCount(model));
  // A delegate that cannot be opened holds weights that are no tensors, so their count is unknown.
  const gaps = new Float64Array(leafCount(model));
  for (const id of opaqueDelegates(model)) gaps[id] = 1;
  let amount = 0;
  for (const [{ id }, bytes] of bytesInFile(model)) {
    amount += bytes ?? 0;
    const leaf = model.isWeightsOnly ? id : readerOf[id];
    if (leaf !== NONE) byLeaf[leaf] += bytes ?? 0;
  }
  const owners = graphOwners(model);
  addInnerGraphs(model, owners, byLeaf);
  addInnerGraphs(model, owners, gaps);
  const bounds = lowerBounds(gaps);
  const bound = bounds.includes(Bound.lower) ? Bound.lower : groupBound;
  return { byLeaf, bounds, groupBound, total: { amount, bound } };
}

/** A function's weights count at its first call, and are shared at the others. */
export function* sharedParametersOf(model: Model, parameters: Parameters): Job<Float64Array> {
  const { operations } = model;
  const { folding, readerOf, byValue, byLeaf } = parameters;
  const shared = new Float64Array(leafCount(model));
  for (const operation of operations) {
    const { id } = operation;
    if (isPause(id)) yield id / operations.length;
    if (folding.isConstant(operation.id)) continue;
    for (const source of folding.sourcesOf(operation)) {
      if (readerOf[source] !== id) shared[id] += byValue[source];
    }
  }
  const owners = graphOwners(model);
  addInnerGraphs(model, owners, shared);
  const held = new Map([...owners.keys()].map((id) => [id, sumIn(model, id, byLeaf)]));
  for (const { id, callee } of operations) {
    if (callee !== NONE && owners.get(callee) !== id) shared[id] += held.get(callee) ?? 0;
  }
  return shared;
}
