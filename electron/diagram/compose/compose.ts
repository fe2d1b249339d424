import { Fold } from '../../contract/picture/picture';
import type { View } from '../../contract/picture/view';
import type { Group } from '../../hierarchy/group';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { usersOfResults, type Visibility } from '../../hierarchy/visibility';
import { allReadBy, capturesOfGraph, ownerIn } from '../../model/captures';
import { groupBy } from '../../model/group-by';
import { isPause, type Job } from '../../model/job';
import { leavesOfGraph } from '../../model/leaves';
import { NONE, innerGraphs } from '../../model/model';
import type { Graph, Model, Operation, OperationId, Value } from '../../model/model';
import { formatType } from '../../model/value-type';
import { PictureDraft } from '../draft';
import { Folds, callsThrough, graphFoldKey } from '../folds';
import { Instance, progressOf } from './context';
import type { Placement, Endpoint, ComposeContext } from './context';
import { ControlWiring } from './control-wiring';
import { GroupComposer } from './groups';
import { addLeaf, describeSize } from './operations';
import { Terminals } from './terminals';
import { Wiring } from './wiring';

/** Decides which boxes and edges show a view of a model. */
export function* compose(
  hierarchy: Hierarchy,
  view: View,
  visibility: Visibility,
): Job<PictureDraft> {
  const { model } = hierarchy;
  const controlDependencies = visibility.controlDependencies();
  const context = {
    model,
    hierarchy,
    view,
    visibility,
    controlDependencies,
    offBoundary: findOffBoundary(model, visibility, controlDependencies),
    draft: new PictureDraft(),
  };
  yield* new Composer(context).compose();
  return context.draft;
}

const TOP: Placement = { frame: -1, stacks: [] };

class Composer {
  private readonly wiring: Wiring;
  private readonly controlWiring: ControlWiring;

  constructor(private readonly context: ComposeContext) {
    this.wiring = new Wiring(context);
    this.controlWiring = new ControlWiring(context);
  }

  *compose(): Job<void> {
    const { model, hierarchy, view } = this.context;
    const instance = new Instance(this.context, '', [view.graph]);
    const focus = view.showsGroups ? hierarchy.asGroup(view.focus) : undefined;
    if (focus) {
      yield* this.addFocus(new Folds(view, focus.grouping, '', focus.group), focus.group, instance);
    } else {
      yield* this.addGraph(model.graphs[view.graph], TOP, instance);
    }
    this.wiring.finish();
    this.controlWiring.finish();
  }

  /** All operations need their boxes before any edge, since a file's order may be any order. */
  private *addGraph(graph: Graph, place: Placement, instance: Instance): Job<void> {
    const { context } = this;
    const { model, hierarchy, view, visibility } = context;
    const folds = view.showsGroups
      ? new Folds(view, hierarchy.groupingOf(graph.id), instance.calls)
      : undefined;
    if (folds) {
      yield* new GroupComposer(context, folds, instance).addInside(undefined, place);
    } else {
      for (const id of leavesOfGraph(model, graph.id)) {
        if (model.isWeightsOnly || visibility.isDrawn(id)) addLeaf(context, id, place, instance);
        if (isPause(id)) yield progressOf(context);
      }
    }
    const terminals = new Terminals(context, graph, place, instance, folds);
    yield* this.wireGraph(graph, terminals, instance, () => true);
    if (graph.operations.length === 0 && !model.isWeightsOnly)
      this.addLoneWeights(graph, place.frame);
  }

  /** One group, with the inputs and outputs that it meets, and stubs for the rest of the graph. */
  private *addFocus(folds: Folds, group: Group, instance: Instance): Job<void> {
    const { context } = this;
    const { model, visibility } = context;
    const { graph } = folds.grouping;
    yield* new GroupComposer(context, folds, instance).addGroup(group, TOP, true);
    const inside = folds.grouping.leavesIn(group).filter((id) => visibility.isDrawn(id));
    const isInside = (id: OperationId): boolean =>
      !!instance.endpointOf(ownerIn(model, graph.id, id));
    const meets = ({ id }: Value): boolean => {
      const producer = model.columns.producer[visibility.beforeQuantization(id)];
      return producer === NONE
        ? visibility.usersPastQuantization(id).some(isInside)
        : isInside(producer);
    };
    yield* this.wireGraph(
      graph,
      new Terminals(context, graph, TOP, instance, folds),
      instance,
      meets,
    );

    const leaves = (user: OperationId): boolean => visibility.isDrawn(user) && !isInside(user);
    for (const id of inside.flatMap((each) => model.operations[each].outputs)) {
      if (id === NONE || !visibility.usersPastQuantization(id).some(leaves)) continue;
      const box = context.draft.addValueBox('stub', model.values[id], TOP.frame);
      this.wiring.connect([id], { box, stacks: [] }, instance, true);
    }
  }

