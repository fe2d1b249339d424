import { ownerIn, readsOf } from '../model/captures';
import { executionOrder } from '../model/execution-order';
import { mix } from '../model/hash';
import { IdLists } from '../model/id-lists';
import type { LeafId } from '../model/leaves';
import {
  NONE,
  type Graph,
  type Model,
  type Operation,
  type OperationId,
  type ValueId,
} from '../model/model';
import type { StepRange } from './group';
import type { StructuralHashes } from './structural-hashes';
import type { Visibility } from './visibility';

/** Among a step's sources: an argument that arrives by no edge, or by one that closes a cycle. */
export const NO_SOURCE = -1;

export type Side = 'input' | 'output';

export interface FlowContext {
  readonly model: Model;
  readonly graph: Graph;
  readonly visibility: Visibility;
}

/** The leaves of a graph that have boxes, as steps numbered so that every edge leads forwards. */
export class Flow {
  private lazyUsers: IdLists | undefined;
  private lazySteps: StepIndex | undefined;

  constructor(
    readonly context: FlowContext,
    readonly leaves: Int32Array,
    /**
     * For each argument of each step: the step that gives it, `NO_SOURCE`, or a lower number that
     * tells apart the values which come from outside the graph. After the arguments, the steps
     * that it waits for.
     */
    readonly sources: IdLists,
    /** Equal for steps that can stand for one another, whatever their attributes. */
    readonly labels: Int32Array,
    /** The operations that read by an edge which closes a cycle. */
    readonly loopHeads: readonly OperationId[] = [],
  ) {}

  /** For each step, the steps that read it, each once and in order. */
  get users(): IdLists {
    return (this.lazyUsers ??= this.sources.inverted(this.size));
  }

  get size(): number {
    return this.leaves.length;
  }

  operationAt(step: number): Operation {
    return this.context.model.operations[this.leaves[step]];
  }

  operationsIn({ start, end }: StepRange): Operation[] {
    const { model } = this.context;
    return model.isWeightsOnly
      ? []
      : Array.from(this.leaves.subarray(start, end), (id) => model.operations[id]);
  }

  /** Undefined for an operation that is hidden, or is of another graph. */
  stepOf(leaf: LeafId): number | undefined {
    const step = (this.lazySteps ??= new StepIndex(this.leaves)).get(leaf);
    return step === NONE ? undefined : step;
  }

  /** The steps that read an input, or the one that gives an output. */
  stepsAt(value: ValueId, side: Side): number[] {
    const { model, graph, visibility } = this.context;
    const operations =
      side === 'input'
        ? visibility.usersPastQuantization(value)
        : [model.columns.producer[visibility.beforeQuantization(value)]];
    return operations.flatMap((id) => this.stepOf(ownerIn(model, graph.id, id)) ?? []);
  }

  /** A step's sources without those that it only waits for. */
  argumentsOf(step: number): readonly number[] {
    return this.sources.of(step).slice(0, readsOf(this.context.model).lengthOf(this.leaves[step]));
  }

  /** The flow whose step `i` is this one's `order[i]`. */
  reordered(order: readonly number[]): Flow {
    const { starts, items } = this.sources;
    const placeOf = new Int32Array(order.length);
    for (let place = 0; place < order.length; place++) placeOf[order[place]] = place;
    const leaves = new Int32Array(order.length);
    const labels = new Int32Array(order.length);
    const sources = IdLists.withRoom(order.length, starts[order.length]);
    for (let place = 0; place < order.length; place++) {
      const step = order[place];
      leaves[place] = this.leaves[step];
      labels[place] = this.labels[step];
      for (let at = starts[step]; at < starts[step + 1]; at++) {
        sources.push(items[at] < 0 ? items[at] : placeOf[items[at]]);
      }
      sources.endRow();
    }
    return new Flow(this.context, leaves, sources, labels, this.loopHeads);
  }

