import type { Operation, OperationId } from '../../model/model';
import type { Handover, SceneEdge, Source } from '../scene';
import { isImplied, keyOfPair, merge } from './courses';
import type { Instance, Spot, Stage } from './stage';

/** Puts control edges after a box's arguments and results. */
const AFTER_DATA = 1e5;

/** Turns what each operation waits for into control edges, at most one from a box to another. */
export class ControlWiring {
  private readonly edges = new Map<number, SceneEdge>();
  private readonly sources = new Map<number, Source>();
  private readonly stubs = new Map<OperationId, Spot>();

  constructor(private readonly stage: Stage) {}

  connect(waiter: Operation, to: Spot, instance: Instance): void {
    for (const id of this.stage.controlDependencies.get(waiter.id) ?? []) {
      const from = instance.spotOf(id) ?? this.stubFor(id);
      if (isImplied(from, to)) continue;
      const course = {
        value: undefined,
        to: to.box,
        order: AFTER_DATA,
        leaves: handoverAt(from),
        enters: handoverAt(to),
      };
      const key = keyOfPair(from.box, to.box);
      const known = this.edges.get(key);
      if (known) merge(known, course);
      else this.edges.set(key, { source: this.sourceAt(from.box), ...course });
    }
  }

  /** After all data edges: beside one of those, a control edge of a group tells nothing new. */
  finish(): void {
    if (this.edges.size === 0) return;
    const { boxes, edges } = this.stage.scene;
    for (const { source, to } of edges) {
      const joinsGroup = boxes[source.box].kind === 'group' || boxes[to].kind === 'group';
      if (joinsGroup) this.edges.delete(keyOfPair(source.box, to));
    }
    for (const edge of this.edges.values()) edges.push(edge);
  }

  private sourceAt(box: number): Source {
    const source = this.sources.get(box) ?? { box, value: undefined, order: AFTER_DATA };
    this.sources.set(box, source);
    return source;
  }

  /** For an operation in a part of the model that this picture does not show. */
  private stubFor(id: OperationId): Spot {
    const { scene, model } = this.stage;
    const spot = this.stubs.get(id) ?? {
      box: scene.addOperationStub(model.operations[id], -1),
      stacks: [],
    };
    this.stubs.set(id, spot);
    return spot;
  }
}

function handoverAt({ standIn }: Spot): Handover | undefined {
  return standIn && { frame: standIn.frame, own: undefined };
}
