import { counted } from '../../contract/wording';
import type { GraphDraft, ModelBuilder } from '../../model/builder';
import type { Declaration, Graph, Operation, PropertyGroup } from '../../model/model';
import { AttributeReader } from './attributes';
import type { GraphContext } from './context';
import { Facts } from './facts';
import { GraphReader } from './graph';
import { integerAttr, type Attributed, type Contents, type GraphDef, type OpDef } from './messages';
import { Operators } from './operators';
import { TensorReader } from './tensors';

export interface ReadGraph {
  readonly graph: Graph;
  readonly outputs: readonly Declaration[];
}

const BRANCHES = ['then branch', 'else branch'];
const LOOP = ['condition', 'body'];

/** What an operator's subgraphs are to it, by position. */
const ROLES = new Map([
  ['If', BRANCHES],
  ['StatelessIf', BRANCHES],
  ['_If', BRANCHES],
  ['While', LOOP],
  ['StatelessWhile', LOOP],
  ['_While', LOOP],
]);

/** Reads all the graphs of a model, each under the operator that runs it. */
export class GraphsReader {
  private readonly context: GraphContext;
  private readonly byName = new Map<string, GraphDef>();
  private readonly unread = new Set<GraphDef>();
  private readonly missing: Operation[] = [];

  constructor(
    private readonly builder: ModelBuilder,
    private readonly contents: Contents,
  ) {
    const tensors = new TensorReader(contents);
    this.context = {
      builder,
      operators: new Operators(),
      absentWeights: [],
      ...this.readersFor(tensors),
    };
  }

  /** Returns the main graph, which is the first. */
  readAll([first, ...others]: readonly GraphDef[]): ReadGraph {
    for (const definition of others) {
      this.unread.add(definition);
      this.byName.set(definition.name ?? '', definition);
    }
    const main = this.read(first, this.context, {});
    // Those that no operator names go first, since they may name others that come before them.
    const named = new Set(
      others.flatMap(({ op }) => op ?? []).flatMap((op) => op.subgraphName ?? []),
    );
    for (const definition of [...others.filter(({ name }) => !named.has(name ?? '')), ...others]) {
      if (this.unread.delete(definition))
        this.read(definition, this.context, { note: 'run by no operator' });
    }

    if (this.missing.length > 0) {
      const count = counted(this.missing.length, 'subgraph');
      const message = `The file lacks ${count} that its operators name; a dump may have them in files of their own.`;
      this.builder.warn(message, { kind: 'operation', id: this.missing[0].id });
    }
    return main;
  }

  describeAbsentData(): string | undefined {
    const { length } = this.context.absentWeights;
    return length > 0
      ? `the file leaves out the data of ${counted(length, 'constant')}`
      : undefined;
  }

  attributesOf(owner: Attributed): PropertyGroup {
    return this.context.facts.ofAttributes(owner);
  }

  private read(definition: GraphDef, context: GraphContext, place: Partial<GraphDraft>): ReadGraph {
    const properties = [context.facts.ofAttributes(definition)];
    const graph = this.builder.addGraph({ name: definition.name || 'graph', properties, ...place });
    const { operations, outputs } = new GraphReader(context, graph).read(definition);
    definition.op?.forEach((op, index) => {
      if (op.subgraphName?.length) this.readNamed(op, operations[index], context);
      if (op.attr?.some(({ value }) => value?.g || value?.list?.g?.length)) {
        this.readEmbedded(op, operations[index], context);
      }
    });
    return { graph, outputs };
  }

  private readNamed(op: OpDef, owner: Operation, context: GraphContext): void {
    const parent = { kind: 'operation', id: owner.id } as const;
    op.subgraphName?.forEach((name, position) => {
      if (name === '') return;
      const definition = this.byName.get(name);
      if (!definition) {
        this.missing.push(owner);
      } else if (this.unread.delete(definition)) {
        this.read(definition, context, { parent, note: ROLES.get(op.type ?? '')?.[position] });
      } else {
        this.builder.warnOfDefect(
          `“${owner.name}” also runs “${name}”, which is shown elsewhere.`,
          parent,
        );
      }
    });
  }

  private readEmbedded(op: OpDef, owner: Operation, outer: GraphContext): void {
    const tensors = outer.tensors.within(integerAttr(op, 'graphop_weight_offset') ?? 0);
    const context = { ...outer, ...this.readersFor(tensors) };
    for (const { value } of op.attr ?? []) {
      for (const definition of value?.g ? [value.g] : (value?.list?.g ?? [])) {
        this.read(definition, context, { parent: { kind: 'operation', id: owner.id } });
      }
    }
  }

  private readersFor(
    tensors: TensorReader,
  ): Pick<GraphContext, 'tensors' | 'attributes' | 'facts'> {
    const attributes = new AttributeReader(this.contents.notes, tensors);
    return { tensors, attributes, facts: new Facts(attributes) };
  }
}
