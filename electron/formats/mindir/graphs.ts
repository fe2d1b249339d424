import type { ModelBuilder } from '../../model/builder';
import type { Graph } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import type { AttributeReader } from './attributes';
import { findClosures } from './closures';
import type { GraphProto, ModelProto } from './messages';
import { BodyReader, type ModelContext } from './nodes';
import { primitiveOf } from './operators';
import { attributeGroup, weightProperties } from './properties';
import { scopeReader } from './scopes';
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
