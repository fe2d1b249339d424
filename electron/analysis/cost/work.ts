// The MACs and activation bytes of a run. Unlike weights, they depend on each call's shapes.
import type { Job } from '../../contract/job';
import { packedSize } from '../../model/element-type';
import { isPause } from '../../model/job';
import { leafCount } from '../../model/leaves';
import { NO_REGIONS, type NumberOf, type Regions } from '../../model/model';
import { NONE, innerGraphs, type GraphId, type Model } from '../../model/model';
import type { Operation, OperationId, ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { sizesIn } from '../../model/value-type';
import { macsOf } from '../../semantics/macs';
import { sharedOperatorOf } from '../../semantics/roles';
import { Bound, type Figures } from '../bounds';
import type { ConstantFolding } from './constant-folding';
import type { Reachability } from './reachability';
import { ONCE, WorkTotals, costliestOf, repeated, within, type Repetition } from './work-sum';

/** Calls inside one another, and operations gone through. Real models stay far below both. */
const MAX_DEPTH = 200;
const MAX_STEPS = 20_000_000;

/**
 * Goes through graphs and all that they run. An operation's figures cover all iterations of the
 * loops around it, and a function's operations keep their first call's.
 */
export class WorkMeter {
  readonly macs: Figures;
  readonly activationBytes: Figures;
  readonly unestimated: Int32Array;
  private readonly measured = new Set<GraphId>();
  private readonly running = new Set<GraphId>();
  private readonly known = new WeakMap<Typing, Map<GraphId, WorkTotals>>();
  private steps = 0;

  constructor(
    private readonly model: Model,
    private readonly folding: ConstantFolding,
    private readonly reachability: Reachability,
  ) {
    const length = leafCount(model);
    const figures = (): Figures => ({
      byLeaf: new Float64Array(length),
      bounds: new Uint8Array(length),
    });
    this.macs = figures();
    this.activationBytes = figures();
    this.unestimated = new Int32Array(length);
  }

  /** The work of one run of a graph. `around` says how often that happens. */
  *measure(graph: GraphId, typing: Typing, around = ONCE): Job<WorkTotals> {
    const known = this.known.get(typing) ?? new Map<GraphId, WorkTotals>();
    this.known.set(typing, known);
    const earlier = known.get(graph);
    if (earlier) return earlier;

    const { model, reachability } = this;
    const regions = model.runRules?.findRegions?.(model, model.graphs[graph], numbersIn(typing));
    const { choices, loops } = regions ?? NO_REGIONS;
    const repetitions = repetitionsIn(loops);
    const isFirst = !this.measured.has(graph);
    this.measured.add(graph);
    this.running.add(graph);

    const parts = new Map<OperationId, WorkTotals>();
    for (const id of model.graphs[graph].operations) {
      if (isPause(this.steps++)) yield this.steps / (this.steps + model.operations.length);
      const operation = model.operations[id];
      if (reachability.entry[id] === NONE || reachability.isTraining[id]) continue;
      const repetition = repetitions.get(id) ?? ONCE;
      const once =
        innerGraphs(operation).length > 0
          ? yield* this.innerWork(operation, typing, within(around, repetition))
          : this.ownWork(operation, typing);
      parts.set(id, once.times(repetition));
    }
    this.running.delete(graph);

    const work = new WorkTotals();
    dropCheaperAlternatives(choices, parts, work);
    for (const [id, part] of parts) {
      work.add(part);
      if (isFirst) this.record(id, part.times(around));
    }
    known.set(graph, work);
    return work;
  }

  private record(id: OperationId, work: WorkTotals): void {
    for (const measure of ['macs', 'activationBytes'] as const) {
      this[measure].byLeaf[id] = work[measure].amount;
      this[measure].bounds[id] = work[measure].bound;
    }
    this.unestimated[id] = work.unestimated;
  }

  private *innerWork(operation: Operation, typing: Typing, around: Repetition): Job<WorkTotals> {
    const { id, callee, operator, inputs } = operation;
    // The graph of a delegate does not say that the sizes that it is given may be smaller.
    const bound = boundOfSizes(inputs, typing);
    const repetition = within(repeated(tripCountOf(this.model, operation, typing)), {
      iterations: 1,
      bound,
    });
    const work = new WorkTotals();
    const parts: WorkTotals[] = [];
    const taken = typing.takenBranch?.(id);
    for (const graph of taken === undefined ? innerGraphs(operation) : [taken]) {
      if (this.running.has(graph) || this.running.size > MAX_DEPTH || this.steps > MAX_STEPS) {
        work.addUnestimated(operator.name);
      } else {
        const inside = graph === callee ? typing.inside(id) : typing;
        parts.push(yield* this.measure(graph, inside, within(around, repetition)));
      }
    }
    const shared = sharedOperatorOf(this.model, operation);
    const isChoice = (shared === 'if' || shared === 'case') && parts.length > 1;
    for (const part of isChoice ? costliestOf(parts) : parts) work.add(part);
    return work.times(repetition);
  }

  private ownWork(operation: Operation, typing: Typing): WorkTotals {
    const { operator, inputs, outputs } = operation;
    const work = new WorkTotals();
    const macs = macsOf(this.model, operation, typing);
    if (macs === undefined) work.addUnestimated(operator.name);
    else if (macs > 0) {
      work.addMacs(operator.name, {
        amount: macs,
        bound: boundOfSizes([...inputs, ...outputs], typing),
      });
    }

    if (this.folding.isConstant(operation.id)) return work;
    for (const id of outputs) {
      if (id === NONE) continue;
      const type = typing.typeOf(id);
      const sizes = sizesIn(type);
      if (sizes && type?.kind === 'tensor' && type.elementType && type.elementType !== 'string') {
        work.activationBytes.amount += packedSize(type.elementType, elementCount(sizes));
        if (type.isUpperBound) work.activationBytes.bound |= Bound.upper;
      } else if (type?.kind !== 'other') {
        work.addUnsized();
      }
    }
    return work;
  }
}

/** How often an operation runs its graphs: 1 unless it is a loop, undefined if unknown. */
export function tripCountOf(
  model: Model,
  operation: Operation,
  typing: Typing,
): number | undefined {
  const tripCount = model.runRules?.tripCount;
  if (!tripCount || operation.subgraphs.length === 0) return 1;
  const inferred = typing.tripCountOf?.(operation.id);
  return inferred ?? tripCount(model, operation, numbersIn(typing));
}

function numbersIn(typing: Typing): NumberOf {
  return (id) => typing.numberOf?.(id);
}

function boundOfSizes(ids: readonly ValueId[], typing: Typing): number {
  const isUpper = ids.some((id) => {
    const type = id === NONE ? undefined : typing.typeOf(id);
    return type?.kind === 'tensor' && type.isUpperBound;
  });
  return isUpper ? Bound.upper : Bound.exact;
}

function repetitionsIn(loops: Regions['loops']): Map<OperationId, Repetition> {
  const repetitions = new Map<OperationId, Repetition>();
  for (const { body, iterations } of loops) {
    for (const id of body)
      repetitions.set(id, within(repetitions.get(id) ?? ONCE, repeated(iterations)));
  }
  return repetitions;
}

/** Takes out of `parts` all but the costliest alternative of each choice, inner choices first. */
function dropCheaperAlternatives(
  choices: Regions['choices'],
  parts: Map<OperationId, WorkTotals>,
  work: WorkTotals,
): void {
  for (const choice of choices.toSorted((a, b) => a.flat().length - b.flat().length)) {
    const sums = choice.map((region) => {
      const sum = new WorkTotals();
      for (const id of region) sum.add(parts.get(id) ?? new WorkTotals());
      return sum;
    });
    if (sums.length < 2) continue;
    const [costliest, doubt] = costliestOf(sums);
    const kept = new Set(choice[sums.indexOf(costliest)]);
    for (const id of choice.flat()) if (!kept.has(id)) parts.delete(id);
    work.add(doubt);
  }
}