  /** Of a range's operators and the edges within it. What it reads from outside does not count. */
  hashOf(start: number, end: number): number {
    const { starts, items } = this.sources;
    let hash = 0;
    for (let step = start; step < end; step++) {
      hash = mix(hash, this.labels[step]);
      for (let at = starts[step]; at < starts[step + 1]; at++) {
        if (items[at] >= start) hash = mix(mix(hash, at - starts[step]), step - items[at]);
      }
    }
    return hash;
  }

  /** Checks in full what equal hashes suggest. */
  areAlike(first: number, second: number, length: number): boolean {
    const { starts, items } = this.sources;
    const within = (start: number, step: number, port: number): number => {
      const at = starts[step] + port;
      return at < starts[step + 1] && items[at] >= start ? items[at] - start : NO_SOURCE;
    };
    for (let a = first, b = second; a < first + length; a++, b++) {
      if (this.labels[a] !== this.labels[b]) return false;
      const ports = Math.max(starts[a + 1] - starts[a], starts[b + 1] - starts[b]);
      for (let port = 0; port < ports; port++) {
        if (within(first, a, port) !== within(second, b, port)) return false;
      }
    }
    return true;
  }
}

/** From a leaf to its step, over just the span of ids that the graph has. */
class StepIndex {
  private readonly base: number;
  private readonly steps: Int32Array;

  constructor(leaves: Int32Array) {
    let [least, most] = [leaves[0] ?? 0, NONE];
    for (let step = 0; step < leaves.length; step++) {
      least = Math.min(least, leaves[step]);
      most = Math.max(most, leaves[step]);
    }
    this.base = least;
    this.steps = new Int32Array(most + 1 - least).fill(NONE);
    for (let step = 0; step < leaves.length; step++) this.steps[leaves[step] - least] = step;
  }

  get(leaf: LeafId): number {
    const at = leaf - this.base;
    return at >= 0 && at < this.steps.length ? this.steps[at] : NONE;
  }
}

export function flowOf(
  context: FlowContext,
  hashes: StructuralHashes,
  dependencies: ReadonlyMap<OperationId, readonly OperationId[]>,
): Flow {
  const { model, graph, visibility } = context;
  const { columns } = model;
  const reads = readsOf(model);
  const leaves = new Int32Array(
    executionOrder(model, graph.id).filter((id) => visibility.isDrawn(id)),
  );
  const steps = new StepIndex(leaves);
  const labels = new Int32Array(leaves.length);
  const sources = new IdLists();
  const loopHeads: OperationId[] = [];

  const sourceOf = (read: ValueId, reader: number): number => {
    if (read === NONE || visibility.isInline(read)) return NO_SOURCE;
    const value = visibility.beforeQuantization(read);
    const producer = columns.producer[value];
    const step = steps.get(producer);
    if (step === NONE) return NO_SOURCE - 1 - value;
    if (step < reader && columns.operatorOf(producer).trait !== 'leads-back') return step;
    loopHeads.push(leaves[reader]);
    return NO_SOURCE;
  };
  for (let step = 0; step < leaves.length; step++) {
    const id = leaves[step];
    labels[step] = hashes.of(id);
    for (let at = reads.starts[id]; at < reads.starts[id + 1]; at++)
      sources.push(sourceOf(reads.items[at], step));
    const awaited = dependencies.size > 0 ? dependencies.get(id) : undefined;
    if (awaited) {
      for (const other of inOrderOfNames(model, awaited).map((each) => steps.get(each))) {
        if (other !== NONE) sources.push(other < step ? other : NO_SOURCE);
      }
    }
    sources.endRow();
  }
  return new Flow(context, leaves, sources, labels, loopHeads);
}

let byName: Intl.Collator | undefined;

/** Control inputs have no order of their own. This one puts numbered modules side by side. */
function inOrderOfNames({ operations }: Model, ids: readonly OperationId[]): OperationId[] {
  const { compare } = (byName ??= new Intl.Collator('en', { numeric: true }));
  const keyed = ids.map((id) => ({ id, key: operations[id].name.replaceAll('/', ' ') }));
  return keyed.sort((a, b) => compare(a.key, b.key)).map(({ id }) => id);
}
