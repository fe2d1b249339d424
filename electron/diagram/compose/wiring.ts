import { NONE, type Value, type ValueId } from '../../model/model';
import { formatType } from '../../model/value-type';
import { badgeOf } from '../quantization';
import type { SceneEdge, Source } from '../scene';
import { Tuck } from '../tuck';
import type { Instance, Spot, Stage } from './stage';

/** Two box numbers below this make one exact key. */
const MOST_BOXES = 2 ** 26;
const MOST_OUTLETS = 3;

/** The one edge for all that passes from a box with many values to another. */
interface Cable {
  readonly edge: SceneEdge;
  readonly values: Set<Value>;
}

/** Turns what each operation reads into edges between the boxes that stand for them. */
export class Wiring {
  private readonly cables = new Map<number, Cable>();
  private readonly targets = new Map<Source, Set<number>>();
  private readonly stubs = new Map<ValueId, Spot>();

  constructor(private readonly stage: Stage) {}

  /** `isAlone` says that nothing else leads to that box. If not, like edges are drawn once. */
  connect(ids: readonly ValueId[], to: Spot, instance: Instance, isAlone: boolean): void {
    const { grouping, tucks } = this.stage;
    const { model, tucking } = grouping;
    for (let order = 0; order < ids.length; order++) {
      if (ids[order] === NONE) continue;
      const read = model.values[ids[order]];
      if (tucking.isInline(read, tucks)) continue;
      const value = tucking.beforeQuantization(read, tucks);
      const from = this.spotOf(value, instance);
      if (isImplied(from, to)) continue;

      const badge = value === read ? '' : badgeOf(model, read, (id) => tucks[id] !== Tuck.drawn);
      if (this.takesCable(value, from, isAlone)) {
        this.addToCable(value, badge, from.box, to.box, order);
      } else {
        const source = this.sourceOf(value, badge, from, instance);
        this.addEdge(source, to.box, order, isAlone && from.stacks.length === 0);
      }
    }
  }

  /** Cables that carry the same values share their way out of a box, as do all if there are many. */
  finish(): void {
    const byBox = new Map<number, Map<string, Cable[]>>();
    for (const cable of this.cables.values()) {
      const { box, badge } = cable.edge.source;
      const key = `${badge} ${[...cable.values]
        .map(({ id }) => id)
        .sort()
        .join()}`;
      const outlets = byBox.get(box) ?? new Map<string, Cable[]>();
      if (!outlets.has(key)) outlets.set(key, []);
      outlets.get(key)?.push(cable);
      byBox.set(box, outlets);
    }
    for (const [box, outlets] of byBox) {
      const isOne = outlets.size > MOST_OUTLETS || this.stage.scene.boxes[box].kind === 'input';
      for (const cables of isOne ? [[...outlets.values()].flat()] : outlets.values()) join(cables);
    }
  }

  /** A value from a part of the model that this picture does not show comes from a stub. */
  private spotOf(value: Value, instance: Instance): Spot {
    const { operations, inputs } = instance;
    const own = value.producer === NONE ? inputs.get(value.id) : operations.get(value.producer);
    let spot = own ?? this.stubs.get(value.id);
    if (!spot) {
      spot = { box: this.stage.scene.addValueBox('stub', value, -1), stacks: [] };
      this.stubs.set(value.id, spot);
    }
    return spot;
  }

  /** From a closed group or a bundle; or from a Split into many, to a box that stands for many. */
  private takesCable({ producer }: Value, { box, shown }: Spot, isAlone: boolean): boolean {
    if (shown) return !isAlone && shown.outputs.length > MOST_OUTLETS;
    const { kind, foldKey } = this.stage.scene.boxes[box];
    return kind !== 'stub' && (producer !== NONE || foldKey !== '');
  }

  private sourceOf(
    given: Value,
    badge: string,
    { box, shown }: Spot,
    { sources }: Instance,
  ): Source {
    const { operations, values } = this.stage.grouping.model;
    const order = shown ? operations[given.producer].outputs.indexOf(given.id) : 0;
    const value = (shown && values[shown.outputs[order]]) ?? given;
    const known = sources.get(value.id) ?? [];
    let source = known.find((each) => each.box === box && each.badge === badge);
    if (!source) {
      source = { box, value, order, badge };
      sources.set(value.id, [...known, source]);
    }
    return source;
  }

  private addEdge(source: Source, to: number, order: number, isAlone: boolean): void {
    if (!isAlone) {
      const targets = this.targets.get(source) ?? new Set();
      if (targets.has(to)) return;
      this.targets.set(source, targets.add(to));
    }
    this.stage.scene.edges.push({ source, value: source.value, to, order });
  }

  private addToCable(value: Value, badge: string, from: number, to: number, order: number): void {
    const key = from * MOST_BOXES + to;
    const cable = this.cables.get(key);
    if (cable) return void cable.values.add(value);
    const edge = { source: { box: from, value, order: this.cables.size, badge }, value, to, order };
    this.cables.set(key, { edge, values: new Set([value]) });
    this.stage.scene.edges.push(edge);
  }
}

/** Inside a closed group; or inside a stack, but not inside the member that it shows. */
function isImplied(from: Spot, to: Spot): boolean {
  if (from.box === to.box && !from.shown) return true;
  const hides = ({ hiddenIn }: Spot, other: Spot): boolean =>
    hiddenIn !== undefined && other.stacks.includes(hiddenIn);
  return hides(from, to) || hides(to, from);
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
