import { THE_MODEL, type ElementRef } from '../../contract/element';
import { changed, storeRows, type OperationRow, type ValueRow } from '../../model/copy';
import { groupBy } from '../../model/group-by';
import { NONE, inputName } from '../../model/model';
import type { Graph, GraphId, Model, Operation, OperationId } from '../../model/model';
import type { Value, ValueId } from '../../model/model';
import { isListed } from '../operator-counts';
import { isData, nameOfArgument } from './arguments';
import { AFTER, BEFORE } from './both';
import type { Comparison } from './comparison';
import type { Edit } from './edits';

/**
 * The later model with what was removed put back in, for one picture of both. The later model's
 * elements keep their ids, and the earlier one's follow them.
 */
export class Merger {
  readonly model: Model;

  private readonly earlier: Model;
  private readonly graphs: Graph[];
  private readonly operations: OperationRow[];
  private readonly values: ValueRow[];
  private readonly graphIds = new Map<GraphId, GraphId>();
  private readonly operationIds = new Map<OperationId, OperationId>();
  private readonly valueIds = new Map<ValueId, ValueId>();
  private readonly originals = new Map<ValueId, Value>();

  constructor(private readonly comparison: Comparison) {
    const [earlier, later] = comparison.models;
    this.earlier = earlier;
    this.graphs = later.graphs.map((graph) => ({ ...graph, inputs: [...graph.inputs] }));
    this.operations = [...later.operations];
    this.values = [...later.values];

    if (comparison.areRelated) {
      const unlisted = comparison.pairing.unpaired(BEFORE).filter((each) => !isListed(each));
      this.restore([...comparison.unpaired[BEFORE], ...unlisted]);
      for (const edit of comparison.edits) this.restoreEdges(edit);
      // The inspector shows them beside their successors.
      for (const { values } of comparison.weights.pairs) this.valueFor(values[BEFORE]);
      for (const value of comparison.weights.loose[BEFORE]) this.restoreLoose(value);
    }
    this.model = this.assemble(later);
  }

  /** The merged element for one of the earlier model, which must be in the picture. */
  elementFor({ kind, id }: ElementRef): ElementRef {
    if (kind === 'value') return { kind, id: this.valueFor(this.earlier.values[id]) };
    const partner = this.comparison.pairing.operations.partnerOf(BEFORE, id);
    return { kind, id: this.operationIds.get(id) ?? partner };
  }

  /** The value of the earlier model that one was copied from, if it was. */
  originalOf(id: ValueId): Value | undefined {
    return this.originals.get(id);
  }

  /** The merged model cannot run, so it has none of the capabilities of a whole one. */
  private assemble(later: Model): Model {
    const { graphs, operations, values, earlier, originals } = this;
    const { format, formatLabel, properties, containers, mainGraph, inputs, outputs } = later;
    const untile: Model['untile'] = (_, { id }) => {
      const original = originals.get(id);
      return original
        ? earlier.untile?.(earlier, original)
        : later.untile?.(later, later.values[id]);
    };
    return {
      ...{ format, formatLabel, properties, containers, mainGraph, inputs, outputs, untile },
      ...{ graphs, ...storeRows(operations, values), warnings: later.warnings },
      parameterRules: later.parameterRules,
      isWeightsOnly: later.isWeightsOnly,
      isInModuleOrder: later.isInModuleOrder,
      firstRemoved: later.operations.length,
    };
  }

  private restore(removed: readonly Operation[]): void {
    removed.forEach(({ id }, index) => this.operationIds.set(id, this.operations.length + index));
    for (const operation of removed) this.operations.push(this.copyOf(operation));
    for (const [graph, own] of groupBy(removed, ({ graph }) => graph)) this.listIn(graph, own);
    for (const graph of this.graphs.slice(this.comparison.models[AFTER].graphs.length)) {
      const owner: OperationRow | undefined = this.operations[graph.owner];
      if (!owner || owner.subgraphs.includes(graph.id)) continue;
      this.operations[graph.owner] = changed<OperationRow>(owner, {
        subgraphs: [...owner.subgraphs, graph.id],
      });
    }
  }

  private copyOf(operation: Operation): OperationRow {
    const { sides } = this.comparison.pairing;
    const inputs = operation.inputs.map((input) => this.valueFor(sides[BEFORE].valueAt(input)));
    return changed<OperationRow>(operation, {
      graph: this.graphFor(operation.graph),
      inputs,
      outputs: operation.outputs.map((output) => this.valueFor(this.earlier.values[output])),
      controlInputs: [],
      subgraphs: operation.subgraphs.map((graph) => this.graphFor(graph)),
      callee: operation.callee === NONE ? NONE : this.graphFor(operation.callee),
    });
  }

