import type { ElementRef } from '../../contract/element';
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { ModelBuilder } from '../../model/builder';
import { NONE, type Graph, type Operation, type Value, type ValueId } from '../../model/model';
import { operationLabel } from '../../model/structure';
import type { FunctionTable } from './functions';
import type { GraphProto, NodeProto, ValueInfoProto } from './messages';
import { scopeOf } from './module-scopes';
import { NameScope } from '../../model/name-scope';
import type { NodeAttributeReader, NodeAttributes } from './node-attributes';
import { STANDARD_DOMAIN, domainName, type Opsets } from './operators';
import { graphProperties, nodeProperties, valueProperties } from './properties';
import type { TensorReader } from './tensors';
import { completeType, readType } from './types';

/** What all the graphs of one model or function share. */
export interface GraphContext {
  readonly builder: ModelBuilder;
  readonly notes: DecodingNotes;
  readonly tensors: TensorReader;
  readonly attributes: NodeAttributeReader;
  readonly functions: FunctionTable;
  readonly opsets: Opsets;
  /** Up to IR 3 every weight had to be listed as an input, so being listed meant nothing. */
  readonly listedWeightsAreDefaults: boolean;
}

/** Fills one graph, turning ONNX's edges by name into values. */
export class GraphReader {
  readonly scope: NameScope;
  private hasRepeats = false;

  constructor(
    private readonly context: GraphContext,
    private readonly graph: Graph,
    private readonly outer?: NameScope,
  ) {
    this.scope = new NameScope(outer);
  }

  read(proto: GraphProto): void {
    this.readWeights(proto);
    for (const info of proto.input ?? []) this.readInput(info);
    this.readNodes(proto.node ?? []);
    for (const info of proto.output ?? []) {
      const value = this.use(info.name ?? '');
      this.graph.outputs.push(value.id);
      // What a branch says of an outer value may hold in that branch only.
      if (value.graph === this.graph.id) this.describe(value, info);
    }
    for (const info of proto.valueInfo ?? []) {
      const value = this.scope.own(info.name ?? '');
      if (value) this.describe(value, info);
    }
  }

  private readWeights(proto: GraphProto): void {
    const { builder, tensors } = this.context;
    for (const initializer of proto.initializer ?? []) {
      const value = builder.addWeight(this.graph, tensors.dense(initializer));
      if (initializer.docString || initializer.metadataProps?.length) {
        value.properties = valueProperties(initializer);
      }
      this.introduce(value);
    }
    for (const initializer of proto.sparseInitializer ?? []) {
      this.introduce(builder.addWeight(this.graph, tensors.sparse(initializer)));
    }
  }

  private readInput(info: ValueInfoProto): void {
    const name = info.name ?? '';
    const weight = this.scope.own(name);
    if (weight?.origin === 'weight') {
      weight.isOverridable = this.context.listedWeightsAreDefaults;
      return;
    }
    const value = this.context.builder.addValue(this.graph, name, 'input');
    this.introduce(value);
    this.describe(value, info);
  }

  private readNodes(nodes: readonly NodeProto[]): void {
    // Results come first, because nodes are often not in an order in which they could run.
    const results = nodes.map((node) => (node.output ?? []).map((name) => this.addResult(name)));
    const fixed = this.hasRepeats ? lastConstants(nodes, results) : undefined;
    for (const value of fixed?.values() ?? []) this.scope.define(value);
    nodes.forEach((node, i) => {
      this.readNode(node, results[i]);
      // Where a name is written twice, later readers get the later result.
      if (!fixed) return;
      for (const value of results[i]) if (value && !fixed.has(value.name)) this.scope.define(value);
    });
  }

  private addResult(name: string): Value | undefined {
    if (name === '') return undefined;
    const value = this.context.builder.addValue(this.graph, name, 'result');
    if (this.scope.own(name)) this.warnOfRepeat(value);
    else this.scope.define(value);
    return value;
  }

