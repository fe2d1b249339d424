import { Captures } from '../../../model/captures';
import type { Job } from '../../../model/job';
import { NONE, type Graph, type GraphId, type Model, type Operation } from '../../../model/model';

const STEPS_BETWEEN_PAUSES = 4000;

/** Puts each graph's operations after those that they read from. A cycle is cut where it closes. */
export class RunningOrder {
  readonly captures: Captures;
  private readonly known = new Map<GraphId, Operation[]>();
  private readonly isMet: Uint8Array;

  constructor(private readonly model: Model) {
    this.captures = new Captures(model);
    this.isMet = new Uint8Array(model.operations.length);
  }

  /** It is a small part of the work, so it only repeats the progress that it is given. */
  *of(graph: Graph, progress: number): Job<readonly Operation[]> {
    let order = this.known.get(graph.id);
    if (!order) this.known.set(graph.id, (order = yield* this.sort(graph, progress)));
    return order;
  }

  private *sort(graph: Graph, progress: number): Job<Operation[]> {
    const { operations, values } = this.model;
    const order: Operation[] = [];
    // An operation is on the stack as its id until it is met, and then as the complement.
    const stack = graph.operations.toReversed();
    for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
      if (top < 0) {
        if (order.push(operations[~top]) % STEPS_BETWEEN_PAUSES === 0) yield progress;
      } else if (!this.isMet[top]) {
        this.isMet[top] = 1;
        stack.push(~top);
        for (const read of this.captures.allReadBy(operations[top]).toReversed()) {
          const isLocal = read !== NONE && values[read].graph === graph.id;
          if (isLocal && values[read].producer !== NONE) stack.push(values[read].producer);
        }
      }
    }
    return order;
  }
}
