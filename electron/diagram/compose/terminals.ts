import { Fold } from '../../contract/picture/picture';
import { counted } from '../../contract/wording';
import type { Bundle } from '../../hierarchy/bundles';
import type { Side } from '../../hierarchy/topological-order';
import type { Graph, Value, ValueId } from '../../model/model';
import { formatType } from '../../model/value-type';
import type { Folds } from '../folds';
import { describeInline } from './captions';
import type { Instance, Placement, Endpoint, ComposeContext } from './context';

/** Gives one graph's inputs and outputs their boxes, once its operations have theirs. */
export class Terminals {
  constructor(
    private readonly context: ComposeContext,
    private readonly graph: Graph,
    private readonly place: Placement,
    private readonly instance: Instance,
    /** Undefined in a picture without groups. */
    private readonly folds: Folds | undefined,
  ) {}

  /** Returns the endpoint of each value that `isWanted`, in the graph's order. */
  add(side: Side, isWanted: (value: Value) => boolean): [ValueId, Endpoint][] {
    const { model } = this.context;
    const boxes = new Map<Bundle, number | undefined>();
    const ids = side === 'input' ? this.graph.inputs : this.graph.outputs;
    const wanted = ids.map((id) => model.values[id]).filter(isWanted);
    return wanted.map((value) => {
      const bundle = this.folds?.grouping.bundlesOf(value).find((each) => each.side === side);
      if (bundle && !boxes.has(bundle)) boxes.set(bundle, this.addBundle(bundle, wanted));
      const box = this.boxFor(side, value, bundle, bundle && boxes.get(bundle));
      return [value.id, { box, stacks: this.place.stacks }];
    });
  }

  /** Where the value's edges end. Those of a stack all meet the same boxes, so they stay one edge. */
  private boxFor(side: Side, value: Value, bundle?: Bundle, bundleBox?: number): number {
    const { model, visibility, draft } = this.context;
    if (bundleBox !== undefined && draft.boxes[bundleBox].fold === Fold.closed) return bundleBox;

    const isInline = side === 'output' && visibility.isInline(value.id);
    const box = draft.addValueBox(side, value, bundleBox ?? this.frameFor([value], bundle), {
      details: isInline ? [describeInline(model, value)] : undefined,
      importance: bundle?.stack ? 0 : 1,
    });
    return bundle?.stack ? (bundleBox ?? box) : box;
  }

  /** Adds a bundle's box; undefined where its values are drawn one by one. */
  private addBundle(bundle: Bundle, wanted: readonly Value[]): number | undefined {
    const { context, folds } = this;
    const { side, name, values, stack, areAlike } = bundle;
    const shown = new Set(wanted);
    if (!folds || !values.every((value) => shown.has(value))) return undefined;
    if (folds.isDissolved(bundle)) return undefined;

    const foldKey = folds.keyOfBundle(bundle);
    const isOpen = context.view.folds[foldKey] ?? false;
    return context.draft.addBox({
      kind: isOpen ? 'group' : side,
      parent: this.frameFor(values, bundle),
      element: folds.grouping.elementOfBundle(bundle),
      title: areAlike && !isOpen ? `${name} ×${values.length}` : name,
      details: isOpen ? [counted(values.length, side)] : undefined,
      tint: 'constant',
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey,
      repeat: isOpen ? 1 : values.length,
      differs: areAlike && new Set(values.map(({ type }) => formatType(type))).size > 1,
      importance: stack ? 0 : 1,
    });
  }

  /** Values of a stack's members, such as their cache, go beside the boxes that they meet. */
  private frameFor(values: readonly Value[], bundle: Bundle | undefined): number {
    const { folds, place } = this;
    if (!folds || !bundle?.stack) return place.frame;
    const { order } = folds.grouping;
    const { boxes } = this.context.draft;
    const frames = values
      .flatMap((value) => order.stepsAt(value.id, bundle.side))
      .flatMap((step) => this.instance.endpointOf(order.leaves[step]) ?? [])
      .map(({ box }) => boxes[box].parent);
    // A frame comes before what it holds, so the later of two is never around the earlier.
    const around = (a: number, b: number): number =>
      a === b ? a : around(Math.min(a, b), boxes[Math.max(a, b)].parent);
    return frames.reduce(around, frames[0] ?? place.frame);
  }
}
