import type { Assumptions } from '../../contract/assumptions';
import type { Job } from '../../contract/job';
import { isModuleTree } from '../../model/holders';
import { partOf } from '../../model/job';
import type { Model } from '../../model/model';
import type { Conflict } from '../../model/typing';
import { typesOf } from '../types';
import { withCarriedSizes } from './carried-sizes';
import { entryPoints } from './entry-points';
import { holdingsOf } from './holdings';
import { completeAssumptions } from './open-sizes';
import { Readers } from './readers';
import { WorkMeter } from './work';

export type Measure = 'parameters' | 'weightBytes' | 'macs' | 'activationBytes';

/**
 * The arrays go by operation id. An operation's entry includes what its subgraphs and its callee
 * hold, so the sum over the operations directly in a graph or group is its total.
 */
export interface Cost {
  readonly amounts: Readonly<Record<Measure, Float64Array>>;
  /** Operations whose MACs are not known, and so are not in the amounts. */
  readonly unestimated: Int32Array;
  /** The parameters that an operation reads, but that count at an earlier reader. */
  readonly sharedParameters: Float64Array;
  /** Parameters and weight bytes of the whole file; the rest for one run of the main graph. */
  readonly totals: Readonly<Record<Measure | 'unestimated', number>>;
  /** The costliest first. */
  readonly macsByOperator: Map<string, number>;
  /** The symbols, and the `input[axis]` without one, that nobody set and that were taken as 1. */
  readonly assumed: string[];
  /** Results whose size is not known, and so is not in the activation bytes. */
  readonly unsized: number;
  /** Some of the work is in branches, of which the costliest counts, or in loops, which count once. */
  readonly hasControlFlow: boolean;
  /** False for weights without a graph: what a run of them would take is not known. */
  readonly isRunnable: boolean;
  /** Where the model does not fit the sizes that were given or assumed. */
  readonly conflicts: readonly Conflict[];
}

export function* costOf(model: Model, given: Assumptions): Job<Cost> {
  const { assumptions, assumed } = completeAssumptions(model, given);
  const inference = yield* partOf(typesOf(model, assumptions), 0, 0.5);
  const typing = model.inferTypes
    ? inference
    : yield* partOf(withCarriedSizes(model, inference), 0.5, 0.55);
  const readers = yield* partOf(Readers.of(model), 0.55, 0.6);
  const holdings = yield* partOf(holdingsOf(model, readers), 0.6, 0.75);

  const meter = new WorkMeter(model, readers);
  const [main, ...others] = entryPoints(model);
  const work = yield* partOf(meter.measure(main, typing), 0.75, 1);
  for (const graph of others) yield* partOf(meter.measure(graph, typing), 0.75, 1);

  const { parameters, weightBytes, sharedParameters } = holdings;
  const { macs, activationBytes, unestimated } = work;
  return {
    amounts: { parameters, weightBytes, macs: meter.macs, activationBytes: meter.activationBytes },
    unestimated: meter.unestimated,
    sharedParameters,
    totals: { ...holdings.totals, macs, activationBytes, unestimated },
    macsByOperator: new Map([...work.macsByOperator].sort(([, a], [, b]) => b - a)),
    assumed,
    unsized: work.unsized,
    hasControlFlow: work.hasControlFlow,
    isRunnable: !isModuleTree(model),
    conflicts: inference.conflicts,
  };
}
