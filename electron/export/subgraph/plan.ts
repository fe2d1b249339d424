import { operationsWithin } from '../../analysis/operator-counts';
import { InputError } from '../../io/input-error';
import { allReadBy } from '../../model/captures';
import { postorder } from '../../model/depth-first';
import { IdLists } from '../../model/id-lists';
import { NONE, type Graph, type GraphId, type Model, type Operation } from '../../model/model';
import { operationLabel, type OperationId, type Value } from '../../model/model';
import type { Typing } from '../../model/typing';
import type { SharedOperator } from '../../semantics/operators';
import { sharedOperatorOf } from '../../semantics/roles';
import type { BoundaryValue, Subgraph } from './subgraph';

/** Works out what a part of a model needs, to run on its own. Throws an `InputError` if it cannot. */
export class Planner {
  constructor(
    private readonly model: Model,
    private readonly typing: Typing,
    /** Whether an operation only prepares arguments, as constants and shape arithmetic do. */
    private readonly isHelper: (id: OperationId) => boolean,
  ) {}

  /** All that the end values are computed by, back to the start values or the graph's inputs. */
  between(from: readonly Value[], to: readonly Value[]): Subgraph {
    const graph = this.graphOf(to.length > 0 ? to : from.slice(-1));
    const ends = to.length > 0 ? to : this.outputsAfter(from, graph);
    const starts = new Set(from);
    const operations = this.neededFor(
      ends,
      ({ id, graph: home }) => home === graph.id || this.isHelper(id),
      starts,
    );
    return this.complete(graph, operations, from, ends);
  }

  /** The subgraph of these operations, their helpers, and all within `margin` steps of them. */
  around(selected: readonly Operation[], margin: number): Subgraph {
    const chosen = this.withQuantization(this.grown(this.outermostOf(selected), margin));
    const graph = this.graphOf([...chosen]);
    const results = [...chosen].map((operation) => this.resultsOf(operation));
    const operations = this.neededFor(
      results.flat(),
      (operation) => chosen.has(operation) || this.isHelper(operation.id),
    );

    const inside = new Set(operations.flatMap((operation) => this.withNested(operation)));
    const outputs = new Set(graph.outputs);
    const leaves = ({ id, users }: Value): boolean =>
      outputs.has(id) || users.some((user) => !inside.has(user));
    const ends = results.flatMap((own) =>
      own.some(({ users }) => users.length > 0) ? own.filter(leaves) : own,
    );
    return this.complete(graph, operations, [], ends);
  }

  private complete(
    graph: Graph,
    operations: readonly Operation[],
    starts: readonly Value[],
    ends: readonly Value[],
  ): Subgraph {
    if (operations.length === 0) throw new InputError('the part holds no operation');
    const made = new Set(operations.flatMap((operation) => this.resultsOf(operation)));
    const remade = starts.find((value) => made.has(value));
    if (remade) {
      const maker = operationLabel(this.model.operations[remade.producer]);
      throw new InputError(
        `“${remade.name}” cannot be an input, since the part needs another result of ${maker}; start from that too`,
      );
    }

    const read = [...operations.flatMap((operation) => this.readBy(operation)), ...ends];
    const given = [...new Set(read)].filter((value) => !made.has(value) && !starts.includes(value));
    const further = given.filter(({ origin }) => origin !== 'weight').sort((a, b) => a.id - b.id);
    return {
      graph,
      operations,
      inputs: [...new Set(starts), ...further].map((value) => this.inputOf(value)),
      outputs: [...new Set(ends)].map((value) => ({ value, type: this.typing.typeOf(value.id) })),
      weights: given.filter(({ origin }) => origin === 'weight').sort((a, b) => a.id - b.id),
      functions: this.calledBy(operations),
      typing: this.typing,
    };
  }

  private inputOf(value: Value): BoundaryValue {
    const type = this.typing.typeOf(value.id);
    if (type && (type.kind !== 'tensor' || type.elementType)) return { value, type };
    const reason = value.origin === 'undefined' ? 'nothing defines it' : 'its type is not known';
    throw new InputError(`“${value.name}” would be an input, and ${reason}; start further up`);
  }

  /** Depth first, so that each comes after those that it reads, and otherwise in the file's order. */
  private neededFor(
    ends: readonly Value[],
    belongs: (operation: Operation) => boolean,
    starts: ReadonlySet<Value> = new Set(),
  ): Operation[] {
    const makersOf = (values: readonly Value[]): Operation[] =>
      values
        .filter((value) => value.producer !== NONE && !starts.has(value))
        .map(({ producer }) => this.model.operations[producer])
        .filter(belongs);
    const needed = new Set(makersOf(ends));
    for (const operation of needed) {
      for (const maker of makersOf(this.readBy(operation))) needed.add(maker);
    }

    const inFile = [...needed].sort((a, b) => a.id - b.id);
    const places = new Map(inFile.map((operation, place) => [operation, place]));
    const makers = new IdLists();
    for (const operation of inFile)
      makers.addRow(
        makersOf(this.readBy(operation))
          .reverse()
          .map((each) => places.get(each) ?? NONE),
      );
    return postorder(makers, inFile.keys()).map((place) => inFile[place]);
  }

