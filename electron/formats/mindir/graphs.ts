import type { ModelBuilder } from '../../model/builder';
import { cached } from '../../model/memoize';
import type { Graph, Value } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import type { AttributeReader } from './attributes';
import { REFERENCE, type GraphProto, type ModelProto } from './messages';
import { BodyReader, scopeReader, type ModelContext } from './nodes';
import { primitiveOf } from './operators';
import { attributeGroup, weightProperties } from './properties';
import type { TensorReader } from './tensors';
import { typeOfInfo } from './types';

/** Declares all of a model's graphs and values before it reads any, since they use one another. */
export class GraphReader {
  private readonly graphs = new Map<string, Graph>();
  private readonly values = new Map<string, MutableValue>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly attributes: AttributeReader,
    private readonly tensors: TensorReader,
  ) {}

  /** Returns the entry point. */
  readAll({ graph: entry, functions, primitives }: ModelProto): Graph {
    const { builder, attributes, graphs, values } = this;
    const parent = functions?.length ? builder.addContainer({ name: 'functions' }) : undefined;
    const declared = [entry ?? {}, ...(functions ?? [])].map((proto, i) => {
      const graph = builder.addGraph({
        name: proto.name || 'graph',
        ...(i > 0 && { tag: 'function', parent }),
        properties: attributeGroup('Flags', proto.attribute, attributes),
      });
      return { graph, proto, results: this.declare(proto, graph) };
    });

    const bodies = new Map(declared.map(({ graph, proto }) => [graph, proto]));
    const context: ModelContext = {
      builder,
      attributes,
      graphs,
      values,
      scopeOf: scopeReader(),
      closures: findClosures(bodies, graphs, values),
      primitives: new Map(
        primitives?.map(({ name, opType, attribute }) => [
          name ?? '',
          primitiveOf(opType ?? '', attribute?.map((each) => attributes.read(each)) ?? []),
        ]),
      ),
    };
    for (const { graph, proto, results } of declared) {
      // Names should be unique in the model. Where they are not, a graph means its own.
      if (parent) for (const result of results.flat()) this.define(result);
      new BodyReader(context, graph).read(proto, results);
    }
    return declared[0].graph;
  }

  /** Adds a graph's values, and returns the results of each of its nodes. */
  private declare(proto: GraphProto, graph: Graph): MutableValue[][] {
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

  private define(value: MutableValue): MutableValue {
    this.values.set(value.name, value);
    return value;
  }
}

/**
 * For each function, the values of other graphs that it reads, itself or through the functions
 * that it uses. Weights are left out, since they have no edges.
 */
function findClosures(
  bodies: ReadonlyMap<Graph, GraphProto>,
  graphs: ReadonlyMap<string, Graph>,
  values: ReadonlyMap<string, Value>,
): Map<Graph, Set<Value>> {
  const closures = new Map<Graph, Set<Value>>();
  if (bodies.size === 1) return closures;
  const usersOf = cached<Graph, Set<Graph>>(() => new Set());
  const pending: [Graph, Value][] = [];
  for (const [graph, body] of bodies) {
    for (const name of namesUsedIn(body)) {
      const value = values.get(name);
      const used = graphs.get(name);
      if (value && value.origin !== 'weight') pending.push([graph, value]);
      else if (used) usersOf(used).add(graph);
    }
  }
  for (const [graph, value] of pending) {
    if (value.graph === graph.id || closures.get(graph)?.has(value)) continue;
    closures.set(graph, (closures.get(graph) ?? new Set<Value>()).add(value));
    for (const user of usersOf(graph)) pending.push([user, value]);
  }
  return closures;
}

function* namesUsedIn({ node, output }: GraphProto): Generator<string> {
  for (const { input, opType } of node ?? []) {
    if (opType?.startsWith(REFERENCE)) yield opType.slice(REFERENCE.length);
    yield* input ?? [];
  }
  for (const { name } of output ?? []) yield name ?? '';
}
