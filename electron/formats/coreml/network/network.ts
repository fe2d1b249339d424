import families from '#resources/operators/coreml-network.json';
import type { ElementRef } from '../../../contract/element';
import { NONE, type Graph } from '../../../model/model';
import { NameScope } from '../../../model/name-scope';
import type { MutableValue } from '../../../model/rows';
import { OperatorTable } from '../../operator-table';
import { undefinedValue } from '../../warnings';
import type { Context, Site } from '../context';
import { readEspressoLayers } from '../espresso/layers';
import { describeFeature, interfaceOf, type Interface } from '../features';
import { schema, type LayerProto, type ModelProto, type NetworkProto } from '../messages';
import { readParameters } from '../parameters';
import { stepOf } from '../paths/path';
import type { PathNode } from '../paths/path-node';
import { inputType, outputType } from './blob-types';
import { BlobUsage, innerNetworks, needsEarlier } from './blob-usage';
import { mappingOf } from './mapping';
import { weightLayout } from './weight-shapes';
import { readWeights } from './weights';

const OPERATORS = new OperatorTable(families, {
  mappingOf,
  origin: 'Core ML layers',
  documentationUrl: 'https://apple.github.io/coremltools/mlmodel/Format/NeuralNetwork.html',
});

export function readNetwork(
  context: Context,
  model: ModelProto,
  network: NetworkProto,
  site: Site,
): Graph {
  const { builder, paths } = context;
  const features = interfaceOf(model);
  const graph = builder.addGraph({
    name: stepOf({ type: 'network' }),
    operationTag: 'layer',
    parent: site.parent,
  });
  const place = paths.add(site.place, { type: 'network' }, { kind: 'graph', id: graph.id });
  const reader = new NetworkReader(
    context,
    graph,
    new BlobUsage(network, features),
    new NameScope(),
    place,
  );

  for (const feature of features.input ?? []) {
    const value = reader.define(feature.name ?? '', 'input');
    value.type = inputType(feature, network);
    describeFeature(value, feature);
  }
  const espresso = model.compiled?.espresso;
  if (espresso) readEspressoLayers(context, espresso, graph, place, reader);
  else reader.readLayers(network);
  if (model.neuralNetworkClassifier) reader.addClassification(network, features);
  for (const feature of features.output ?? []) {
    const value = reader.use(feature.name ?? '');
    graph.outputs.push(value.id);
    const isComputed = builder.operations[value.producer]?.operator.trait !== 'implied';
    if (isComputed) value.type ??= outputType(feature, network);
    describeFeature(value, feature);
  }
  return graph;
}

/** Fills one graph. A blob may be written many times, and each writing is a value of its own. */
class NetworkReader {
  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly usage: BlobUsage,
    private readonly scope: NameScope,
    /** Only the layers of the outermost network have Core ML paths. */
    private readonly place?: PathNode,
  ) {}

  readLayers({ layers }: NetworkProto): void {
    for (const layer of layers ?? []) this.readLayer(layer);
  }

  /** No layer writes a classifier's label, so a box stands for what Core ML does to get it. */
  addClassification({ labelProbabilityLayerName }: NetworkProto, features: Interface): void {
    const { predictedFeatureName, predictedProbabilitiesName } = features;
    const { operations, values } = this.context.builder;
    const scores = labelProbabilityLayerName
      ? this.scope.find(labelProbabilityLayerName)
      : values[operations[this.graph.operations.at(-1) ?? NONE]?.outputs[0]];
    const predicted = (features.output ?? []).filter(
      ({ name }) => name === predictedFeatureName || name === predictedProbabilitiesName,
    );
    if (!scores || predicted.length === 0) return;
    this.context.builder.addOperation(this.graph, {
      name: '',
      operator: OPERATORS.get('classify'),
      inputs: [scores.id],
      inputNames: ['probabilities'],
      outputs: predicted.map(({ name }) => this.define(name ?? '', 'result').id),
    });
  }

  define(name: string, origin: 'input' | 'result'): MutableValue {
    return this.scope.define(this.context.builder.addValue(this.graph, name, origin));
  }

  use(name: string): MutableValue {
    const known = this.scope.find(name);
    if (known) return known;
    // A loop's body may read what its condition, or its own last round, has written.
    if (!this.place && this.usage.isWritten(name)) return this.define(name, 'input');
    return this.scope.define(undefinedValue(this.context.builder, this.graph, name));
  }

  private readLayer(layer: LayerProto): void {
    const { builder, notes, paths } = this.context;
    const name = layer.name ?? '';
    const operator = OPERATORS.get(layer.layer ?? 'unknown');
    const type = schema.type('coreml.NeuralNetworkLayer').fields[operator.name]?.resolvedType;
    const { attributes, weights } = readParameters(
      type,
      (layer.layer && layer[layer.layer]) ?? {},
      notes,
    );
    if (layer.isUpdatable) attributes.push({ name: 'isUpdatable', value: true });

    const inputs = (layer.input ?? []).map((blob) => ({ label: 'input', value: this.use(blob) }));
    // A blob that a branch or a loop may leave unchanged passes through it.
    const escaping = this.usage.escaping(layer, (blob) => this.scope.find(blob) !== undefined);
    for (const blob of escaping.filter((each) => !this.usage.isAlwaysWritten(layer, each))) {
      const value = this.scope.find(blob);
      if (value) inputs.push({ label: 'before', value });
    }
    const results = [...(layer.output ?? []), ...escaping].map((blob) =>
      builder.addValue(this.graph, blob, 'result'),
    );
    layer.outputTensor?.slice(0, results.length).forEach(({ dimValue }, i) => {
      const shape = dimValue?.map((size) => (size.isNegative() ? null : size.toNumber()));
      if (shape?.length) results[i].type = { kind: 'tensor', elementType: undefined, shape };
    });

    for (const { name: label, proto } of weights) {
      const tensor = readWeights(`${name}.${label}`, weightLayout(layer, label), proto, notes);
      if (!tensor) continue;
      if (operator.trait === 'constant' && results[0]) builder.setTensor(results[0], tensor);
      else inputs.push({ label, value: builder.addWeight(this.graph, tensor) });
    }

    const { id } = builder.addOperation(this.graph, {
      name,
      operator,
      inputs: inputs.map(({ value }) => value.id),
      inputNames: inputs.map(({ label }) => label),
      outputs: results.map((result) => result.id),
      attributes,
    });
    const element: ElementRef = { kind: 'operation', id };
    if (this.place && name) paths.add(this.place, { type: 'layer', name }, element);
    if (!layer.layer)
      builder.warn(`The layer “${name}” is of a type that Netloupe does not know.`, element);
    this.readInnerNetworks(layer, element, escaping);
    for (const result of results) this.scope.define(result);
  }

  private readInnerNetworks(
    layer: LayerProto,
    parent: ElementRef,
    escaping: readonly string[],
  ): void {
    for (const [name, network] of innerNetworks(layer)) {
      const graph = this.context.builder.addGraph({ name, operationTag: 'layer', parent });
      const scope = new NameScope(this.scope);
      const reader = new NetworkReader(this.context, graph, this.usage, scope);
      // A blob that a loop changes is another in each iteration than it was before the loop.
      for (const blob of layer.loop ? escaping : []) {
        if (this.scope.find(blob) && needsEarlier(network, blob)) reader.define(blob, 'input');
      }
      reader.readLayers(network);
      for (const blob of new Set([layer.loop?.conditionVar ?? '', ...escaping])) {
        const value = scope.own(blob);
        if (value?.origin === 'result') graph.outputs.push(value.id);
      }
    }
  }
}
