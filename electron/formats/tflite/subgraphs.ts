// The file lists its subgraphs side by side. Here, each branch and body goes into its operation.
import type { ElementRef } from '../../contract/element';
import { attributeValue, type Attribute } from '../../model/attribute';
import type { GraphDraft, OperationDraft } from '../../model/builder';
import { groupBy } from '../../model/group-by';
import { NONE, operationLabel, type Graph, type Operation } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import { plainOperator } from '../operator-table';
import { warnOfUnreadable } from '../warnings';
import type { Context } from './context';
import { FLEX_ORIGIN, IMPLIED_CALL, inputNamesOf, operatorOf } from './operators';
import { optionsOf } from './options';
import { describeQuantization } from './quantization';
import type { OperatorEntry, SignatureTable } from './tables';
import { TENSOR_TYPES } from './types';
import { Values } from './values';

export class SubgraphReader {
  private readonly graphs = new Map<number, Graph>();
  /** The signatures, by the index of their subgraph. */
  private readonly signatures: ReadonlyMap<number, SignatureTable[]>;

  constructor(private readonly context: Context) {
    this.signatures = groupBy(context.model.signatures, ({ subgraph }) => subgraph);
  }

  /** Gives the graph of subgraph 0. */
  readAll(): Graph {
    const { subgraphs } = this.context.model;
    const owned = this.ownedSubgraphs();

    // All that can be called exists before the first call is read.
    const outer = [...subgraphs.keys()].filter((index) => !owned.has(index));
    const graphs = outer.map((index) => this.add(index));
    outer.forEach((index, i) => this.fill(graphs[i], index));
    // The remaining subgraphs are used only from within themselves.
    for (const index of subgraphs.keys()) {
      if (!this.graphs.has(index)) this.fill(this.add(index), index);
    }
    return graphs[0];
  }

  /** The subgraphs that are the branch or body of one operation, and have no other use. */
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

// The options by which operators refer to subgraphs.

interface Reference {
  /** The subgraph's role in the operator: `then`, `body`, `branch 2`. */
  readonly role: string;
  readonly index: number;
  /** The operator does nothing but run it, as it would a function. */
  readonly isCall: boolean;
}

const REFERRING = /^(?:(\w+)_)?subgraph(?:_index|_indices)?$|^called_computations$/;
const CALLS = ['subgraph', 'init_subgraph_index', 'decomposition_subgraph_index'];

function referencesOf(entry: OperatorEntry): Reference[] {
  return Object.entries(optionsOf(entry)?.fields ?? {}).flatMap(([field, stored]) => {
    const match = REFERRING.exec(field);
    if (!match) return [];
    const role = match[1] ?? 'computation';
    const isCall = CALLS.includes(field);
    if (!field.endsWith('s')) return [{ role, index: Number(stored ?? 0), isCall }];
    const indexes = Array.isArray(stored) ? (stored as number[]) : [];
    return indexes.map((index, i) => ({ role: `${role} ${i}`, index, isCall }));
  });
}

const OMITTED = -1;
const MAY_BE_HYBRID = /^(CONV_2D|FULLY_CONNECTED|EMBEDDING_LOOKUP|SVDF)$|LSTM|RNN/;

const UNLISTED_OPERATOR = plainOperator('unknown');

/** Reads the entry's inputs and defines its outputs. `position` is its place in its subgraph. */
function draftOperation(
  { model, options, readFlex }: Context,
  values: Values,
  entry: OperatorEntry,
  position: number,
): OperationDraft {
  const code = model.codes.at(entry.code);
  const operator = code ? operatorOf(code, entry) : UNLISTED_OPERATOR;
  const isCustom = operator.origin === 'custom';
  const attributes = options.attributesOf(entry);
  const intermediates = entry.intermediates.flatMap((index) => {
    const table = values.tableAt(index);
    const title = `Intermediate ${values.nameOf(index)}`;
    return table ? describeQuantization(table).map((group) => ({ ...group, title })) : [];
  });
  const resultType = TENSOR_TYPES[values.tableAt(entry.outputs[0])?.type ?? -1];
  const isHybrid = resultType === 'float32' && MAY_BE_HYBRID.test(operator.name);
  const draft: OperationDraft = {
    // Operators have no names. A fused one's result joins those of its parts, the last part first.
    name: values.tableAt(entry.outputs[0])?.name.split(';', 1)[0] ?? '',
    operator,
    inputs: entry.inputs.map((index) =>
      index === OMITTED ? NONE : values.read(index, { isHybrid, isCustom }).id,
    ),
    inputNames: inputNamesOf(entry),
    outputs: entry.outputs.map((index) =>
      index === OMITTED ? NONE : values.define(index, 'result').id,
    ),
    attributes,
    // A recurrent layer uses its activation inside, and not on its result.
    badge: /LSTM|RNN/.test(operator.name) ? undefined : fusedActivation(attributes),
    properties: [
      ...propertyGroup('Operator', [
        ['Index', position],
        ['Version', code?.version],
      ]),
      ...intermediates,
    ],
  };
  return readFlex && operator.origin === FLEX_ORIGIN ? readFlex(draft) : draft;
}

function fusedActivation(attributes: readonly Attribute[]): string | undefined {
  const value = attributeValue(attributes, 'fused_activation_function');
  return typeof value === 'string' && /^(?!NONE$)\w{1,16}$/.test(value) ? `+${value}` : undefined;
}
