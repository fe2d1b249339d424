import { cached } from '../../model/memoize';
import type { Operation, OperationId } from '../../model/model';
import type { Handover, SceneEdge, Source } from '../scene';
import { isImplied, keyOfPair, merge } from './courses';
import type { Instance, Spot, Stage } from './stage';

/** Puts control edges after a box's arguments and results. */
const AFTER_DATA = 1e5;

/** Turns what each operation waits for into control edges, at most one from a box to another. */
export class ControlWiring {
  private readonly edges = new Map<number, SceneEdge>();
  private readonly sourceAt = cached((box: number): Source => ({
    box,
    value: undefined,
    order: AFTER_DATA,
  }));
  /** A stub stands for an operation in a part of the model that this picture does not show. */
  private readonly stubFor = cached((id: OperationId): Spot => {
    const { scene, model } = this.stage;
    return { box: scene.addOperationStub(model.operations[id], -1), stacks: [] };
  });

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
}

function handoverAt({ standIn }: Spot): Handover | undefined {
  return standIn && { frame: standIn.frame, own: undefined };
}