  private *wireGraph(
    graph: Graph,
    terminals: Terminals,
    instance: Instance,
    isWanted: (value: Value) => boolean,
  ): Job<void> {
    const { model } = this.context;
    if (model.isWeightsOnly) return;
    for (const [id, endpoint] of terminals.add('input', isWanted))
      instance.inputs.set(id, endpoint);
    for (const id of this.context.offBoundary.get(graph.id) ?? []) instance.addReader(id);
    let wired = 0;
    for (const id of instance.readersIn(graph.id)) {
      const endpoint = instance.endpointOf(id);
      if (endpoint) yield* this.wireOperation(model.operations[id], endpoint, instance);
      if (isPause(wired++)) yield progressOf(this.context);
    }
    for (const [id, endpoint] of terminals.add('output', isWanted)) {
      this.wiring.connect([id], endpoint, instance, false);
    }
  }

  private *wireOperation(operation: Operation, endpoint: Endpoint, instance: Instance): Job<void> {
    const { draft, model } = this.context;
    this.controlWiring.connect(operation, endpoint, instance);
    const isOwnBox = endpoint.shown === operation;
    const isAlone = isOwnBox && endpoint.stacks.length === 0;
    if (isOwnBox && draft.boxes[endpoint.box].fold === Fold.open) {
      this.wiring.connect(operation.inputs, endpoint, instance, isAlone);
      return yield* this.addInnerGraphs(
        operation,
        { frame: endpoint.box, stacks: endpoint.stacks },
        instance,
      );
    }
    // A closed subgraph's captures are drawn to its owner, and an open one's to their users.
    const read = allReadBy(model, operation);
    this.wiring.connect(read, endpoint, instance, isAlone && operation.subgraphs.length === 0);
  }

  private *addInnerGraphs(operation: Operation, place: Placement, outer: Instance): Job<void> {
    const inner = innerGraphs(operation);
    for (const id of inner) {
      const graph = this.context.model.graphs[id];
      const instance = id === operation.callee ? this.callFrom(outer, operation) : outer;
      if (inner.length === 1) yield* this.addGraph(graph, place, instance);
      else yield* this.addFramedGraph(graph, place, instance);
    }
  }

  private *addFramedGraph(
    graph: Graph,
    { frame, stacks }: Placement,
    instance: Instance,
  ): Job<void> {
    const { draft, view, model } = this.context;
    const foldKey = graphFoldKey(instance.calls, graph.id);
    const isOpen = view.folds[foldKey] ?? true;
    const box = draft.addBox({
      kind: 'group',
      parent: frame,
      element: { kind: 'graph', id: graph.id },
      title: graph.name,
      details: [isOpen ? (graph.note ?? '') : describeSize(model, [graph.id])],
      tint: 'control',
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey,
    });
    if (isOpen) yield* this.addGraph(graph, { frame: box, stacks }, instance);
    else this.wiring.connect(capturesOfGraph(model, graph.id), { box, stacks }, instance, false);
  }

  /** With no operation to hold them, weights that are not outputs get boxes of their own. */
  private addLoneWeights(graph: Graph, frame: number): void {
    const outputs = new Set(graph.outputs);
    for (const id of graph.weights.filter((weight) => !outputs.has(weight))) {
      const value = this.context.model.values[id];
      this.context.draft.addValueBox('weight', value, frame, {
        details: [formatType(value.type, 'short')],
      });
    }
  }

  private callFrom(caller: Instance, call: Operation): Instance {
    return new Instance(this.context, callsThrough(caller.calls, call.id), [
      ...caller.functions,
      call.callee,
    ]);
  }
}

function findOffBoundary(
  model: Model,
  { extras }: Visibility,
  controlDependencies: ComposeContext['controlDependencies'],
): ComposeContext['offBoundary'] {
  const { graphs, columns } = model;
  const readers = new Set([
    ...extras.flatMap((id) => usersOfResults(model, id)),
    ...controlDependencies.keys(),
  ]);
  // The owner of a subgraph reads what that captures. A set's iterator also visits what is added.
  for (const id of readers) {
    const { owner } = graphs[columns.operationGraph[id]];
    if (owner !== NONE) readers.add(owner);
  }
  return groupBy([...readers], (id) => columns.operationGraph[id]);
}
