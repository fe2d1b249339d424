import type { RevealResult } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { withFocus, withFold, withGroups, withMember, type View } from '../contract/picture/view';
import type { Bundle } from '../hierarchy/bundles';
import { isGroup, lineageOf, type Group, type Item } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { BundleInGraph, GroupInGraph, Hierarchy } from '../hierarchy/hierarchy';
import { Hidden, type Visibility } from '../hierarchy/visibility';
import { graphOfLeaf, type LeafId } from '../model/leaves';
import { NONE } from '../model/model';
import type {
  ContainerId,
  Graph,
  GraphId,
  Model,
  OperationId,
  Value,
  ValueId,
} from '../model/model';
import { firstView } from './first-view';
import { Folds, graphFoldKey, operationFoldKey } from './folds';

/** A shared constant may sit in thousands of boxes; this many are enough to find it by. */
const MAX_PROXIES = 200;

interface Showing {
  readonly shown: View;
  readonly proxies: readonly ElementRef[];
}

/** Changes a view as little as it takes for an element to show. */
export class Revealer {
  private readonly model: Model;

  constructor(private readonly hierarchy: Hierarchy) {
    this.model = hierarchy.model;
  }

  reveal(element: ElementRef, view: View): RevealResult {
    const { shown, proxies } = this.show(element, view);
    return { view: shown === view ? null : shown, proxies };
  }

  private show(element: ElementRef, view: View): Showing {
    const { kind, id } = element;
    const grouped = (): View => (view.showsGroups ? view : withGroups(view, true));
    if (kind === 'group') return this.showGroup(this.hierarchy.groupOf(id), grouped());
    if (kind === 'bundle') return this.showBundle(this.hierarchy.bundleOf(id), grouped());
    if (kind === 'value' && this.model.isWeightsOnly)
      return { shown: this.withLeaf(id, view), proxies: [] };
    if (kind === 'value') return this.showValue(this.model.values[id], view);
    if (kind === 'operation') return this.showOperation(id, view);
    if (kind === 'model') return { shown: this.withGraph(this.model.mainGraph, view), proxies: [] };
    if (kind === 'container') return { shown: this.withContainer(id, view), proxies: [] };
    const { owner } = this.model.graphs[id];
    const proxies: ElementRef[] = owner === NONE ? [] : [{ kind: 'operation', id: owner }];
    return { shown: this.withGraph(id, view), proxies };
  }

  private showGroup({ grouping, group }: GroupInGraph, view: View): Showing {
    const lineage = lineageOf(group);
    // The member that a stack shows has no box but the stack's.
    const parent = lineage.at(-2);
    const proxies = parent?.kind === 'stack' ? [grouping.elementOf(parent)] : [];
    return { shown: this.withLineage(grouping, lineage, view), proxies };
  }

  private showBundle(
    { grouping, bundle: { values, side, stack } }: BundleInGraph,
    view: View,
  ): Showing {
    const proxies = values
      .slice(0, MAX_PROXIES)
      .map(({ id }): ElementRef => ({ kind: 'value', id }));
    const isInFocus =
      stack && values.every((value) => this.meetsFocus(grouping, value, side, view));
    return { shown: isInFocus ? view : this.withGraph(grouping.graph.id, view), proxies };
  }

  private showOperation(id: OperationId, view: View): Showing {
    const { inputs, outputs } = this.model.operations[id];
    const result: Value | undefined = this.model.values[outputs[0]];
    const hidden = this.visibilityIn(view).hidden[id];
    if (hidden === Hidden.constant && result?.users.length) return this.showUsers(result, view);
    if (hidden === Hidden.terminal) return this.showMarked(inputs, view);
    return { shown: this.withOperation(id, view), proxies: [{ kind: 'operation', id }] };
  }

  private showValue(value: Value, view: View): Showing {
    const data = this.model.values[this.visibilityIn(view).beforeQuantization(value.id)];
    if (data.origin === 'input') {
      const proxies: ElementRef[] = data === value ? [] : [{ kind: 'value', id: data.id }];
      return { shown: this.withTerminal(data, view), proxies };
    }
    if (data.producer === NONE) {
      if (data.users.length > 0) return this.showUsers(data, view);
      return { shown: this.withGraph(data.graph, view), proxies: [] };
    }
    const isOutput = this.model.graphs[value.graph].outputs.includes(value.id);
    if (isOutput) return { shown: this.withTerminal(value, view), proxies: [] };
    return this.showOperation(data.producer, view);
  }

  /** An operation that marks inputs or outputs is shown by their boxes. */
  private showMarked(inputs: readonly ValueId[], view: View): Showing {
    const marked = inputs.filter((id) => id !== NONE).slice(0, MAX_PROXIES);
    return {
      shown: this.withTerminal(this.model.values[marked[0]], view),
      proxies: marked.map((id) => ({ kind: 'value', id })),
    };
  }