  /** The graph's outputs that depend on the start values; all, if there are none of those. */
  private outputsAfter(from: readonly Value[], graph: Graph): Value[] {
    const reached = new Set(from);
    for (const value of reached) {
      for (const reader of this.readersIn(graph.id, value)) {
        for (const result of this.resultsOf(reader)) reached.add(result);
      }
    }
    const outputs = graph.outputs.map((id) => this.model.values[id]);
    return from.length > 0 ? outputs.filter((value) => reached.has(value)) : outputs;
  }

  private grown(seeds: readonly Operation[], margin: number): Set<Operation> {
    const chosen = new Set(seeds);
    const sourcesOf = (operation: Operation): Operation[] =>
      this.sourcesOf(operation).flatMap((each) => (this.quantizes(each) ? sourcesOf(each) : each));
    const readersOf = (operation: Operation): Operation[] =>
      this.readersOf(operation).flatMap((each) => (this.quantizes(each) ? readersOf(each) : each));
    for (const neighboursOf of [sourcesOf, readersOf]) {
      let front = seeds;
      for (let step = 0; step < margin && front.length > 0; step++) {
        const next = front.flatMap((each) =>
          neighboursOf(each).filter(({ id, graph }) => graph === each.graph && !this.isHelper(id)),
        );
        front = [...new Set(next)].filter((operation) => !chosen.has(operation));
        for (const operation of front) chosen.add(operation);
      }
    }
    return chosen;
  }

  /**
   * Runtimes fuse an operation with the Dequantize before it and the Quantize after it, so without
   * those the part would run another kernel. Each pair comes whole, so that floats go in and out.
   */
  private withQuantization(chosen: ReadonlySet<Operation>): Set<Operation> {
    const along = (
      from: readonly Operation[],
      step: (operation: Operation) => Operation[],
      operator: SharedOperator,
    ): Operation[] =>
      from.flatMap((start) =>
        step(start).filter((each) => each.graph === start.graph && this.is(each, operator)),
      );
    const [up, down] = [this.sourcesOf.bind(this), this.readersOf.bind(this)];
    const before = [...chosen, ...along([...chosen], up, 'dequantize')];
    const after = [...chosen, ...along([...chosen], down, 'quantize')];
    return new Set([
      ...before,
      ...along(
        before.filter((each) => this.is(each, 'dequantize')),
        up,
        'quantize',
      ),
      ...after,
      ...along(
        after.filter((each) => this.is(each, 'quantize')),
        down,
        'dequantize',
      ),
    ]);
  }

  private is(operation: Operation, operator: SharedOperator): boolean {
    return sharedOperatorOf(this.model, operation) === operator;
  }

  /** Whether it is a Quantize or a Dequantize that the picture has in an edge. */
  private quantizes(operation: Operation): boolean {
    return (
      this.isHelper(operation.id) &&
      (this.is(operation, 'quantize') || this.is(operation, 'dequantize'))
    );
  }

  private sourcesOf(operation: Operation): Operation[] {
    return this.readBy(operation).flatMap(({ producer }) => this.model.operations[producer] ?? []);
  }

  private readersOf(operation: Operation): Operation[] {
    return this.resultsOf(operation).flatMap((value) => this.readersIn(operation.graph, value));
  }

  /** Drops the operations that lie in a subgraph of another of them, since they come with that. */
  private outermostOf(selected: readonly Operation[]): Operation[] {
    const nested = new Set(selected.flatMap((operation) => this.withNested(operation).slice(1)));
    return selected.filter(({ id }) => !nested.has(id));
  }

  private graphOf(elements: readonly { graph: GraphId }[]): Graph {
    const [id = this.model.mainGraph, other] = new Set(elements.map(({ graph }) => graph));
    if (other === undefined) return this.model.graphs[id];
    const names = [id, other].map((each) => `“${this.model.graphs[each].name}”`);
    throw new InputError(`a part must lie in one graph, and this is in ${names.join(' and ')}`);
  }

  private calledBy(operations: readonly Operation[]): Graph[] {
    const { model } = this;
    const reached = new Set(operations.flatMap((operation) => this.withNested(operation)));
    const called = new Set<GraphId>();
    for (const id of reached) {
      const { callee } = model.operations[id];
      if (callee === NONE || called.has(callee)) continue;
      called.add(callee);
      for (const inner of operationsWithin(model, callee)) reached.add(inner);
    }
    return model.graphs.filter(({ id }) => called.has(id));
  }

  /** A value's users in a graph. A user in a subgraph counts as that subgraph's owner. */
  private readersIn(graph: GraphId, { users }: Value): Operation[] {
    const { operations, graphs } = this.model;
    return users.flatMap((id) => {
      let reader: Operation | undefined = operations[id];
      while (reader && reader.graph !== graph) reader = operations[graphs[reader.graph].owner];
      return reader ?? [];
    });
  }

  private withNested({ id, subgraphs }: Operation): OperationId[] {
    return [id, ...subgraphs.flatMap((graph) => operationsWithin(this.model, graph))];
  }

  private readBy(operation: Operation): Value[] {
    return allReadBy(this.model, operation).flatMap((id) => this.model.values[id] ?? []);
  }

  private resultsOf({ outputs }: Operation): Value[] {
    return outputs.flatMap((id) => this.model.values[id] ?? []);
  }
}
