import { NONE, type GraphId, type Model, type ValueId } from '../../../model/model';
import type { Typing } from '../../../model/typing';
import type { ValueType } from '../../../model/value-type';
import { ABSENT, either, type Fact } from './facts';
import type { Frame } from './frame';
import { toType } from './stored';

/** Answers questions about types from the frames that inference has filled. */
export class Typings {
  /** The frames of each function: one for each different call. */
  private readonly frames = new Map<GraphId, Set<Frame>>();
  /** Calls with the same arguments share a frame, and so a typing. */
  private readonly byFrame = new Map<Frame | undefined, Typing>();

  constructor(
    private readonly model: Model,
    private readonly hasAssumptions: boolean,
  ) {}

  has(graph: GraphId): boolean {
    return this.frames.has(graph);
  }

  /** Adds the frame of an outermost graph, and those of all that it calls. */
  add(graph: GraphId, frame: Frame): void {
    const pending = [{ graph, frame }];
    for (const each of pending) {
      const frames = this.frames.get(each.graph) ?? new Set();
      if (frames.has(each.frame)) continue;
      this.frames.set(each.graph, frames.add(each.frame));
      for (const [call, frame] of each.frame.calls) {
        pending.push({ graph: this.model.operations[call].callee, frame });
      }
    }
  }

  /** What is not in this frame has the type that holds in all frames. */
  within(frame: Frame | undefined): Typing {
    const typing = this.byFrame.get(frame) ?? {
      typeOf: (id) => this.typeIn(frame?.facts.has(id) ? [frame] : this.framesAround(id), id),
      inside: (call) => this.within(frame?.calls.get(call)),
      takenBranch: (operation) => frame?.taken.get(operation),
      roundsOf(operation) {
        const rounds = frame?.rounds.get(operation);
        return typeof rounds === 'number' && Number.isSafeInteger(rounds) ? rounds : undefined;
      },
    };
    this.byFrame.set(frame, typing);
    return typing;
  }

  private framesAround(id: ValueId): Frame[] {
    const { graphs, operations, values } = this.model;
    let graph = graphs[values[id].graph];
    while (graph.owner !== NONE) graph = graphs[operations[graph.owner].graph];
    return [...(this.frames.get(graph.id) ?? [])];
  }

  private typeIn(frames: readonly Frame[], id: ValueId): ValueType | undefined {
    const { type, tensor, origin, graph } = this.model.values[id];
    const isAsDeclared =
      origin === 'input' && graph === this.model.mainGraph && !this.hasAssumptions;
    if (tensor || isAsDeclared) return type;
    const facts = frames.map(({ facts }) => facts.get(id)).filter((fact) => fact !== ABSENT);
    const fact: Fact = facts.length > 0 ? facts.reduce(either) : undefined;
    const isStale = this.hasAssumptions && frames.some(({ doubted }) => doubted.has(id));
    return toType(fact, isStale ? undefined : type);
  }
}
