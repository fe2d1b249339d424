// When each input and result of a run is made, and when it is last needed.
import type { Job } from '../../contract/job';
import { allReadBy } from '../../model/captures';
import { executionOrder } from '../../model/execution-order';
import { isPause } from '../../model/job';
import { NONE, NO_REGIONS, innerGraphs, type GraphId, type Model } from '../../model/model';
import type { Operation, OperationId, ValueId } from '../../model/model';
import type { Typing } from '../../model/typing';
import { Bound, isUnknown } from '../bounds';
import { bytesOf } from './bytes';
import type { ConstantFolding } from './constant-folding';
import type { Reachability } from './reachability';
import { tripCountOf } from './work';

/** Calls inside one another, and steps besides one for each operation. Real models stay far below. */
const MAX_DEPTH = 200;
const MAX_EXTRA_STEPS = 2_000_000;

/** Columns with one entry for each piece of memory. It is alive from its first step to its last. */
export class Buffers {
  readonly value: ValueId[] = [];
  readonly bytes: number[] = [];
  readonly bound: number[] = [];
  readonly first: number[] = [];
  readonly last: number[] = [];
}

/** One run, with each call replaced by its function's operations and each loop by one iteration. */
export interface Lifetimes {
  /** The operation of each step. */
  readonly steps: readonly OperationId[];
  readonly buffers: Buffers;
  /** The steps, up to `end`, of each operation that runs graphs. */
  readonly spans: readonly { operation: OperationId; start: number; end: number }[];
  /** The `Bound` that applies to all steps, besides those of the buffers. */
  readonly bound: number;
}

export function* lifetimesOf(
  model: Model,
  typing: Typing,
  folding: ConstantFolding,
  reachability: Reachability,
): Job<Lifetimes> {
  const tracer = new Tracer(model, folding, reachability);
  const { inputs, outputs } = model.graphs[model.mainGraph];
  for (const id of inputs) tracer.allocate(id, typing);
  yield* tracer.walk(model.mainGraph, typing);
  tracer.keep(outputs);
  const { steps, buffers, spans, bound } = tracer;
  return { steps, buffers, spans, bound };
}

class Tracer {
  readonly steps: OperationId[] = [];
  readonly buffers = new Buffers();
  readonly spans: Lifetimes['spans'][number][] = [];
  bound: number = Bound.exact;
  /** The buffer that each value is in now, or `NONE`. A parameter is in its argument's. */
  private readonly bufferOf: Int32Array;
  private readonly running = new Set<GraphId>();
  private visits = 0;

  constructor(
    private readonly model: Model,
    private readonly folding: ConstantFolding,
    private readonly reachability: Reachability,
  ) {
    this.bufferOf = new Int32Array(model.values.length).fill(NONE);
  }

  /** Gives a value memory from the next step on, unless it is a constant or a state. */
  allocate(id: ValueId, typing: Typing): void {
    if (id === NONE || this.folding.isFixed(id)) return;
    const type = typing.typeOf(id);
    if (type?.kind === 'state') return;
    const { buffers, steps } = this;
    const { amount, bound } = bytesOf(type);
    this.bufferOf[id] = buffers.value.push(id) - 1;
    buffers.bytes.push(amount);
    buffers.bound.push(bound);
    buffers.first.push(steps.length);
    buffers.last.push(steps.length);
  }

  /** Keeps values alive through the latest step. */
  keep(ids: readonly ValueId[]): void {
    const { last } = this.buffers;
    for (const id of ids) {
      const buffer = id === NONE ? NONE : this.bufferOf[id];
      if (buffer !== NONE) last[buffer] = Math.max(last[buffer], this.steps.length - 1);
    }
  }

  *walk(graph: GraphId, typing: Typing): Job<void> {
    const { model, reachability, folding } = this;
    this.running.add(graph);
    this.bound |= boundOfRegions(model, graph, typing);
    for (const id of executionOrder(model, graph)) {
      if (isPause(this.visits++)) yield this.visits / (this.visits + model.operations.length);
      if (reachability.entry[id] === NONE || reachability.isTraining[id]) continue;
      if (folding.isConstant(id)) continue;
      const operation = model.operations[id];
      if (model.columns.runsGraphs(id)) {
        const start = this.steps.length;
        yield* this.enter(operation, typing);
        this.spans.push({ operation: id, start, end: this.steps.length });
      } else {
        // The values inside a delegate that cannot be opened are not known.
        if (operation.operator.trait === 'delegate') this.bound |= Bound.lower;
        this.step(operation, typing);
      }
    }
    this.running.delete(graph);
  }

