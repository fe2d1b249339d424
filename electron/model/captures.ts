import { NONE, type GraphId, type Model, type Operation, type ValueId } from './model';

/** The outer values that subgraphs read. They are not among their owner's inputs. */
export class Captures {
  private readonly byGraph = new Map<GraphId, readonly ValueId[]>();

  constructor(private readonly model: Model) {}

  ofGraph(id: GraphId): readonly ValueId[] {
    const known = this.byGraph.get(id);
    if (known) return known;

    const { graphs, operations, values } = this.model;
    const read = graphs[id].operations.flatMap((each) => this.allReadBy(operations[each]));
    const isOuter = (value: ValueId): boolean => value !== NONE && values[value].graph !== id;
    const captured = [...new Set([...read, ...graphs[id].outputs].filter(isOuter))];
    this.byGraph.set(id, captured);
    return captured;
  }

  ofOperation({ subgraphs }: Operation): ValueId[] {
    return [...new Set(subgraphs.flatMap((graph) => this.ofGraph(graph)))];
  }

  /** An operation's inputs, then what its subgraphs capture. */
  allReadBy(operation: Operation): readonly ValueId[] {
    if (operation.subgraphs.length === 0) return operation.inputs;
    return [...operation.inputs, ...this.ofOperation(operation)];
  }
}