  /** Of several weights or inputs with one name, the last is the one that is read. */
  private introduce(value: Value): void {
    if (value.name !== '' && this.scope.own(value.name)) this.warnOfRepeat(value);
    this.scope.define(value);
  }

  private warnOfRepeat(value: Value): void {
    this.hasRepeats = true;
    this.context.builder.warnOfDefect(`“${value.name}” is defined more than once.`, refer(value));
  }

  private readNode(node: NodeProto, results: readonly (Value | undefined)[]): void {
    const { builder, functions, opsets } = this.context;
    const domain = domainName(node.domain);
    const callee = functions.calledBy(node);
    const operator = callee?.operator ?? opsets.operator(domain, node.opType ?? '');

    const isStandard = !callee && domain === STANDARD_DOMAIN;
    const held = this.context.attributes.read(node.attribute, isStandard);

    const operation = builder.addOperation(this.graph, {
      name: node.name ?? '',
      scope: scopeOf(node),
      operator,
      inputs: (node.input ?? []).map((name) => this.argument(name, results)),
      outputs: results.map((value) => value?.id ?? NONE),
      attributes: held.attributes,
      callee: callee?.graph.id,
      properties: nodeProperties(node),
    });

    const constant = operator.trait === 'constant' ? held.constant : undefined;
    if (constant && results[0]) builder.setTensor(results[0], constant);
    else this.warnOfFaults(operation, held);
    this.readSubgraphs(operation, held);
  }

  private warnOfFaults(operation: Operation, { faults }: NodeAttributes): void {
    for (const [name, fault] of faults) {
      this.context.builder.warn(
        `The attribute “${name}” of ${operationLabel(operation)} cannot be read: ${fault}.`,
        { kind: 'operation', id: operation.id },
      );
    }
  }

  private readSubgraphs(owner: Operation, { subgraphs }: NodeAttributes): void {
    for (const [name, proto] of subgraphs) {
      const graph = this.context.builder.addGraph({
        name,
        parent: { kind: 'operation', id: owner.id },
        properties: graphProperties(proto),
      });
      new GraphReader(this.context, graph, this.scope).read(proto);
    }
  }

  private argument(name: string, results: readonly (Value | undefined)[]): ValueId {
    if (name === '') return NONE;
    const value = this.use(name);
    // In a subgraph, `x = Relu(x)` reads the outer x, which it then hides.
    const hidden = this.outer && results.includes(value) ? this.outer.find(name) : undefined;
    return (hidden ?? value).id;
  }

  /** The value that a name stands for here. A name that stands for nothing gets one, marked so. */
  private use(name: string): Value {
    const known = this.scope.find(name);
    if (known) return known;
    const value = this.context.builder.addValue(this.graph, name, 'undefined');
    this.context.builder.warnOfDefect(`“${name}” is read, but nothing defines it.`, refer(value));
    this.scope.define(value);
    return value;
  }

  /** The first type stated for a value holds, and later ones fill its gaps. Data overrules all. */
  private describe(value: Value, info: ValueInfoProto): void {
    const fault = this.context.notes.damage(info);
    if (fault) {
      const message = `The type of “${value.name}” cannot be read: ${fault}.`;
      this.context.builder.warn(message, refer(value));
      return;
    }
    if (!value.tensor) value.type = completeType(value.type, readType(info.type));
    if (value.properties.length === 0) value.properties = valueProperties(info);
  }
}

/** Runtimes turn constants into weights, so of those with one name all readers get the last. */
function lastConstants(
  nodes: readonly NodeProto[],
  results: readonly (readonly (Value | undefined)[])[],
): Map<string, Value> {
  const last = new Map<string, Value>();
  const computed = new Set(
    nodes.flatMap((node) => (node.opType === 'Constant' ? [] : (node.output ?? []))),
  );
  for (const value of results.flat())
    if (value && !computed.has(value.name)) last.set(value.name, value);
  return last;
}

function refer({ id }: Value): ElementRef {
  return { kind: 'value', id };
}