  private step(operation: Operation, typing: Typing): void {
    for (const id of operation.outputs) this.allocate(id, typing);
    this.steps.push(operation.id);
    this.keep(allReadBy(this.model, operation));
  }

  private *enter(operation: Operation, typing: Typing): Job<void> {
    const { model } = this;
    const taken = typing.takenBranch?.(operation.id);
    const iterations = tripCountOf(model, operation, typing);
    const inner = iterations === 0 ? [] : taken === undefined ? innerGraphs(operation) : [taken];
    const graphs = inner.filter((graph) => this.canEnter(graph));
    if (graphs.length < inner.length) this.bound |= Bound.lower;
    const typingIn = (graph: GraphId): Typing =>
      graph === operation.callee ? typing.inside(operation.id) : typing;

    const only = graphs.length === 1 && iterations === 1 ? model.graphs[graphs[0]] : undefined;
    if (only?.outputs.length === operation.outputs.length)
      return yield* this.inline(operation, only.id, typing, typingIn(only.id));

    // Branches and bodies run in turn, while the operation holds on to all that it reads.
    const start = this.steps.length;
    const carried = new Set<number>();
    for (const graph of graphs) {
      const { inputs, outputs } = model.graphs[graph];
      // After its first iteration, a loop carries other values than those that it was given.
      for (const id of inputs) {
        if (iterations === 1) this.bufferOf[id] = NONE;
        else this.allocate(id, typingIn(graph));
      }
      yield* this.walk(graph, typingIn(graph));
      this.keep(outputs);
      for (const id of outputs) carried.add(bytesOf(typingIn(graph).typeOf(id)).amount);
    }
    this.step(operation, typing);
    if (iterations === 1) return;

    // A result that is no iteration's is gathered from all of them, and fills up while they run.
    const { bytes, first } = this.buffers;
    for (const buffer of operation.outputs.map((id) => this.bufferOf[id] ?? NONE)) {
      if (buffer !== NONE && !carried.has(bytes[buffer])) first[buffer] = start;
    }
  }

  private canEnter(graph: GraphId): boolean {
    const hasRoom = this.visits < this.model.operations.length + MAX_EXTRA_STEPS;
    return hasRoom && !this.running.has(graph) && this.running.size < MAX_DEPTH;
  }

  /** A graph that runs once takes its arguments, and hands over its results, without a copy. */
  private *inline(call: Operation, graph: GraphId, outer: Typing, inner: Typing): Job<void> {
    const { bufferOf, buffers } = this;
    const { inputs, outputs } = this.model.graphs[graph];
    const isData = (id: ValueId): boolean => id !== NONE && bufferOf[id] !== NONE;
    const given = call.inputs.length === inputs.length ? call.inputs : call.inputs.filter(isData);
    const isMatched = given.length === inputs.length;
    this.keep(allReadBy(this.model, call));
    inputs.forEach((id, i) => {
      bufferOf[id] = isMatched && isData(given[i]) ? bufferOf[given[i]] : NONE;
    });
    yield* this.walk(graph, inner);
    this.keep(isMatched ? outputs : [...outputs, ...call.inputs]);

    call.outputs.forEach((id, i) => {
      const buffer = bufferOf[outputs[i]];
      if (id !== NONE) bufferOf[id] = buffer;
      if (id === NONE || buffer === NONE) return;
      if (!isUnknown({ amount: buffers.bytes[buffer], bound: buffers.bound[buffer] })) return;
      const { amount, bound } = bytesOf(outer.typeOf(id));
      [buffers.bytes[buffer], buffers.bound[buffer]] = [amount, bound];
    });
  }
}

/**
 * Control flow among a graph's operations is gone through as it is written: all alternatives, which
 * is too much, and one iteration, which frees too early what the next would read.
 */
function boundOfRegions(model: Model, graph: GraphId, typing: Typing): number {
  const { choices, loops } =
    model.runRules?.findRegions?.(model, model.graphs[graph], (id) => typing.numberOf?.(id)) ??
    NO_REGIONS;
  return (choices.length > 0 ? Bound.upper : 0) | (loops.length > 0 ? Bound.lower : 0);
}
