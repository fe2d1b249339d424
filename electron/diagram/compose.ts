import { countOperations } from '../analysis/census';
import { Fold } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import { counted } from '../contract/wording';
import type { Captures } from '../model/captures';
import { NONE, innerGraphs } from '../model/model';
import type { Graph, GraphId, Model, Operation, Value, ValueId } from '../model/model';
import { formatType } from '../model/value-type';
import { describeInline, operationCaption } from './captions';
import { graphFoldKey, operationFoldKey } from './folds';
import { Scene, type Source } from './scene';
import { Tuck } from './tuck';

/** One drawing of a graph with its subgraphs. A function gets one for each call that is open. */
interface Instance {
  /** The start of its boxes' fold keys. */
  readonly calls: string;
  /** The functions being drawn around it, which Expand All must not enter again. */
  readonly functions: readonly GraphId[];
  readonly sources: Map<ValueId, Source>;
}

/** Expand All stops opening calls here: functions that call functions multiply without bound. */
const MOST_BOXES_FROM_CALLS = 200_000;

/** Decides which boxes and edges show a view of a model. */
export function compose(model: Model, captures: Captures, view: View, tucks: Uint8Array): Scene {
  const composer = new Composer(model, captures, view, tucks);
  const instance = { calls: '', functions: [view.graph], sources: new Map() };
  composer.addGraph(model.graphs[view.graph], -1, instance);
  return composer.scene;
}

class Composer {
  readonly scene = new Scene();

  constructor(
    private readonly model: Model,
    private readonly captures: Captures,
    private readonly view: View,
    private readonly tucks: Uint8Array,
  ) {}

  addGraph(graph: Graph, frame: number, instance: Instance): void {
    const { model, scene } = this;
    for (const id of graph.inputs) {
      instance.sources.set(id, scene.addValueBox('input', model.values[id], frame));
    }
    // All results need their boxes before any edge, since a file's order may be any order.
    const drawn = graph.operations.filter((id) => this.tucks[id] === Tuck.drawn);
    const boxes = drawn.map((id) => this.addOperation(model.operations[id], frame, instance));
    drawn.forEach((id, i) => this.wireOperation(model.operations[id], boxes[i], instance));
    for (const id of graph.outputs) this.addOutput(model.values[id], frame, instance);
    if (graph.operations.length === 0) this.addLoneWeights(graph, frame);
  }

  /** Such a value is written inside the box that uses it, and has no edge. */
  private readonly isInline = (value: Value): boolean =>
    value.producer === NONE ? value.origin !== 'input' : this.tucks[value.producer] !== Tuck.drawn;

  private addOperation(operation: Operation, frame: number, instance: Instance): number {
    const { id, operator, outputs, graph } = operation;
    const fold = this.foldOf(operation, instance);
    const box = this.scene.addBox({
      kind: 'operation',
      parent: frame,
      element: { kind: 'operation', id },
      title: operator.name || '(no operator)',
      details: this.detailsOf(operation, fold),
      tint: operator.kind,
      fold,
      foldKey: fold === Fold.none ? '' : operationFoldKey(instance.calls, id),
      operations: graph === this.view.graph && instance.calls === '' ? 1 : 0,
    });
    outputs.forEach((output, order) => {
      const value: Value | undefined = this.model.values[output];
      if (value) instance.sources.set(output, { box, value, order });
    });
    return box;
  }

  private foldOf(operation: Operation, instance: Instance): Fold {
    const { id, callee, subgraphs } = operation;
    if (callee === NONE && subgraphs.length === 0) return Fold.none;
    const isEndless =
      callee !== NONE &&
      (instance.functions.includes(callee) || this.scene.boxes.length > MOST_BOXES_FROM_CALLS);
    const chosen = this.view.folds[operationFoldKey(instance.calls, id)];
    return (chosen ?? (this.view.isAllOpen && !isEndless)) ? Fold.open : Fold.closed;
  }

