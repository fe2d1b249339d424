import type { Attribute } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import { cached } from '../../model/memoize';
import { NONE, type Declaration, type Graph, type Operation, type Value } from '../../model/model';
import type { Operator } from '../../model/operator';
import type { MutableValue } from '../../model/rows';
import { shapeIn, tensorIn } from '../../model/value-type';
import { warnOfUnreadable } from '../warnings';
import type { AttributeReader } from './attributes';
import { isBookkeeping, type Facts } from './facts';
import { CONTROL, attrOf, integerAttr, parseLink } from './messages';
import type { AttrEntry, GraphDef, Link, OpDef } from './messages';
import { FUSED, operatorOf } from './operators';
import { fusedNames, isFusedKernel, scopesOf } from './scopes';
import { absentTensor, type TensorReader } from './tensors';
import { readType } from './types';

/** The parts of the model that reading a graph needs. */
export interface GraphContext {
  readonly builder: ModelBuilder;
  readonly tensors: TensorReader;
  readonly attributes: AttributeReader;
  readonly facts: Facts;
  /** The constants whose data the file leaves out. */
  readonly absentWeights: Value[];
}

/** No operator has more results than this that its file does not describe. */
const MAX_UNDESCRIBED = 1024;

/** Reads one graph, without the subgraphs of its operators. */
export class GraphReader {
  private readonly indexes = new Map<string, number>();
  private readonly undefinedValue = cached((name: string) => {
    const value = this.context.builder.addValue(this.graph, name, 'undefined');
    const message = `“${name}” is read, but nothing in its graph gives it.`;
    this.context.builder.warnOfDefect(message, { kind: 'value', id: value.id });
    return value;
  });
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
    dropPlaceholders(this.nodes);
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
    const operator = operatorOf(op, parts.length > 0);
    const node: Node = { op, operator, parts, inputs: [], results: [], awaited: [] };
    if (!this.indexes.has(op.name ?? '')) this.indexes.set(op.name ?? '', index);

    const min = isData(node) || operator.trait === 'constant' ? 1 : 0;
    const described = op.type === 'NetOutput' ? 0 : (op.outputDesc?.length ?? 0);
    this.addResults(node, isData(node) ? 1 : Math.max(min, described));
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
  private addData(op: OpDef, value: MutableValue): void {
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
    const { op, inputs } = node;
    // `Data` reads the input that it marks, in the place of its one unconnected slot.
    if (isData(node)) inputs.push(node.results[0]);
    for (const text of op.input ?? []) {
      const link = parseLink(text);
      if (link.port === CONTROL) {
        this.addWait(node, link);
      } else if (text !== '') {
        const value = this.resultAt(link) ?? this.undefinedValue(text);
        value.type ??= readType(op.inputDesc?.[inputs.length]);
        inputs.push(value);
      } else if (!isData(node)) {
        inputs.push(undefined);
      }
    }
  }

  private addWait({ op, awaited }: Node, { producer }: Link): void {
    const { builder } = this.context;
    const index = this.indexes.get(producer);
    if (index !== undefined) awaited.push(index);
    else builder.warn(`“${op.name}” waits for “${producer}”, which is not in its graph.`);
  }

  private addOperation(node: Node, scope: readonly string[] | undefined): Operation {
    const { builder, facts, tensors } = this.context;
    const { op, operator, parts, inputs, results } = node;
    const operation = builder.addOperation(this.graph, {
      name: op.name ?? '',
      scope,
      operator,
      inputs: inputs.map((value) => value?.id ?? NONE),
      outputs: results.filter(({ origin }) => origin === 'result').map(({ id }) => id),
      attributes: ownAttributes(this.context, node),
      // The model keeps this, so it has nothing else of the node, and no spare room.
      properties: facts.ofCall({
        op,
        operator,
        inputs: inputs.slice(),
        isCompiled: tensors.contents.weights !== undefined || Boolean(op.outputI?.length),
        isFused: parts.length > 0 || isFusedKernel(op),
      }),
    });
    warnOfUnreadable(builder, operation, `“${op.name ?? ''}”`);
    return operation;
  }

  /** The briefest dumps describe no results, which then show only by being read. */
  private resultAt({ producer, port }: Link): MutableValue | undefined {
    const node: Node | undefined = this.nodes[this.indexes.get(producer) ?? NONE];
    if (node && port < MAX_UNDESCRIBED) this.addResults(node, port + 1);
    return node?.results[port];
  }

  /** The graph's own list is empty or repeats itself in many files, so it is the last resort. */
  private readOutputs({ output }: GraphDef): Declaration[] {
    const declarations: Declaration[] = [];
    const add = (name: string, value: MutableValue, type = value.type): void => {
      this.graph.outputs.push(value.id);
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
      const place = integerAttr(op, '_parent_node_index') ?? integerAttr(op, 'index');
      places.set(results[0].id, place ?? 0);
    }
    this.graph.inputs.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
  }
}

/** Until the compiler has inferred shapes, results have the default descriptor: a scalar of float32. */
function dropPlaceholders(nodes: readonly Node[]): void {
  const isScalar = ({ type }: Value): boolean => shapeIn(type)?.length === 0;
  const computed = nodes.filter((node) => !isData(node) && node.operator.trait !== 'constant');
  const results = computed.flatMap((node) => node.results);
  const isUninferred =
    computed.some(
      ({ operator, results }) => operator.kind === 'layer' && results.slice(0, 1).some(isScalar),
    ) ||
    (results.every(isScalar) &&
      !nodes.filter(isData).every((node) => node.results.every(isScalar)));
  if (!isUninferred) return;
  for (const value of results.filter(isScalar)) {
    const type = tensorIn(value.type);
    const elementType = type?.elementType === 'float32' ? undefined : type?.elementType;
    value.type = { ...type, kind: 'tensor', elementType, shape: undefined };
  }
}

function isData({ op }: Node): boolean {
  return op.type === 'Data';
}

/** An operator of the file while its edges are being found. */
interface Node {
  readonly op: OpDef;
  readonly operator: Operator;
  /** The names of the operations that it was fused from, if its own name is made of them. */
  readonly parts: readonly string[];
  /** An input is undefined for a slot that is not connected. */
  readonly inputs: (Value | undefined)[];
  readonly results: MutableValue[];
  readonly awaited: number[];
}

/** An operation's attributes, without the compiler's bookkeeping and a constant's tensor. */
function ownAttributes({ attributes }: GraphContext, { op, operator, parts }: Node): Attribute[] {
  const isResult = ({ key, value }: AttrEntry): boolean =>
    operator.trait === 'constant' && key === 'value' && Boolean(value?.t);
  const entries = (op.attr ?? []).filter(
    (entry) => !isBookkeeping(entry.key ?? '') && !isResult(entry),
  );
  const own = attributes.read(entries, operator.name);
  if (parts.length === 0) return own;
  const names = parts.map((name) => name.slice(name.lastIndexOf('/') + 1));
  return [{ name: FUSED, value: names.join(' + ') }, ...own];
}
