import type { ElementRef } from '../../contract/element';
import { LIMITS } from '../../io/limits';
import type { GraphDraft } from '../../model/builder';
import { lazily } from '../../model/memoize';
import type { Graph, GraphId, Operation, Ports } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import type { Body } from './body';
import type { Context } from './context';
import { isCall, isLoop, type Use } from './library';
import { NodeReader, attributeGroup, type Functions } from './nodes';
import type { Entry } from './serving';
import { Values } from './values';

/** Turns a graph and all its functions into graphs, each of them once. */
export class GraphReader implements Functions {
  private readonly declared = new Map<Body, Values>();
  readonly top: Values;
  /** All of each function's parameters and results, also those that are stored values. */
  readonly ports = new Map<GraphId, Ports>();

  constructor(
    private readonly context: Context,
    private readonly entries: readonly Entry[],
    parent: ElementRef,
  ) {
    const { builder, library } = context;
    const functions = lazily(() => builder.addContainer({ name: 'functions', parent }));
    for (const entry of entries) {
      const { name, body } = entry;
      if (body === library.top || this.declared.has(body)) continue;
      this.declare(
        body,
        { name, entryName: name, tag: 'signature', note: body.name, parent },
        entry,
      );
    }
    this.top = this.declare(library.top, { name: 'graph', parent });
    for (const body of library.functions) {
      if (this.declared.has(body) || this.isOwned(body)) continue;
      this.declare(body, { name: body.name, tag: 'function', parent: functions() });
    }
  }

  /**
   * Returns the graph that is shown first. It is read first, after what it calls, since a weight is
   * listed and counted at the first operation that uses it.
   */
  readAll(): Graph {
    const { library } = this.context;
    const main = this.declared.get(this.entries.at(0)?.body ?? library.top) ?? this.top;
    const roots = [main.body, ...this.entries.map(({ body }) => body), ...this.declared.keys()];
    const order = library.calleesFirst(roots).flatMap((body) => this.declared.get(body) ?? []);
    for (const values of order) this.read(values);
    return main.graph;
  }

  sharedGraph({ callee }: Use): GraphId | undefined {
    return this.declared.get(callee)?.graph.id;
  }

  readInto({ id }: Operation, { role, callee }: Use): void {
    const parent: ElementRef = { kind: 'operation', id };
    this.read(this.declare(callee, { name: role, note: callee.name, parent }));
  }

  /** One node runs it as a branch or the like, and that node is not, in the end, inside it. */
  private isOwned(body: Body): boolean {
    const { library } = this.context;
    const ownerOf = (inner: Body): Body | undefined => {
      const uses = library.usesOf(inner);
      return uses.length === 1 && !isCall(uses[0]) ? uses[0].caller : undefined;
    };
    let outer = ownerOf(body);
    if (!outer) return false;
    for (let depth = 1; outer && depth < LIMITS.subgraphDepth.max; depth++) outer = ownerOf(outer);
    return outer === undefined;
  }

  private declare(body: Body, draft: GraphDraft, entry?: Entry): Values {
    const { builder, attributes, bindings } = this.context;
    const { signature, attr } = body.definition ?? {};
    const bound = bindings.of(body);
    const properties = [
      ...attributeGroup('Attributes', attributes.readAll(attr, '_input_shapes')),
      ...propertyGroup(
        'Stored arguments',
        (signature?.inputArg ?? []).map(({ name }, i) => [name ?? '', bound[i]?.name]),
      ),
    ];
    const graph = builder.addGraph({ ...draft, properties });
    const values = new Values(this.context, body, graph, entry);
    this.declared.set(body, values);
    return values;
  }

  private read(values: Values): void {
    const { body, graph } = values;
    values.declareParameters();
    new NodeReader(this.context, values, this).readAll();
    // A loop's body hands its weights on to the next iteration, but they are no inputs of it
    // either.
    const isRound = this.context.library
      .usesOf(body)
      .some((use) => isLoop(use) && use.role === 'body');
    const outputs = body.returned.map((reference) => values.use(reference).id);
    this.ports.set(graph.id, { inputs: values.parameters.map(({ id }) => id), outputs });
    outputs.forEach((id, i) => {
      const isStored = isRound && values.parameters[i]?.origin !== 'input';
      if (!isStored) graph.outputs.push(id);
    });
  }
}
