import { Fold } from '../../contract/picture/picture';
import type { View } from '../../contract/picture/view';
import { isModuleTree } from '../../model/holders';
import { NONE, innerGraphs, type Graph, type Operation, type Value } from '../../model/model';
import { formatType } from '../../model/value-type';
import { Folds, callsThrough, graphFoldKey } from '../folds';
import type { Group } from '../grouping/group';
import type { Grouping } from '../grouping/grouping';
import { ownerIn } from '../grouping/homes';
import { Scene } from '../scene';
import { Tuck } from '../tuck';
import { findWaits } from '../waits';
import { ControlWiring } from './control-wiring';
import { GroupComposer } from './groups';
import { addOperation, describeSize } from './operations';
import { newInstance, type Instance, type Place, type Spot, type Stage } from './stage';
import { Terminals } from './terminals';
import { Wiring } from './wiring';

/** Decides which boxes and edges show a view of a model. */
export function compose(grouping: Grouping, view: View, tucks: Uint8Array): Scene {
  const stage = {
    grouping,
    view,
    tucks,
    waits: findWaits(grouping.model, tucks),
    scene: new Scene(isModuleTree(grouping.model, view.graph)),
  };
  new Composer(stage).compose();
  return stage.scene;
}

const TOP: Place = { frame: -1, stacks: [] };

class Composer {
  private readonly wiring: Wiring;
  private readonly controlWiring: ControlWiring;

  constructor(private readonly stage: Stage) {
    this.wiring = new Wiring(stage);
    this.controlWiring = new ControlWiring(stage);
  }

  compose(): void {
    const { grouping, view } = this.stage;
    const instance = newInstance('', [view.graph]);
    const focus = view.focus && view.showsGroups ? grouping.find(view.focus) : undefined;
    if (focus && focus.group.kind !== 'bundle') {
      this.addFocus(new Folds(view, focus.outline, '', focus.group), focus.group, instance);
    } else {
      this.addGraph(grouping.model.graphs[view.graph], TOP, instance);
    }
    this.wiring.finish();
    this.controlWiring.finish();
  }

  /** All operations need their boxes before any edge, since a file's order may be any order. */
  private addGraph(graph: Graph, place: Place, instance: Instance): void {
    const { stage } = this;
    const { grouping, view, tucks } = stage;
    const folds = view.showsGroups
      ? new Folds(view, grouping.outlineOf(graph.id), instance.calls)
      : undefined;
    if (folds) {
      new GroupComposer(stage, folds, instance).addInside(undefined, place);
    } else {
      for (const id of graph.operations.filter((each) => tucks[each] === Tuck.drawn)) {
        addOperation(stage, grouping.model.operations[id], place, instance);
      }
    }
    const terminals = new Terminals(stage, graph, place, instance, folds);
    this.wireGraph(graph, terminals, instance, () => true);
    if (graph.operations.length === 0) this.addLoneWeights(graph, place.frame);
  }

  /** One group, with the inputs and outputs that it meets, and stubs for the rest of the graph. */
  private addFocus(folds: Folds, group: Group, instance: Instance): void {
    const { stage } = this;
    const { model, tucking } = stage.grouping;
    const { graph } = folds.outline;
    new GroupComposer(stage, folds, instance).addGroup(group, TOP, true);
    const inside = [...instance.operations.keys()];
    const isInside = (id: number): boolean => instance.operations.has(ownerIn(model, graph.id, id));
    const usersOf = (value: Value): number[] => tucking.usersPastQuantization(value, stage.tucks);
    const meets = (value: Value): boolean => {
      const { producer } = tucking.beforeQuantization(value, stage.tucks);
      return producer === NONE ? usersOf(value).some(isInside) : isInside(producer);
    };
    this.wireGraph(graph, new Terminals(stage, graph, TOP, instance, folds), instance, meets);

    for (const id of inside.flatMap((each) => model.operations[each].outputs)) {
      const leaves = (user: number): boolean => stage.tucks[user] === Tuck.drawn && !isInside(user);
      if (id === NONE || !usersOf(model.values[id]).some(leaves)) continue;
      const box = stage.scene.addValueBox('stub', model.values[id], TOP.frame);
      this.wiring.connect([id], { box, stacks: [] }, instance, true);
    }
  }

  private wireGraph(
    graph: Graph,
    terminals: Terminals,
    instance: Instance,
    isWanted: (value: Value) => boolean,
  ): void {
    const { operations } = this.stage.grouping.model;
    for (const [id, spot] of terminals.add('input', isWanted)) instance.inputs.set(id, spot);
    for (const id of graph.operations) {
      const spot = instance.operations.get(id);
      if (spot) this.wireOperation(operations[id], spot, instance);
    }
    for (const [id, spot] of terminals.add('output', isWanted)) {
      this.wiring.connect([id], spot, instance, false);
    }
  }

  private wireOperation(operation: Operation, spot: Spot, instance: Instance): void {
    const { scene, grouping } = this.stage;
    this.controlWiring.connect(operation, spot, instance);
    const isOwnBox = spot.shown === operation;
    const isAlone = isOwnBox && spot.stacks.length === 0;
    if (isOwnBox && scene.boxes[spot.box].fold === Fold.open) {
      this.wiring.connect(operation.inputs, spot, instance, isAlone);
      return this.addInnerGraphs(operation, { frame: spot.box, stacks: spot.stacks }, instance);
    }
    // What closed subgraphs capture is drawn to their owner; in open ones it goes to its user.
    const read = grouping.captures.allReadBy(operation);
    this.wiring.connect(read, spot, instance, isAlone && operation.subgraphs.length === 0);
  }

  private addInnerGraphs(operation: Operation, place: Place, outer: Instance): void {
    const inner = innerGraphs(operation);
    for (const id of inner) {
      const graph = this.stage.grouping.model.graphs[id];
      const instance = id === operation.callee ? callFrom(outer, operation) : outer;
      if (inner.length === 1) this.addGraph(graph, place, instance);
      else this.addFramedGraph(graph, place, instance);
    }
  }

  private addFramedGraph(graph: Graph, { frame, stacks }: Place, instance: Instance): void {
    const { scene, view, grouping } = this.stage;
    const foldKey = graphFoldKey(instance.calls, graph.id);
    const isOpen = view.folds[foldKey] ?? true;
    const box = scene.addBox({
      kind: 'group',
      parent: frame,
      element: { kind: 'graph', id: graph.id },
      title: graph.name,
      details: [isOpen ? (graph.note ?? '') : describeSize(grouping.model, [graph.id])],
      tint: 'control',
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey,
    });
    if (isOpen) this.addGraph(graph, { frame: box, stacks }, instance);
    else this.wiring.connect(grouping.captures.ofGraph(graph.id), { box, stacks }, instance, false);
  }

  /** With no operation to hold them, weights that are not outputs get boxes of their own. */
  private addLoneWeights(graph: Graph, frame: number): void {
    const outputs = new Set(graph.outputs);
    for (const id of graph.weights.filter((weight) => !outputs.has(weight))) {
      const value = this.stage.grouping.model.values[id];
      this.stage.scene.addValueBox('weight', value, frame, {
        details: [formatType(value.type, 'short')],
      });
    }
  }
}

function callFrom(caller: Instance, call: Operation): Instance {
  return newInstance(callsThrough(caller.calls, call.id), [...caller.functions, call.callee]);
}
