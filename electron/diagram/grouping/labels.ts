import { mix, mixText } from '../../model/hash';
import { NONE, innerGraphs, type GraphId, type Model, type Operation } from '../../model/model';
import type { Operator } from '../../model/operator';

/** Functions that call functions are compared this far down, and by their names below that. */
const DEEPEST_CALL = 32;

/**
 * Numbers that are equal for operations which can stand for one another, whatever their attributes.
 * A call goes by its function's body, since exporters write a function for each layer.
 */
export class Labels {
  private readonly byOperator = new Map<Operator, number>();
  private readonly byGraph = new Map<GraphId, number>();

  constructor(private readonly model: Model) {}

  of(operation: Operation, depth = 0): number {
    const { operator, outputs, callee, subgraphs } = operation;
    const isFollowed = callee !== NONE && depth < DEEPEST_CALL;
    const label = mix(isFollowed ? 0 : this.ofOperator(operator), outputs.length);
    if (!isFollowed && subgraphs.length === 0) return label;
    const graphs = isFollowed ? innerGraphs(operation) : subgraphs;
    return graphs.reduce((hash, graph) => mix(hash, this.ofGraph(graph, depth + 1)), label);
  }

  private ofOperator(operator: Operator): number {
    let label = this.byOperator.get(operator);
    if (label === undefined) this.byOperator.set(operator, (label = mixText(0, operator.name)));
    return label;
  }

  /** Of its operations and the edges among them, in the file's order. */
  private ofGraph(id: GraphId, depth: number): number {
    const known = this.byGraph.get(id);
    if (known !== undefined) return known;
    const { graphs, operations, values } = this.model;
    // What a function that calls itself finds meanwhile.
    this.byGraph.set(id, 0);
    const places = new Map(graphs[id].operations.map((each, place) => [each, place]));
    let hash = 0;
    for (const each of graphs[id].operations) {
      hash = mix(hash, this.of(operations[each], depth));
      for (const input of operations[each].inputs) {
        hash = mix(hash, places.get(values[input]?.producer ?? NONE) ?? NONE);
      }
    }
    this.byGraph.set(id, hash);
    return hash;
  }
}
