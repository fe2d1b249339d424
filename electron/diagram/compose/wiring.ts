import { allReadBy } from '../../model/captures';
import { groupBy } from '../../model/group-by';
import { cached } from '../../model/memoize';
import { NONE, type Value, type ValueId } from '../../model/model';
import { formatType } from '../../model/value-type';
import type { Handover, SceneEdge, Source } from '../scene';
import { badgeOf } from './captions';
import { isImplied, keyOfPair, merge, type Course } from './courses';
import type { Instance, Spot, Stage } from './stage';

const MAX_OUTLETS = 3;

/** The one edge for all that passes from a box with many values to another. */
interface Cable {
  readonly edge: SceneEdge;
  readonly values: Set<Value>;
}

/** Turns what each operation reads into edges between the boxes that stand for them. */
export class Wiring {
  private readonly cables = new Map<number, Cable>();
  private readonly targets = new Map<Source, Map<number, SceneEdge>>();
  private readonly stubFor = cached((value: Value): Spot => ({
    box: this.stage.scene.addValueBox('stub', value, -1),
    stacks: [],
  }));

  constructor(private readonly stage: Stage) {}

  /** `isAlone` says that nothing else leads to that box. If not, like edges are drawn once. */
  connect(ids: readonly ValueId[], to: Spot, instance: Instance, isAlone: boolean): void {
    const { model, visibility } = this.stage;
    for (let order = 0; order < ids.length; order++) {
      if (ids[order] === NONE) continue;
      const read = model.values[ids[order]];
      if (visibility.isInline(read.id)) continue;
      const value = model.values[visibility.beforeQuantization(read.id)];
      const from = this.spotOf(value, instance);
      if (isImplied(from, to)) continue;

      const badge = value === read ? '' : badgeOf(model, read, visibility);
      const shown = this.twinOf(value, from);
      const leaves = this.exitOf(shown, value !== read, from, instance);
      const course = {
        value,
        to: to.box,
        order,
        leaves,
        enters: this.entryOf(to, order, instance),
      };
      if (this.takesCable(value, from, isAlone)) {
        this.addToCable(shown, badge, from.box, course);
      } else {
        const source = this.sourceOf(shown, badge, from, instance);
        this.addEdge(source, course, isAlone && from.stacks.length === 0);
      }
    }
  }

  /** Cables that carry the same values share their way out of a box, as do all if there are many. */
  finish(): void {
    const keyOf = ({ edge, values }: Cable): string =>
      `${edge.source.badge} ${Array.from(values, ({ id }) => id).sort()}`;
    for (const [box, all] of groupBy(this.cables.values(), ({ edge }) => edge.source.box)) {
      const outlets = groupBy(all, keyOf);
      const isOne = outlets.size > MAX_OUTLETS || this.stage.scene.boxes[box].kind === 'input';
      for (const cables of isOne ? [[...outlets.values()].flat()] : outlets.values()) join(cables);
    }
  }

  /** A value from a part of the model that this picture does not show comes from a stub. */
  private spotOf(value: Value, instance: Instance): Spot {
    const own =
      value.producer === NONE ? instance.inputs.get(value.id) : instance.spotOf(value.producer);
    return own ?? this.stubFor(value);
  }

  /** From a closed group or a bundle; or from a Split into many, to a box that stands for many. */
  private takesCable({ producer }: Value, { box, shown }: Spot, isAlone: boolean): boolean {
    if (shown) return !isAlone && shown.outputs.length > MAX_OUTLETS;
    const { kind, foldKey } = this.stage.scene.boxes[box];
    return kind !== 'stub' && (producer !== NONE || foldKey !== '');
  }

  /** The value in its place in the member that shows. */
  private twinOf(value: Value, { standIn }: Spot): Value {
    if (!standIn) return value;
    const { operations, values } = this.stage.model;
    const port = operations[value.producer].outputs.indexOf(value.id);
    return values[standIn.twin.outputs[port]] ?? value;
  }

  private exitOf(
    own: Value,
    isQuantized: boolean,
    { standIn }: Spot,
    instance: Instance,
  ): Handover | undefined {
    if (!standIn) return undefined;
    const users = this.stage.visibility.usersPastQuantization(own.id);
    const isHandedOn = users.some(
      (user) => instance.spotOf(user)?.hiddenIn && own.users.includes(user) !== isQuantized,
    );
    return { frame: standIn.frame, own: isHandedOn ? own : undefined };
  }

  private entryOf({ standIn }: Spot, port: number, instance: Instance): Handover | undefined {
    if (!standIn) return undefined;
    const { model, visibility } = this.stage;
    const read: Value | undefined = model.values[allReadBy(model, standIn.twin)[port]];
    const own = read && model.values[visibility.beforeQuantization(read.id)];
    const isTakenOver = own && instance.spotOf(own.producer)?.hiddenIn;
    return { frame: standIn.frame, own: isTakenOver ? own : undefined };
  }

  private sourceOf(
    value: Value,
    badge: string,
    { box, shown }: Spot,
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

  private addEdge(source: Source, course: Course, isAlone: boolean): void {
    const edge = { source, ...course };
    if (!isAlone) {
      const targets = this.targets.get(source) ?? new Map<number, SceneEdge>();
      const known = targets.get(edge.to);
      if (known) return merge(known, course);
      this.targets.set(source, targets.set(edge.to, edge));
    }
    this.stage.scene.addEdge(edge);
  }

  private addToCable(value: Value, badge: string, from: number, course: Course): void {
    const key = keyOfPair(from, course.to);
    const cable = this.cables.get(key);
    if (cable) {
      cable.values.add(value);
      return merge(cable.edge, course);
    }
    const edge = { source: { box: from, value, order: this.cables.size, badge }, ...course };
    this.cables.set(key, { edge, values: new Set([value]) });
    this.stage.scene.addEdge(edge);
  }
}

function join(cables: readonly Cable[]): void {
  const values = new Set(cables.flatMap((cable) => [...cable.values]));
  const types = new Set([...values].map(({ type }) => formatType(type)));
  const [{ edge: first }] = cables;
  const isBadged = cables.every(({ edge }) => edge.source.badge === first.source.badge);
  const source = {
    ...first.source,
    mixed: types.size > 1 ? values.size : undefined,
    badge: isBadged ? first.source.badge : '',
  };
  for (const { edge } of cables) edge.source = source;
}
