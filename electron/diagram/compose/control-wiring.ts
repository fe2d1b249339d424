import { cached } from '../../model/memoize';
import type { Operation, OperationId } from '../../model/model';
import type { FrameCrossing, DraftEdge, Source } from '../draft';
import type { Instance, Endpoint, ComposeContext } from './context';
import { isImplied, keyOfPair, merge } from './edges';

/** Puts control edges after a box's arguments and results. */
const AFTER_DATA = 1e5;

/** Turns what each operation waits for into control edges, at most one from a box to another. */
export class ControlWiring {
  private readonly edges = new Map<number, DraftEdge>();
  private readonly sourceAt = cached((box: number): Source => ({
    box,
    value: undefined,
    order: AFTER_DATA,
  }));
  /** A stub stands for an operation in a part of the model that this picture does not show. */
  private readonly stubFor = cached((id: OperationId): Endpoint => {
    const { draft, model } = this.context;
    return { box: draft.addOperationStub(model.operations[id], -1), stacks: [] };
  });

  constructor(private readonly context: ComposeContext) {}

  connect(operation: Operation, to: Endpoint, instance: Instance): void {
    for (const id of this.context.controlDependencies.get(operation.id) ?? []) {
      const from = instance.endpointOf(id) ?? this.stubFor(id);
      if (isImplied(from, to)) continue;
      const target = {
        value: undefined,
        to: to.box,
        order: AFTER_DATA,
        leaves: frameCrossingAt(from),
        enters: frameCrossingAt(to),
      };
      const key = keyOfPair(from.box, to.box);
      const known = this.edges.get(key);
      if (known) merge(known, target);
      else this.edges.set(key, { source: this.sourceAt(from.box), ...target });
    }
  }

  /** Adds control edges last: beside a data edge, that of a group tells nothing new. */
  finish(): void {
    if (this.edges.size === 0) return;
    const { boxes, edges } = this.context.draft;
    for (const { source, to } of edges) {
      const joinsGroup = boxes[source.box].kind === 'group' || boxes[to].kind === 'group';
      if (joinsGroup) this.edges.delete(keyOfPair(source.box, to));
    }
    for (const edge of this.edges.values()) this.context.draft.addEdge(edge);
  }
}

function frameCrossingAt({ standIn }: Endpoint): FrameCrossing | undefined {
  return standIn && { frame: standIn.frame, own: undefined };
}
