import { allReadBy } from '../../model/captures';
import { groupBy } from '../../model/group-by';
import { cached } from '../../model/memoize';
import { NONE, type Value, type ValueId } from '../../model/model';
import { formatType } from '../../model/value-type';
import type { FrameCrossing, DraftEdge, Source } from '../draft';
import { badgeOf } from './captions';
import type { Instance, Endpoint, ComposeContext } from './context';
import { isImplied, keyOfPair, merge, type EdgeTarget } from './edges';

const MAX_OUTLETS = 3;

/** The one edge for all that passes from a box with many values to another. */
interface MultiEdge {
  readonly edge: DraftEdge;
  readonly values: Set<Value>;
}

/** Turns what each operation reads into edges between the boxes that stand for them. */
export class Wiring {
  private readonly multiEdges = new Map<number, MultiEdge>();
  private readonly targets = new Map<Source, Map<number, DraftEdge>>();
  private readonly stubFor = cached((value: Value): Endpoint => ({
    box: this.context.draft.addValueBox('stub', value, -1),
    stacks: [],
  }));

  constructor(private readonly context: ComposeContext) {}

  /** `isAlone` says that nothing else leads to that box. If not, like edges are drawn once. */
  connect(ids: readonly ValueId[], to: Endpoint, instance: Instance, isAlone: boolean): void {
    const { model, visibility } = this.context;
    for (let order = 0; order < ids.length; order++) {
      if (ids[order] === NONE) continue;
      const read = model.values[ids[order]];
      if (visibility.isInline(read.id)) continue;
      const value = model.values[visibility.beforeQuantization(read.id)];
      const from = this.endpointOf(value, instance);
      if (isImplied(from, to)) continue;

      const badge = value === read ? '' : badgeOf(model, read, visibility);
      const shown = this.twinOf(value, from);
      const leaves = this.exitOf(shown, badge !== '', from, instance);
      const target = {
        value,
        to: to.box,
        order,
        leaves,
        enters: this.entryOf(to, order, instance),
      };
      if (this.takesMultiEdge(value, from, isAlone)) {
        this.addToMultiEdge(shown, badge, from.box, target);
      } else {
        const source = this.sourceOf(shown, badge, from, instance);
        this.addEdge(source, target, isAlone && from.stacks.length === 0);
      }
    }
  }

  /** Edges that carry the same values share their way out of a box, as do all if there are many. */
  finish(): void {
    const keyOf = ({ edge, values }: MultiEdge): string =>
      [edge.source.badge, ...Array.from(values, ({ id }) => id).sort()].join();
    for (const [box, all] of groupBy(this.multiEdges.values(), ({ edge }) => edge.source.box)) {
      const outlets = groupBy(all, keyOf);
      const isOne = outlets.size > MAX_OUTLETS || this.context.draft.boxes[box].kind === 'input';
      for (const multiEdges of isOne ? [[...outlets.values()].flat()] : outlets.values())
        join(multiEdges);
    }
  }

  /** A value from a part of the model that this picture does not show comes from a stub. */
  private endpointOf(value: Value, instance: Instance): Endpoint {
    const own =
      value.producer === NONE ? instance.inputs.get(value.id) : instance.endpointOf(value.producer);
    return own ?? this.stubFor(value);
  }

  /** Values share an edge from a closed group or a bundle, or from a wide Split into a group. */
  private takesMultiEdge({ producer }: Value, { box, shown }: Endpoint, isAlone: boolean): boolean {
    if (shown) return !isAlone && shown.outputs.length > MAX_OUTLETS;
    const { kind, foldKey } = this.context.draft.boxes[box];
    return kind !== 'stub' && (producer !== NONE || foldKey !== '');
  }

  /** The value in its place in the member that shows. */
  private twinOf(value: Value, { standIn }: Endpoint): Value {
    if (!standIn) return value;
    const { operations, values } = this.context.model;
    const port = operations[value.producer].outputs.indexOf(value.id);
    return values[standIn.twin.outputs[port]] ?? value;
  }

  private exitOf(
    own: Value,
    isQuantized: boolean,
    { standIn }: Endpoint,
    instance: Instance,
  ): FrameCrossing | undefined {
    if (!standIn) return undefined;
    const { model, visibility } = this.context;
    const isHandedOn = own.users.some((user) => {
      const { operator, outputs } = model.operations[user];
      const isBypassed = !visibility.isDrawn(user);
      const readers = isBypassed ? visibility.usersPastQuantization(outputs[0]) : [user];
      const quantizes = isBypassed && operator.kind === 'quantization';
      return (
        quantizes === isQuantized && readers.some((each) => instance.endpointOf(each)?.hiddenIn)
      );
    });
    return { frame: standIn.frame, own: isHandedOn ? own : undefined };
  }

  private entryOf(
    { standIn }: Endpoint,
    port: number,
    instance: Instance,
  ): FrameCrossing | undefined {
    if (!standIn) return undefined;
    const { model, visibility } = this.context;
    const read: Value | undefined = model.values[allReadBy(model, standIn.twin)[port]];
    const own = read && model.values[visibility.beforeQuantization(read.id)];
    const isTakenOver = own && instance.endpointOf(own.producer)?.hiddenIn;
    return { frame: standIn.frame, own: isTakenOver ? own : undefined };
  }

  private sourceOf(
    value: Value,
    badge: string,
    { box, shown }: Endpoint,
    { sources }: Instance,
  ): Source {
    const order = shown ? shown.outputs.indexOf(value.id) : 0;
    const known = sources.get(value.id) ?? [];
    let source = known.find((each) => each.box === box && each.badge === badge);
    if (!source) {
      source = { box, value, order, badge };
      sources.set(value.id, [...known, source]);
    }
    return source;
  }

  private addEdge(source: Source, target: EdgeTarget, isAlone: boolean): void {
    const edge = { source, ...target };
    if (!isAlone) {
      const targets = this.targets.get(source) ?? new Map<number, DraftEdge>();
      const known = targets.get(edge.to);
      if (known) return merge(known, target);
      this.targets.set(source, targets.set(edge.to, edge));
    }
    this.context.draft.addEdge(edge);
  }

  private addToMultiEdge(value: Value, badge: string, from: number, target: EdgeTarget): void {
    const key = keyOfPair(from, target.to);
    const multiEdge = this.multiEdges.get(key);
    if (multiEdge) {
      multiEdge.values.add(value);
      return merge(multiEdge.edge, target);
    }
    const edge = { source: { box: from, value, order: this.multiEdges.size, badge }, ...target };
    this.multiEdges.set(key, { edge, values: new Set([value]) });
    this.context.draft.addEdge(edge);
  }
}

function join(multiEdges: readonly MultiEdge[]): void {
  const values = new Set(multiEdges.flatMap((multiEdge) => [...multiEdge.values]));
  const types = new Set([...values].map(({ type }) => formatType(type)));
  const [{ edge: first }] = multiEdges;
  const isBadged = multiEdges.every(({ edge }) => edge.source.badge === first.source.badge);
  const source = {
    ...first.source,
    mixed: types.size > 1 ? values.size : undefined,
    badge: isBadged ? first.source.badge : '',
  };
  for (const { edge } of multiEdges) edge.source = source;
}
