import { mix, mixText } from '../model/hash';
import { NONE, innerGraphs, type GraphId, type Model, type OperationId } from '../model/model';

/** Functions that call functions are compared this far down, and by their names below that. */
const MAX_CALL_DEPTH = 32;

/**
 * Hashes that are equal for operations which can stand for one another, whatever their attributes.
 * A call goes by its function's body, since exporters write a function for each layer.
 */
export class StructuralHashes {
  private readonly byOperator: number[];
  private readonly byGraph = new Map<GraphId, number>();

  constructor(private readonly model: Model) {
    this.byOperator = model.columns.operators.map(({ name }) => mixText(0, name));
  }

  of(id: OperationId, depth = 0): number {
    const { columns, operations } = this.model;
    const isFollowed = columns.callee.get(id) !== undefined && depth < MAX_CALL_DEPTH;
    const own = mix(
      isFollowed ? 0 : this.byOperator[columns.operator[id]],
      columns.outputs.lengthOf(id),
    );
    const graphs = isFollowed ? innerGraphs(operations[id]) : columns.subgraphs.get(id);
    return graphs ? this.withGraphs(own, graphs, depth + 1) : own;
  }

  private withGraphs(own: number, graphs: readonly GraphId[], depth: number): number {
    return graphs.reduce((hash, graph) => mix(hash, this.ofGraph(graph, depth)), own);
  }

  /** Hashes a graph's operations and the edges among them, in the file's order. */
  private ofGraph(id: GraphId, depth: number): number {
    const known = this.byGraph.get(id);
    if (known !== undefined) return known;
    const { graphs, operations, values } = this.model;
    // A function that calls itself finds this meanwhile.
    this.byGraph.set(id, 0);
    const places = new Map(graphs[id].operations.map((each, place) => [each, place]));
    let hash = 0;
    for (const each of graphs[id].operations) {
      hash = mix(hash, this.of(each, depth));
      for (const input of operations[each].inputs) {
        hash = mix(hash, places.get(values[input]?.producer ?? NONE) ?? NONE);
      }
    }
    this.byGraph.set(id, hash);
    return hash;
  }
}
