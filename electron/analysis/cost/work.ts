// What a run computes and produces. Unlike weights, that depends on each call's shapes.
import type { Job } from '../../contract/job';
import { packedSize } from '../../model/element-type';
import { isHolder } from '../../model/holders';
import { NONE, innerGraphs, type GraphId, type Model, type Operation } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { isPause } from '../pace';
import type { Readers } from './readers';
import { sizesIn } from './sizes';

/** Calls inside one another, and operations gone through. Real models stay far below both. */
const DEEPEST = 200;
const MOST_STEPS = 20_000_000;

/** Operators that run just one of their subgraphs. Formats spell them alike. */
const BRANCHES = /^(_|stateless)?(if|cond|case|branch)$/i;

/** The work of one run of a graph. */
export class Work {
  macs = 0;
  activationBytes = 0;
  unestimated = 0;
  unsized = 0;
  hasControlFlow = false;
  readonly macsByOperator = new Map<string, number>();

  addMacs(operator: string, macs: number): void {
    this.macs += macs;
    this.macsByOperator.set(operator, (this.macsByOperator.get(operator) ?? 0) + macs);
  }

  add(inner: Work): void {
    for (const [operator, macs] of inner.macsByOperator) this.addMacs(operator, macs);
    this.activationBytes += inner.activationBytes;
    this.unestimated += inner.unestimated;
    this.unsized += inner.unsized;
    this.hasControlFlow ||= inner.hasControlFlow;
  }
}

/** Goes through graphs and all that they run. A function's operations keep their first call's work. */
export class WorkMeter {
  readonly macs: Float64Array;
  readonly activationBytes: Float64Array;
  readonly unestimated: Int32Array;
  private readonly measured = new Set<GraphId>();
  private readonly running = new Set<GraphId>();
  private readonly known = new WeakMap<Typing, Map<GraphId, Work>>();
  private steps = 0;

  constructor(
    private readonly model: Model,
    private readonly readers: Readers,
  ) {
    this.macs = new Float64Array(model.operations.length);
    this.activationBytes = new Float64Array(model.operations.length);
    this.unestimated = new Int32Array(model.operations.length);
  }

  *measure(graph: GraphId, typing: Typing): Job<Work> {
    const known = this.known.get(typing) ?? new Map<GraphId, Work>();
    this.known.set(typing, known);
    const earlier = known.get(graph);
    if (earlier) return earlier;

    const { graphs, operations } = this.model;
    const work = new Work();
    const isFirst = !this.measured.has(graph);
    this.measured.add(graph);
    this.running.add(graph);
    for (const id of graphs[graph].operations) {
      if (isPause(this.steps++)) yield this.steps / (this.steps + operations.length);
      const { macs, activationBytes, unestimated } = work;
      const operation = operations[id];
      if (innerGraphs(operation).length > 0) yield* this.addInnerGraphs(work, operation, typing);
      else if (!isHolder(operation)) this.addOwn(work, operation, typing);
      if (!isFirst) continue;
      this.macs[id] = work.macs - macs;
      this.activationBytes[id] = work.activationBytes - activationBytes;
      this.unestimated[id] = work.unestimated - unestimated;
    }
    this.running.delete(graph);
    known.set(graph, work);
    return work;
  }

  private *addInnerGraphs(work: Work, operation: Operation, typing: Typing): Job<void> {
    const { id, callee, operator, subgraphs } = operation;
    const parts: Work[] = [];
    const taken = typing.takenBranch?.(id);
    for (const graph of taken === undefined ? innerGraphs(operation) : [taken]) {
      if (this.running.has(graph) || this.running.size > DEEPEST || this.steps > MOST_STEPS) {
        work.unestimated++;
      } else {
        parts.push(yield* this.measure(graph, graph === callee ? typing.inside(id) : typing));
      }
    }
    const counted = BRANCHES.test(operator.name) ? costliestOf(parts) : parts;
    for (const part of counted) work.add(part);
    const isControl = subgraphs.length > 0 && !operator.trait && taken === undefined;
    work.hasControlFlow ||= isControl && parts.some((part) => part.macs + part.activationBytes > 0);
  }

  private addOwn(work: Work, operation: Operation, typing: Typing): void {
    const { model } = this;
    const macs = model.countMacs?.(model, operation, (id) => sizesIn(typing.typeOf(id)));
    if (macs === undefined) work.unestimated++;
    else if (macs > 0) work.addMacs(operation.operator.name, macs);

    if (this.readers.isConstant(operation)) return;
    for (const id of operation.outputs) {
      if (id === NONE) continue;
      const type = typing.typeOf(id);
      const sizes = sizesIn(type);
      if (sizes && type?.kind === 'tensor' && type.elementType && type.elementType !== 'string') {
        work.activationBytes += packedSize(type.elementType, elementCount(sizes));
      } else if (type?.kind !== 'other') {
        work.unsized++;
      }
    }
  }
}

/** What the other branches leave unknown might have made them the costliest, so that still counts. */
function costliestOf(branches: readonly Work[]): Work[] {
  const [costliest, ...others] = branches.toSorted(
    (a, b) => b.macs - a.macs || b.activationBytes - a.activationBytes,
  );
  const doubt = new Work();
  for (const { unestimated } of others) doubt.unestimated += unestimated;
  return branches.length > 0 ? [costliest, doubt] : [];
}
