import type { Attribute } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import { NONE, type Graph, type Value } from '../../model/model';
import { warnOfUndefined, warnOfUnreadable } from '../faults';
import type { AttributeReader } from './attributes';
import { setConstant } from './constants';
import type { GraphProto, ModelProto, NodeProto } from './messages';
import { firstSetting, operatorNamed, primitiveOf, type Primitive } from './operators';
import { attributeGroup, weightProperties } from './properties';
import type { TensorReader } from './tensors';
import { FUNCTION, MONAD, NOTHING, isResultType, readType, typeOfInfo } from './types';

const REFERENCE = 'REF::';
const CALL = operatorNamed('call');

/** What a node runs: a primitive, a graph, or the function that a value holds. */
interface Target extends Primitive {
  readonly callee?: Graph;
  readonly computed?: Value;
}

/** Reads all of a model's graphs together, since they call one another and share their values. */
export class GraphReader {
  private readonly primitives = new Map<string, Primitive>();
  private readonly graphs = new Map<string, Graph>();
  private readonly values = new Map<string, Value>();
  /** The values that stand for functions in the graph that is being read. */
  private readonly functionValues = new Map<Graph, Value>();
  /** Constants that say nothing: `None` for an argument left out, a monad for no earlier effect. */
  private readonly placeholders = new Set<Value>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly attributes: AttributeReader,
    private readonly tensors: TensorReader,
  ) {}

  /** Returns the entry point. */
  readAll({ graph: entry, functions, primitives }: ModelProto): Graph {
    for (const { name, opType, attribute } of primitives ?? []) {
      const attributes = (attribute ?? []).map((each) => this.attributes.read(each));
      this.primitives.set(name ?? '', primitiveOf(opType ?? '', attributes));
    }
    const parent = functions?.length ? this.builder.addContainer({ name: 'functions' }) : undefined;
    const protos = [entry ?? {}, ...(functions ?? [])];
    const graphs = protos.map((proto, i) =>
      this.builder.addGraph({
        name: proto.name || 'graph',
        ...(i > 0 && { tag: 'function', parent }),
        properties: attributeGroup('Flags', proto.attribute, this.attributes),
      }),
    );
    const results = protos.map((proto, i) => this.declare(proto, graphs[i]));
    protos.forEach((proto, i) => this.readBody(proto, graphs[i], results[i]));
    return graphs[0];
  }

  /** Adds a graph's values, and returns the results of each of its nodes. */
  private declare(proto: GraphProto, graph: Graph): Value[][] {
    const { builder, tensors } = this;
    this.graphs.set(graph.name, graph);
    for (const info of proto.input ?? []) {
      this.define(builder.addValue(graph, info.name ?? '', 'input')).type = typeOfInfo(info);
    }
    for (const parameter of proto.parameter ?? []) {
      const weight = this.define(builder.addWeight(graph, tensors.read(parameter)));
      weight.properties = weightProperties(parameter, this.attributes);
    }
    // A hash table is a weight whose rows are looked up by its keys.
    for (const { name, keyTensor, valueTensor } of proto.mapParameter ?? []) {
      this.define(builder.addWeight(graph, tensors.read(valueTensor ?? {}, name ?? '')));
      builder.addWeight(graph, tensors.read(keyTensor ?? {}, `${name} (keys)`));
    }
    return (proto.node ?? []).map(({ output }) =>
      (output ?? []).map((name) => this.define(builder.addValue(graph, name, 'result'))),
    );
  }

  private readBody(proto: GraphProto, graph: Graph, results: Value[][]): void {
    this.functionValues.clear();
    // Names should be unique in the model. Where they are not, a graph means its own.
    for (const each of results) for (const result of each) this.define(result);
    proto.node?.forEach((node, i) => this.readNode(node, graph, results[i]));
    for (const info of proto.output ?? []) {
      const value = this.use(info.name ?? '', graph);
      value.type ??= typeOfInfo(info);
      graph.outputs.push(value.id);
    }
  }

  private readNode(node: NodeProto, graph: Graph, results: Value[]): void {
    const result: Value | undefined = results[0];
    const own: Attribute[] = [];
    for (const proto of node.attribute ?? []) {
      if (!isResultType(proto)) own.push(this.attributes.read(proto, result?.name));
      else if (result) result.type = readType(proto);
    }
    const { operator, attributes, callee, computed } = this.targetOf(node.opType ?? '', own);
    const held = node.attribute?.find((proto) => !isResultType(proto));
    if (operator.trait === 'constant' && result && held) {
      setConstant(this.builder, result, held, own[0]);
      if (result.type === MONAD || result.type === NOTHING) this.placeholders.add(result);
    }

    const passed = (node.input ?? []).map((name) => this.use(name, graph));
    const inputs = operator.kind === 'control' ? passed : this.withoutPlaceholders(passed);
    const path = node.domain?.split('/') ?? [];
    const operation = this.builder.addOperation(graph, {
      name: path.length > 1 ? (node.domain ?? '') : (node.name ?? ''),
      scope: path.length > 1 ? path.slice(path[0] === 'Default' ? 1 : 0, -1) : undefined,
      operator,
      inputs: (computed ? [computed, ...inputs] : inputs).map((input) => input?.id ?? NONE),
      inputNames: computed && ['function', ...inputs.map((_, i) => String(i))],
      outputs: results.map(({ id }) => id),
      firstSetting: computed ? undefined : firstSetting(operator, inputs),
      attributes,
      callee: callee?.id,
      properties: attributeGroup(
        'Compiler notes',
        node.primalAttr?.length ? node.primalAttr.concat(node.nodeAttr ?? []) : node.nodeAttr,
        this.attributes,
      ),
    });
    warnOfUnreadable(this.builder, operation);
  }

  private targetOf(type: string, own: Attribute[]): Target {
    if (!type.startsWith(REFERENCE)) return primitiveOf(type, own);
    const name = type.slice(REFERENCE.length);
    const shared = this.primitives.get(name);
    if (shared) {
      return own.length > 0 ? { ...shared, attributes: [...shared.attributes, ...own] } : shared;
    }
    const callee = this.graphs.get(name);
    if (callee) return { operator: CALL, attributes: [functionAttribute(callee), ...own], callee };
    const computed = this.values.get(name);
    return computed ? { operator: CALL, attributes: own, computed } : primitiveOf(name, own);
  }

  private withoutPlaceholders(inputs: readonly Value[]): (Value | undefined)[] {
    const given = inputs.map((input) => (this.placeholders.has(input) ? undefined : input));
    while (given.length > 0 && given.at(-1) === undefined) given.pop();
    return given;
  }

  private define(value: Value): Value {
    this.values.set(value.name, value);
    return value;
  }

  private use(name: string, graph: Graph): Value {
    const known = this.values.get(name);
    if (known) return known;
    const passed = this.graphs.get(name);
    if (passed) return this.functionValues.get(passed) ?? this.addFunctionValue(passed, graph);
    const value = this.define(this.builder.addValue(graph, name, 'undefined'));
    warnOfUndefined(this.builder, value);
    return value;
  }

  /** A graph that is passed as a value, as a branch is, gets a box in which it can be opened. */
  private addFunctionValue(passed: Graph, graph: Graph): Value {
    const value = this.builder.addValue(graph, passed.name, 'result');
    value.type = FUNCTION;
    this.functionValues.set(passed, value);
    this.builder.addOperation(graph, {
      name: passed.name,
      operator: operatorNamed('function'),
      inputs: [],
      outputs: [value.id],
      attributes: [functionAttribute(passed)],
      callee: passed.id,
    });
    return value;
  }
}

function functionAttribute({ name }: Graph): Attribute {
  return { name: 'graph', value: name };
}