  /**
   * Each goes before the operation that it came before, so that it is grouped with its neighbours,
   * and one that replaced it under the same name keeps its path.
   */
  private listIn(original: GraphId, removed: readonly Operation[]): void {
    const { operations } = this.comparison.pairing;
    const isRemoved = new Set(removed.map(({ id }) => id));
    let next = NONE;
    const runs = groupBy(this.earlier.graphs[original].operations.toReversed(), (id) => {
      if (operations.has(BEFORE, id)) next = operations.partnerOf(BEFORE, id);
      return isRemoved.has(id) ? next : undefined;
    });
    const before = (id: OperationId): OperationId[] =>
      (runs.get(id) ?? []).map((each) => this.operationIds.get(each) ?? NONE).reverse();

    const graph = this.graphs[this.graphFor(original)];
    const listed = [...graph.operations.flatMap((id) => [...before(id), id]), ...before(NONE)];
    this.graphs[graph.id] = { ...graph, operations: listed };
  }

  /** An operation keeps the edges from the removed ones that it used to read, as further inputs. */
  private restoreEdges({ operations, rewired }: Edit): void {
    const former = rewired.flatMap((argument) => {
      const [value] = argument.values;
      if (!value || !this.operationIds.has(value.producer) || isData(value)) return [];
      return { name: `${nameOfArgument(operations, argument)}, before`, id: this.valueFor(value) };
    });
    if (former.length === 0) return;

    const reader = operations[AFTER];
    const { id, inputs, inputNames, operator, firstConstantOperand } = reader;
    const names = inputs
      .map((_, position) => inputName(reader, position))
      .toSpliced(firstConstantOperand, 0, ...former.map(({ name }) => name));
    this.operations[id] = changed<OperationRow>(this.operations[id], {
      operator: { ...operator, inputs: names.map((name) => ({ name })) },
      inputs: inputs.toSpliced(firstConstantOperand, 0, ...former.map((each) => each.id)),
      inputNames: inputNames && names,
      firstConstantOperand: firstConstantOperand + former.length,
    });
  }

  private restoreLoose(weight: Value): void {
    const graph = this.graphs[this.graphFor(weight.graph)];
    this.graphs[graph.id] = { ...graph, weights: [...graph.weights, this.valueFor(weight)] };
  }

  /** Data is always copied, since its successor may hold other values. */
  private valueFor(original: Value | undefined): ValueId {
    if (!original) return NONE;
    const successor = isData(original) ? NONE : this.comparison.pairing.successorOf(original);
    if (successor !== NONE) return successor;

    const graph = this.graphFor(original.graph);
    const known = this.valueIds.get(original.id);
    if (known !== undefined) return known;
    const id = this.values.length;
    const producer = this.operationIds.get(original.producer) ?? NONE;
    const isOrphan = original.origin === 'result' && producer === NONE;
    const origin = isOrphan ? (original.tensor ? 'weight' : 'undefined') : original.origin;
    this.values.push(changed<ValueRow>(original, { graph, origin }));
    this.valueIds.set(original.id, id);
    this.originals.set(id, original);
    if (origin === 'input') this.graphs[graph].inputs.push(id);
    return id;
  }

  private graphFor(original: GraphId): GraphId {
    const partner = this.comparison.pairing.graphs.partnerOf(BEFORE, original);
    const known = partner === NONE ? this.graphIds.get(original) : partner;
    if (known !== undefined) return known;

    const graph = this.earlier.graphs[original];
    // An owner's graph comes before those that it owns.
    if (graph.owner !== NONE) this.graphFor(this.earlier.operations[graph.owner].graph);
    const id = this.graphs.length;
    const parent =
      graph.owner === NONE ? THE_MODEL : this.elementFor({ kind: 'operation', id: graph.owner });
    const owner = graph.owner === NONE ? NONE : parent.id;
    const lists = { inputs: [], outputs: [], weights: [], operations: [] };
    const copy: Graph = { ...graph, ...lists, id, parent, owner };
    this.graphs.push(copy);
    this.graphIds.set(original, id);
    for (const input of graph.inputs) this.valueFor(this.earlier.values[input]);
    for (const output of graph.outputs)
      copy.outputs.push(this.valueFor(this.earlier.values[output]));
    return id;
  }
}
