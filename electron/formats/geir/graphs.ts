import { counted } from '../../contract/wording';
import type { GraphDraft, ModelBuilder } from '../../model/builder';
import type { Declaration, Graph, Operation, Value } from '../../model/model';
import { byOperator } from '../../semantics/mapping';
import { AttributeReader } from './attributes';
import { Facts } from './facts';
import { GraphReader, type GraphContext } from './graph';
import { integerAttr, type Contents, type GraphDef, type OpDef } from './messages';
import { TensorReader } from './tensors';

export interface ReadGraph {
  readonly graph: Graph;
  readonly outputs: readonly Declaration[];
  readonly facts: Facts;
}

/** The roles of an operator's subgraphs, by position. */
const ROLES = byOperator({
  'If StatelessIf _If': ['then branch', 'else branch'],
  'While StatelessWhile _While': ['condition', 'body'],
});

/** Reads all the graphs of a model, each under the operator that runs it. */
export class GraphsReader {
  /** The constants whose data the file leaves out. */
  readonly absentWeights: Value[] = [];
  private readonly byName = new Map<string, GraphDef>();
  /** Each with the context of the model that it is stored in. */
  private readonly unread = new Map<GraphDef, GraphContext>();
  private readonly missing: Operation[] = [];

  constructor(private readonly builder: ModelBuilder) {}

  /**
   * Returns the main graph, which is the first model's first. A model of dynamic shapes is followed
   * by its subgraphs, each compiled as a model with its own weights, which takes the subgraph's place.
   */
  readAll(first: Contents, laterModels: readonly Contents[]): ReadGraph {
    const named = subgraphNamesIn(graphsOf(first));
    const isPart = (contents: Contents): boolean => named.has(graphsOf(contents)[0].name ?? '');
    const main = this.readModel(first, laterModels.filter(isPart), {});
    laterModels.forEach((contents, i) => {
      if (!isPart(contents)) this.readModel(contents, [], { note: `model ${i + 2}` });
    });

    if (this.missing.length > 0) {
      const count = counted(this.missing.length, 'subgraph');
      const message = `The file lacks ${count} that its operators name; a dump may have them in files of their own.`;
      this.builder.warn(message, { kind: 'operation', id: this.missing[0].id });
    }
    return main;
  }

  private readModel(
    contents: Contents,
    parts: readonly Contents[],
    place: Partial<GraphDraft>,
  ): ReadGraph {
    const [first, ...others] = graphsOf(contents);
    const context = this.contextOf(new TensorReader(contents));
    this.byName.clear();
    for (const definition of others) this.register(definition, context);
    for (const part of parts) {
      const partContext = this.contextOf(new TensorReader(part));
      for (const definition of graphsOf(part)) {
        const replaced = this.byName.get(definition.name ?? '');
        if (replaced) this.unread.delete(replaced);
        this.register(definition, partContext);
      }
    }
    const main = this.read(first, context, place);

    // Graphs that no operator names go first, since they may name others that come before them.
    const rest = [...this.unread.keys()];
    const named = subgraphNamesIn(rest);
    for (const definition of [...rest.filter(({ name }) => !named.has(name ?? '')), ...rest]) {
      this.readOnce(definition, { note: 'run by no operator' });
    }
    return main;
  }

  private contextOf(tensors: TensorReader): GraphContext {
    const { builder, absentWeights } = this;
    const attributes = new AttributeReader(tensors);
    return { builder, absentWeights, tensors, attributes, facts: new Facts(attributes) };
  }

  private register(definition: GraphDef, context: GraphContext): void {
    this.unread.set(definition, context);
    this.byName.set(definition.name ?? '', definition);
  }

  /** Reads a graph; undefined if it has been read already. */
  private readOnce(definition: GraphDef, place: Partial<GraphDraft>): ReadGraph | undefined {
    const context = this.unread.get(definition);
    this.unread.delete(definition);
    return context && this.read(definition, context, place);
  }

  private read(definition: GraphDef, context: GraphContext, place: Partial<GraphDraft>): ReadGraph {
    const properties = [context.facts.ofAttributes(definition)];
    const graph = this.builder.addGraph({ name: definition.name || 'graph', properties, ...place });
    const { operations, outputs } = new GraphReader(context, graph).read(definition);
    definition.op?.forEach((op, index) => {
      if (op.subgraphName?.length) this.readNamed(op, operations[index]);
      if (op.attr?.some(({ value }) => value?.g || value?.list?.g?.length)) {
        this.readEmbedded(op, operations[index], context);
      }
    });
    return { graph, outputs, facts: context.facts };
  }

  private readNamed(op: OpDef, owner: Operation): void {
    const parent = { kind: 'operation', id: owner.id } as const;
    op.subgraphName?.forEach((name, position) => {
      if (name === '') return;
      const definition = this.byName.get(name);
      const note = ROLES.get(op.type ?? '')?.[position];
      if (!definition) {
        this.missing.push(owner);
      } else if (!this.readOnce(definition, { parent, note })) {
        this.builder.warnOfDefect(
          `“${owner.name}” also runs “${name}”, which is shown elsewhere.`,
          parent,
        );
      }
    });
  }

  private readEmbedded(op: OpDef, owner: Operation, outer: GraphContext): void {
    const tensors = outer.tensors.within(integerAttr(op, 'graphop_weight_offset') ?? 0);
    const context = this.contextOf(tensors);
    for (const { value } of op.attr ?? []) {
      for (const definition of value?.g ? [value.g] : (value?.list?.g ?? [])) {
        this.read(definition, context, { parent: { kind: 'operation', id: owner.id } });
      }
    }
  }
}

function graphsOf({ model }: Contents): readonly GraphDef[] {
  return model.graph ?? [];
}

function subgraphNamesIn(graphs: readonly GraphDef[]): Set<string> {
  return new Set(graphs.flatMap(({ op }) => op ?? []).flatMap((op) => op.subgraphName ?? []));
}
