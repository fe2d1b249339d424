import type { ModelBuilder } from '../../model/builder';
import { NONE, type Declaration, type Graph, type Operation, type Value } from '../../model/model';
import type { Operator } from '../../model/operator';
import type { AttributeReader } from './attributes';
import { isBookkeeping } from './bookkeeping';
import type { Facts } from './facts';
import { CONTROL, parseLink, type Link } from './links';
import { attrOf, integerAttr, type GraphDef, type OpDef } from './messages';
import { FUSED, type Operators } from './operators';
import { fusedNames, scopesOf } from './scopes';
import { absentTensor, type TensorReader } from './tensors';
import { readType } from './types';

export interface GraphContext {
  readonly builder: ModelBuilder;
  readonly operators: Operators;
  readonly tensors: TensorReader;
  readonly attributes: AttributeReader;
  readonly facts: Facts;
  /** The constants whose data the file leaves out. */
  readonly absentWeights: Value[];
}

/** An operator of the file while its edges are being found. */
interface Node {
  readonly op: OpDef;
  readonly operator: Operator;
  /** The names of the operations that it was fused from, if its own name is made of them. */
  readonly parts: readonly string[];
  /** Undefined for a slot that is not connected. */
  readonly inputs: (Value | undefined)[];
  readonly results: Value[];
  readonly awaited: number[];
}

/** No operator has more results than this that its file does not describe. */
const MOST_UNDESCRIBED = 1024;

/** Reads one graph, without the subgraphs of its operators. */
export class GraphReader {
  private readonly indexes = new Map<string, number>();
  private readonly undefinedValues = new Map<string, Value>();
  private nodes: Node[] = [];

  constructor(
    private readonly context: GraphContext,
    private readonly graph: Graph,
  ) {}

  /** Operators come in any order, so all their results are made before any is looked up. */
  read(definition: GraphDef): { operations: Operation[]; outputs: Declaration[] } {
    this.nodes = (definition.op ?? []).map((op, index) => this.define(op, index));
    for (const node of this.nodes) this.connect(node);
    const outputs = this.readOutputs(definition);
    if (this.graph.owner !== NONE) this.orderInputs();

    const scopes = scopesOf(this.nodes.map(({ op, parts }) => parts[0] ?? op.name ?? ''));
    const operations = this.nodes.map((node, index) => this.addOperation(node, scopes[index]));
    this.nodes.forEach(({ awaited }, index) => {
      if (awaited.length === 0) return;
      const ids = awaited.map((each) => operations[each].id);
      this.context.builder.setControlInputs(operations[index], ids);
    });
    return { operations, outputs };
  }

  private define(op: OpDef, index: number): Node {
    const parts = fusedNames(op);
    const operator = this.context.operators.of(op, parts.length > 0);
    const node: Node = { op, operator, parts, inputs: [], results: [], awaited: [] };
    if (!this.indexes.has(op.name ?? '')) this.indexes.set(op.name ?? '', index);

    const least = isData(node) || operator.trait === 'constant' ? 1 : 0;
    const described = op.type === 'NetOutput' ? 0 : (op.outputDesc?.length ?? 0);
    this.addResults(node, isData(node) ? 1 : Math.max(least, described));
    if (operator.trait === 'constant') this.addData(op, node.results[0]);
    return node;
  }

  /** Inputs and constants go by their operator's name, as they do in the toolkit's options. */
  private addResults(node: Node, count: number): void {
    const { builder, facts } = this.context;
    const { op, operator, results } = node;
    for (let port = results.length; port < count; port++) {
      const isInput = port === 0 && isData(node);
      const isPlain = isInput || (port === 0 && operator.trait === 'constant');
      const name = `${op.name ?? ''}${isPlain ? '' : `:${port}`}`;
      const value = builder.addValue(this.graph, name, isInput ? 'input' : 'result');
      const descriptor = op.outputDesc?.[port];
      value.type = readType(descriptor);
      if (descriptor) value.properties = facts.ofValue(descriptor);
      results.push(value);
    }
  }

  /** The tensor's own descriptor counts: in HiAI files, that of the result has a dummy shape. */
  private addData(op: OpDef, value: Value): void {
    const { builder, tensors, absentWeights } = this.context;
    const definition = attrOf(op, 'value')?.t;
    const tensor = definition && tensors.read(value.name, definition);
    const own = definition?.desc?.dtype ? definition.desc : undefined;
    const descriptor = own ?? op.outputDesc?.[0] ?? {};
    if (tensor) {
      builder.setTensor(value, tensor);
    } else {
      value.tensor = absentTensor(value.name, descriptor);
      absentWeights.push(value);
    }
    value.type = readType(descriptor);
  }