  private detailsOf(operation: Operation, fold: Fold): string[] {
    const caption = operationCaption(this.model, operation, this.isInline);
    if (fold === Fold.none) return caption;
    const inner = innerGraphs(operation);
    if (fold === Fold.closed) return [this.sizeOf(inner), ...caption];
    const only = inner.length === 1 ? this.model.graphs[inner[0]] : undefined;
    const holds = operation.callee === NONE ? (only?.name ?? this.sizeOf(inner)) : only?.tag;
    return [[...caption.slice(0, 1), holds].filter(Boolean).join(' · ')];
  }

  private sizeOf(graphs: readonly GraphId[]): string {
    const count = graphs.reduce((sum, graph) => sum + countOperations(this.model, graph), 0);
    return counted(count, 'operation');
  }

  private wireOperation(operation: Operation, box: number, instance: Instance): void {
    const isOpen = this.scene.boxes[box].fold === Fold.open;
    // What closed subgraphs capture is drawn to their owner; in open ones it goes to its user.
    this.wire(operation.inputs, box, instance);
    if (isOpen) return this.addInnerGraphs(operation, box, instance);
    if (operation.subgraphs.length === 0) return;
    const captured = this.captures.ofOperation(operation);
    const further = captured.filter((id) => !operation.inputs.includes(id));
    this.wire(further, box, instance, operation.inputs.length);
  }

  private addInnerGraphs(operation: Operation, frame: number, outer: Instance): void {
    const inner = innerGraphs(operation);
    for (const id of inner) {
      const graph = this.model.graphs[id];
      const instance = id === operation.callee ? callFrom(outer, operation) : outer;
      if (inner.length === 1) this.addGraph(graph, frame, instance);
      else this.addFramedGraph(graph, frame, instance);
    }
  }

  private addFramedGraph(graph: Graph, parent: number, instance: Instance): void {
    const foldKey = graphFoldKey(instance.calls, graph.id);
    const isOpen = this.view.folds[foldKey] ?? true;
    const size = this.sizeOf([graph.id]);
    const box = this.scene.addBox({
      kind: 'group',
      parent,
      element: { kind: 'graph', id: graph.id },
      title: graph.name,
      details: isOpen ? [graph.note ?? ''] : [size],
      tint: 'control',
      fold: isOpen ? Fold.open : Fold.closed,
      foldKey,
    });
    if (isOpen) this.addGraph(graph, box, instance);
    else this.wire(this.captures.ofGraph(graph.id), box, instance);
  }

  private addOutput(value: Value, frame: number, instance: Instance): void {
    const details = this.isInline(value) ? [describeInline(this.model, value)] : undefined;
    const { box } = this.scene.addValueBox('output', value, frame, details);
    this.wire([value.id], box, instance);
  }

  /** With no operation to hold them, weights that are not outputs get boxes of their own. */
  private addLoneWeights(graph: Graph, frame: number): void {
    const outputs = new Set(graph.outputs);
    for (const id of graph.weights.filter((weight) => !outputs.has(weight))) {
      const value = this.model.values[id];
      this.scene.addValueBox('weight', value, frame, [formatType(value.type, 'short')]);
    }
  }

  private wire(ids: readonly ValueId[], to: number, instance: Instance, firstOrder = 0): void {
    ids.forEach((id, position) => {
      const value: Value | undefined = this.model.values[id];
      if (!value || this.isInline(value)) return;
      // A value from a graph that this picture does not show comes from a stub.
      const source = instance.sources.get(id) ?? this.scene.addValueBox('stub', value, -1);
      instance.sources.set(id, source);
      this.scene.edges.push({ source, to, order: firstOrder + position });
    });
  }
}

function callFrom(caller: Instance, call: Operation): Instance {
  return {
    calls: `${operationFoldKey(caller.calls, call.id)}/`,
    functions: [...caller.functions, call.callee],
    sources: new Map(),
  };
}