  /** A weight or a constant is shown by the boxes that use it. */
  private showUsers(value: Value, view: View): Showing {
    const visibility = this.visibilityIn(view);
    // A weight is written in the box after its Dequantize, or after what only reads it out.
    const users = value.users.slice(0, MAX_PROXIES).flatMap((id) => {
      const { inputs, outputs } = this.model.operations[id];
      const passesOn = !visibility.isDrawn(id) && inputs[0] === value.id;
      return passesOn ? (this.model.values[outputs[0]]?.users ?? id) : id;
    });
    const first = users.find((id) => visibility.isDrawn(id)) ?? users[0] ?? value.users[0];
    return {
      shown: this.withOperation(first, view),
      proxies: [...new Set([first, ...users])].map((id) => ({ kind: 'operation', id })),
    };
  }

  private withTerminal(value: Value, view: View): View {
    if (!view.showsGroups) return this.withGraph(value.graph, view);
    const grouping = this.hierarchy.groupingOf(value.graph);
    const side = value.origin === 'input' ? 'input' : 'output';
    const isInFocus = this.meetsFocus(grouping, value, side, view);
    const shown = isInFocus ? view : this.withGraph(value.graph, view);
    const bundle = grouping.bundlesOf(value).find((each) => each.side === side);
    if (!bundle) return shown;
    const folds = new Folds(shown, grouping, '', this.focusOf(shown));
    const isCovered = !folds.isDissolved(bundle) && !shown.folds[folds.keyOfBundle(bundle)];
    return isCovered ? withFold(shown, folds.keyOfBundle(bundle), true) : shown;
  }

  private meetsFocus(grouping: Grouping, value: Value, side: Bundle['side'], view: View): boolean {
    const focus = this.focusOf(view);
    const isFocused = (step: number): boolean =>
      lineageOf(grouping.levels.leafAt(step)).some((item) => item === focus);
    return focus !== undefined && grouping.order.stepsAt(value.id, side).some(isFocused);
  }

  private withOperation(id: OperationId, view: View): View {
    const shown = this.withLeaf(id, view);
    return this.visibilityIn(shown).isDrawn(id)
      ? shown
      : { ...shown, revealed: [...shown.revealed, id] };
  }

  private withLeaf(id: LeafId, view: View): View {
    if (!view.showsGroups) return this.withGraph(graphOfLeaf(this.model, id), view);
    const grouping = this.hierarchy.groupingAround(id);
    return this.withLineage(grouping, [...grouping.lineageOf(id), undefined], view);
  }

  /** Opens each group of a lineage that has something after it, and steps each stack to that. */
  private withLineage(
    grouping: Grouping,
    lineage: readonly (Item | undefined)[],
    view: View,
  ): View {
    const focus = this.focusOf(view);
    const from = focus ? lineage.indexOf(focus) : -1;
    let shown = from >= 0 ? view : this.withGraph(grouping.graph.id, view);
    const folds = new Folds(shown, grouping, '', this.focusOf(shown));
    let isFrameless = false;
    for (let depth = Math.max(from, 0); depth < lineage.length - 1; depth++) {
      const [group, next] = [lineage[depth], lineage[depth + 1]];
      if (!group || !isGroup(group)) continue;
      const key = folds.keyOf(group);
      if (!isFrameless && !folds.isOpen(group)) shown = withFold(shown, key, true);
      isFrameless = group.kind === 'stack' && !folds.isUnrolled(group);
      const member = isFrameless && next ? group.parts.indexOf(next) : -1;
      if (member >= 0 && member !== folds.memberOf(group)) shown = withMember(shown, key, member);
    }
    return shown;
  }

  /** Opens the frames around a graph, or turns to another picture if it is not in this one. */
  private withGraph(graph: GraphId, view: View): View {
    const leavesFocus = view.focus && (graph === view.graph || this.holdsFocus(graph, view));
    if (leavesFocus) return this.withGraph(graph, withFocus(view, null));
    if (graph === view.graph) return view;
    const { owner } = this.model.graphs[graph];
    if (owner === NONE) {
      const { direction, showsGroups, showsConstants, showsQuantization } = view;
      const switches = { direction, showsGroups, showsConstants, showsQuantization };
      return { ...firstView(this.hierarchy, graph), ...switches };
    }

    let shown = this.withOperation(owner, view);
    const ownerKey = operationFoldKey('', owner);
    if (!(shown.folds[ownerKey] ?? shown.isAllOpen)) shown = withFold(shown, ownerKey, true);
    const graphKey = graphFoldKey('', graph);
    return shown.folds[graphKey] === false ? withFold(shown, graphKey, true) : shown;
  }

  /** Turns to its first graph, unless one of its graphs shows already. */
  private withContainer(container: ContainerId, view: View): View {
    const { containers, graphs } = this.model;
    const isInside = ({ kind, id }: ElementRef): boolean =>
      kind === 'container' && (id === container || isInside(containers[id].parent));
    const own = graphs.filter(({ parent }) => isInside(parent));
    const shows = ({ id, owner }: Graph): boolean =>
      id === view.graph || (owner !== NONE && this.withGraph(id, view) === view);
    return own.length === 0 || own.some(shows) ? view : this.withGraph(own[0].id, view);
  }

  private holdsFocus(graph: GraphId, { focus }: View): boolean {
    return this.hierarchy.asGroup(focus)?.grouping.graph.id === graph;
  }

  private focusOf({ focus }: View): Group | undefined {
    return this.hierarchy.asGroup(focus)?.group;
  }

  private visibilityIn(view: View): Visibility {
    return this.hierarchy.visibility.showing(view);
  }
}
