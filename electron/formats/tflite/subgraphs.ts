// The file lists its subgraphs side by side. Here, each branch and body goes into its operation.
import type { ElementRef } from '../../contract/element';
import type { GraphDraft } from '../../model/builder';
import { addTo } from '../../model/group-by';
import { operationLabel, type Graph, type Operation } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import { warnOfUnreadable } from '../faults';
import type { Context } from './context';
import { UNLISTED_OPERATOR, draftOperation } from './operations';
import { IMPLIED_CALL } from './operators';
import { referencesOf, type Reference } from './references';
import type { OperatorEntry, SignatureTable } from './tables';
import { Values } from './values';

export class SubgraphReader {
  private readonly graphs = new Map<number, Graph>();
  /** By the index of their subgraph. */
  private readonly signatures = new Map<number, SignatureTable[]>();

  constructor(private readonly context: Context) {
    for (const signature of context.model.signatures) {
      const { subgraph } = signature;
      addTo(this.signatures, subgraph, signature);
    }
  }

  /** Gives the graph of subgraph 0. */
  readAll(): Graph {
    const { subgraphs } = this.context.model;
    const owned = this.ownedSubgraphs();

    // All that can be called exists before the first call is read.
    const outer = [...subgraphs.keys()].filter((index) => !owned.has(index));
    const graphs = outer.map((index) => this.add(index));
    outer.forEach((index, i) => this.fill(graphs[i], index));
    // What is left is used only from within itself.
    for (const index of subgraphs.keys()) {
      if (!this.graphs.has(index)) this.fill(this.add(index), index);
    }
    return graphs[0];
  }

  /** Those that are the branch or body of one operation, and have no other use. */
  private ownedSubgraphs(): Set<number> {
    const owned = new Set<number>();
    const used = new Set([0, ...this.signatures.keys()]);
    for (const { operators } of this.context.model.subgraphs) {
      for (const { index, isCall } of operators.flatMap(referencesOf)) {
        if (isCall || used.has(index)) owned.delete(index);
        else owned.add(index);
        used.add(index);
      }
    }
    return owned;
  }

  private add(index: number, place?: Pick<GraphDraft, 'name' | 'parent'>): Graph {
    const { name } = this.context.model.subgraphs[index];
    const keys = this.signatures.get(index)?.map(({ key }) => key) ?? [];
    const tag = keys.length > 0 ? 'signature' : 'subgraph';
    const graph = this.context.builder.addGraph({
      ...(place ?? { name: keys[0] || name || (index === 0 ? 'main' : `#${index}`), tag }),
      entryName: keys.at(0),
      properties: propertyGroup('Subgraph', [
        ['Index', index],
        ['Name', name],
        ['Signature', keys.join(', ')],
      ]),
    });
    this.graphs.set(index, graph);
    return graph;
  }

  private fill(graph: Graph, index: number): void {
    const subgraph = this.context.model.subgraphs[index];
    const values = new Values(this.context, graph, subgraph, this.signatures.get(index) ?? []);
    for (const input of subgraph.inputs) values.define(input, 'input');
    subgraph.operators.forEach((entry, i) => this.addOperation(graph, values, entry, i));
    for (const output of subgraph.outputs) graph.outputs.push(values.read(output).id);
    values.addUnreadWeights();
  }

  private addOperation(graph: Graph, values: Values, entry: OperatorEntry, position: number): void {
    const { builder, model } = this.context;
    const references = referencesOf(entry);
    const call = references.find(({ isCall }) => isCall);
    const operation = builder.addOperation(graph, {
      ...draftOperation(this.context, values, entry, position),
      callee: call && this.graphs.get(call.index)?.id,
    });

    warnOfUnreadable(builder, operation);
    if (operation.operator === UNLISTED_OPERATOR) {
      this.warnOfMissing(operation, `operator code ${entry.code}`);
    }
    for (const reference of references) {
      const { index, isCall } = reference;
      if (!model.subgraphs[index]) this.warnOfMissing(operation, `subgraph ${index}`);
      else if (!isCall) this.addInner({ kind: 'operation', id: operation.id }, reference);
    }
  }

  /** A subgraph that is used elsewhere too stands on its own, and the branch only calls it. */
  private addInner(parent: ElementRef, { role: name, index }: Reference): void {
    const callee = this.graphs.get(index);
    if (!callee) return this.fill(this.add(index, { name, parent }), index);

    const { builder, model } = this.context;
    const subgraph = model.subgraphs[index];
    const graph = builder.addGraph({ name, parent });
    const values = new Values(this.context, graph, subgraph, []);
    const { outputs } = builder.addOperation(graph, {
      name: callee.name,
      operator: IMPLIED_CALL,
      inputs: subgraph.inputs.map((input) => values.define(input, 'input').id),
      outputs: subgraph.outputs.map((output) => values.define(output, 'result').id),
      callee: callee.id,
    });
    for (const output of outputs) graph.outputs.push(output);
  }

  private warnOfMissing(operation: Operation, what: string): void {
    this.context.builder.warn(
      `The operation “${operationLabel(operation)}” refers to ${what}, which the model does not have.`,
      { kind: 'operation', id: operation.id },
    );
  }
}
