import { ownerIn, readsOf } from '../model/captures';
import { executionOrder } from '../model/execution-order';
import { mix } from '../model/hash';
import { IdLists } from '../model/id-lists';
import { IdMap } from '../model/id-map';
import type { LeafId } from '../model/leaves';
import { NONE } from '../model/model';
import type { Graph, Model, Operation, OperationId, ValueId } from '../model/model';
import { compareNaturally } from '../model/natural-order';
import type { StructuralHashes } from './structural-hashes';
import type { Visibility } from './visibility';

/** Among a step's sources: an argument that arrives by no edge, or by one that closes a cycle. */
export const NO_SOURCE = -1;

/** Every item is a range of its graph's order: the steps from `start` up to `end`. */
export interface StepRange {
  readonly start: number;
  readonly end: number;
}

export type Side = 'input' | 'output';

export interface GraphContext {
  readonly model: Model;
  readonly graph: Graph;
  readonly visibility: Visibility;
}

/** The leaves of a graph that have boxes, as steps numbered so that every edge leads forwards. */
export class TopologicalOrder {
  private lazyUsers: IdLists | undefined;
  private lazySteps: IdMap | undefined;

  constructor(
    readonly context: GraphContext,
    readonly leaves: Int32Array,
    /**
     * The sources of each step's arguments: the step that gives one, `NO_SOURCE`, or a lower number
     * that tells apart the values which come from outside the graph. The step's control
     * dependencies follow.
     */
    readonly sources: IdLists,
    /** Equal for steps that can stand for one another, whatever their attributes. */
    readonly hashes: Int32Array,
    /** The operations that read by an edge which closes a cycle. */
    readonly loopHeads: readonly OperationId[] = [],
    /** 1 for each step that only prepares masks or angles, whose edges break no run of layers. */
    readonly isSide: Uint8Array = new Uint8Array(leaves.length),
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

  /** A leaf's step; undefined if it is hidden, or is of another graph. */
  stepOf(leaf: LeafId): number | undefined {
    const step = (this.lazySteps ??= stepsOfLeaves(this.leaves)).get(leaf);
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

  /** The order whose step `i` is this one's `permutation[i]`. */
  reordered(permutation: readonly number[], isSide = this.isSide): TopologicalOrder {
    const { starts, items } = this.sources;
    const placeOf = new Int32Array(permutation.length);
    for (let place = 0; place < permutation.length; place++) placeOf[permutation[place]] = place;
    const leaves = new Int32Array(permutation.length);
    const hashes = new Int32Array(permutation.length);
    const sides = new Uint8Array(permutation.length);
    const sources = IdLists.withRoom(permutation.length, starts[permutation.length]);
    for (let place = 0; place < permutation.length; place++) {
      const step = permutation[place];
      leaves[place] = this.leaves[step];
      hashes[place] = this.hashes[step];
      sides[place] = isSide[step];
      for (let at = starts[step]; at < starts[step + 1]; at++) {
        sources.push(items[at] < 0 ? items[at] : placeOf[items[at]]);
      }
      sources.endRow();
    }
    return new TopologicalOrder(this.context, leaves, sources, hashes, this.loopHeads, sides);
  }

  /** Hashes a range's operators and inner edges. Values from outside do not count. */
  hashOf(start: number, end: number): number {
    const { starts, items } = this.sources;
    let hash = 0;
    for (let step = start; step < end; step++) {
      hash = mix(hash, this.hashes[step]);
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
      if (this.hashes[a] !== this.hashes[b]) return false;
      const ports = Math.max(starts[a + 1] - starts[a], starts[b + 1] - starts[b]);
      for (let port = 0; port < ports; port++) {
        if (within(first, a, port) !== within(second, b, port)) return false;
      }
    }
    return true;
  }
}

function stepsOfLeaves(leaves: Int32Array): IdMap {
  const steps = new IdMap();
  for (let step = 0; step < leaves.length; step++) steps.set(leaves[step], step);
  return steps;
}

export function topologicalOrderOf(
  context: GraphContext,
  hasher: StructuralHashes,
  dependencies: ReadonlyMap<OperationId, readonly OperationId[]>,
): TopologicalOrder {
  const { model, graph, visibility } = context;
  const { columns } = model;
  const reads = readsOf(model);
  const leaves = new Int32Array(
    executionOrder(model, graph.id).filter((id) => visibility.isDrawn(id)),
  );
  const steps = stepsOfLeaves(leaves);
  const hashes = new Int32Array(leaves.length);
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
    hashes[step] = hasher.of(id);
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
  return new TopologicalOrder(context, leaves, sources, hashes, loopHeads);
}

/** Control inputs have no order of their own. This one puts numbered modules side by side. */
function inOrderOfNames({ operations }: Model, ids: readonly OperationId[]): OperationId[] {
  const keyed = ids.map((id) => ({ id, key: operations[id].name.replaceAll('/', ' ') }));
  return keyed.sort((a, b) => compareNaturally(a.key, b.key)).map(({ id }) => id);
}