  private connect(node: Node): void {
    const { op, inputs, awaited } = node;
    // `Data` reads the input that it marks, in the place of its one unconnected slot.
    if (isData(node)) inputs.push(node.results[0]);
    for (const text of op.input ?? []) {
      const link = parseLink(text);
      if (link.port === CONTROL) {
        const index = this.indexes.get(link.producer);
        if (index !== undefined) awaited.push(index);
        else
          this.context.builder.warn(
            `“${op.name}” waits for “${link.producer}”, which is not in its graph.`,
          );
      } else if (text !== '') {
        const value = this.resultAt(link) ?? this.undefinedValue(text);
        value.type ??= readType(op.inputDesc?.[inputs.length]);
        inputs.push(value);
      } else if (!isData(node)) {
        inputs.push(undefined);
      }
    }
  }

  /** The briefest dumps describe no results, which then show only by being read. */
  private resultAt({ producer, port }: Link): Value | undefined {
    const node: Node | undefined = this.nodes[this.indexes.get(producer) ?? NONE];
    if (node && port < MOST_UNDESCRIBED) this.addResults(node, port + 1);
    return node?.results[port];
  }

  private undefinedValue(name: string): Value {
    const { builder } = this.context;
    let value = this.undefinedValues.get(name);
    if (!value) {
      this.undefinedValues.set(name, (value = builder.addValue(this.graph, name, 'undefined')));
      builder.warn(`“${name}” is read, but nothing in its graph gives it.`, {
        kind: 'value',
        id: value.id,
      });
    }
    return value;
  }

  /** The graph's own list is empty or repeats itself in many files, so it is the last resort. */
  private readOutputs({ output }: GraphDef): Declaration[] {
    const declarations: Declaration[] = [];
    const add = (name: string, value: Value, type = value.type): void => {
      if (!this.graph.outputs.includes(value.id)) this.graph.outputs.push(value.id);
      declarations.push({ name, type });
    };
    const sinks = this.nodes.filter(({ op }) => op.type === 'NetOutput');
    for (const { op, inputs } of sinks) {
      const names = (op.input ?? []).filter((text) => parseLink(text).port !== CONTROL);
      inputs.forEach(
        (value, port) => value && add(names[port], value, readType(op.inputDesc?.[port])),
      );
    }
    for (const name of sinks.length > 0 ? [] : new Set(output)) {
      const link = parseLink(name);
      if (link.port !== CONTROL) add(name, this.resultAt(link) ?? this.undefinedValue(name));
    }
    return declarations;
  }

  /** A subgraph's inputs stand in the order of its owner's. */
  private orderInputs(): void {
    const places = new Map<number, number>();
    for (const { op, results } of this.nodes.filter(isData)) {
      places.set(
        results[0].id,
        integerAttr(op, '_parent_node_index') ?? integerAttr(op, 'index') ?? 0,
      );
    }
    this.graph.inputs.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
  }

  private addOperation(node: Node, scope: readonly string[] | undefined): Operation {
    const { builder, attributes, facts } = this.context;
    const { op, operator, parts, inputs, results } = node;
    const holdsTensor = operator.trait === 'constant';
    const entries = (op.attr ?? []).filter(
      ({ key, value }) =>
        !isBookkeeping(key ?? '') && !(holdsTensor && key === 'value' && value?.t),
    );
    const own = attributes.read(entries, operator.name);
    if (parts.length > 0) own.unshift({ name: FUSED, value: parts.map(withoutScope).join(' + ') });
    const operation = builder.addOperation(this.graph, {
      name: op.name ?? '',
      scope,
      operator,
      inputs: inputs.map((value) => value?.id ?? NONE),
      outputs: results.filter(({ origin }) => origin === 'result').map(({ id }) => id),
      attributes: own,
      properties: facts.ofCall(node),
    });
    for (const { name, value } of operation.attributes) {
      if (typeof value !== 'object' || Array.isArray(value) || value.kind !== 'unreadable')
        continue;
      const message = `The attribute “${name}” of “${operation.name}” cannot be read: ${value.fault}.`;
      builder.warn(message, { kind: 'operation', id: operation.id });
    }
    return operation;
  }
}

function withoutScope(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

function isData({ op }: Node): boolean {
  return op.type === 'Data';
}
