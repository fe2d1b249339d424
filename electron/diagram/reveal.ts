import type { Revelation } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import { withFold, type View } from '../contract/picture/view';
import { NONE, type GraphId, type Model, type OperationId, type Value } from '../model/model';
import { firstView, graphFoldKey, operationFoldKey } from './folds';
import { Tuck, type Tucking } from './tuck';

/** A shared constant may sit in thousands of boxes; this many are enough to find it by. */
const MOST_HOLDERS = 200;

/** Changes a view as little as it takes for an element to show. */
export class Revealer {
  constructor(
    private readonly model: Model,
    private readonly tucking: Tucking,
  ) {}

  reveal(element: ElementRef, view: View): Revelation {
    const { shown, holders } = this.show(element, view);
    return { view: shown === view ? null : shown, holders };
  }

  private show({ kind, id }: ElementRef, view: View): { shown: View; holders: ElementRef[] } {
    const { graphs, operations, values } = this.model;
    if (kind === 'graph') {
      const { owner } = graphs[id];
      const holders: ElementRef[] = owner === NONE ? [] : [{ kind: 'operation', id: owner }];
      return { shown: this.withGraph(id, view), holders };
    }
    if (kind !== 'operation' && kind !== 'value') return { shown: view, holders: [] };

    const operation = kind === 'operation' ? id : values[id].producer;
    const tuck = operation === NONE ? undefined : this.tucking.forView(view)[operation];
    const value: Value | undefined = values[kind === 'value' ? id : operations[id].outputs[0]];
    const isInline = tuck === Tuck.constant || (tuck === undefined && value.origin !== 'input');
    if (isInline && value?.users.length) return this.showHolders(value, view);

    const graph = operation === NONE ? value.graph : operations[operation].graph;
    const holders: ElementRef[] = operation === NONE ? [] : [{ kind: 'operation', id: operation }];
    return { shown: this.withOperation(operation, this.withGraph(graph, view)), holders };
  }

  /** A weight or a constant is shown by the boxes that use it. */
  private showHolders({ users }: Value, view: View): { shown: View; holders: ElementRef[] } {
    const tucks = this.tucking.forView(view);
    const first = users.find((id) => tucks[id] === Tuck.drawn) ?? users[0];
    const holders = [...new Set([first, ...users.slice(0, MOST_HOLDERS)])];
    return {
      shown: this.withOperation(first, this.withGraph(this.model.operations[first].graph, view)),
      holders: holders.map((id) => ({ kind: 'operation', id })),
    };
  }

  private withOperation(id: OperationId, view: View): View {
    const isHidden = id !== NONE && this.tucking.forView(view)[id] !== Tuck.drawn;
    return isHidden ? { ...view, revealed: [...view.revealed, id] } : view;
  }

  /** Opens the frames around a graph, or turns to another picture if it is not in this one. */
  private withGraph(graph: GraphId, view: View): View {
    if (graph === view.graph) return view;
    const { owner } = this.model.graphs[graph];
    if (owner === NONE) {
      const { showsConstants } = view;
      return { ...firstView(this.model, graph), showsConstants };
    }

    let shown = this.withGraph(this.model.operations[owner].graph, view);
    const ownerKey = operationFoldKey('', owner);
    if (!(shown.folds[ownerKey] ?? shown.isAllOpen)) shown = withFold(shown, ownerKey, true);
    const graphKey = graphFoldKey('', graph);
    return shown.folds[graphKey] === false ? withFold(shown, graphKey, true) : shown;
  }
}
