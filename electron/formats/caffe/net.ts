import { formatAttribute, type Attribute } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import type { Graph, OperationId, PropertyGroup, Value } from '../../model/model';
import { parameterName, type Operator } from '../../model/operator';
import { binding, propertyGroup } from '../../model/properties';
import { warnOfUnreadable } from '../warnings';
import { Blobs } from './blobs';
import type { Layer, Net } from './layers';
import { altersShapes } from './mapping';
import { sizesOf, type BlobMessage } from './messages';
import { oldestOperatorOf, operatorOf, typeOf, withoutShapeRule } from './operators';
import type { Partner } from './pairing';
import { ALWAYS, onlyPhaseOf, type Presence } from './phases';
import { tensorOfBlob } from './tensors';

const OLD_INPUT_RANK = 4;
const MAX_ITEMS_IN_TEXT = 16;
/** These layers take a second input in place of their first weight. */
const WEIGHT_OR_INPUT = ['Scale', 'Bias'];

/** Fills a graph with a net's inputs and layers. */
export class NetReader {
  /** The layers that no file gives blobs for, with the names under which they would share them. */
  readonly weightless = new Map<OperationId, readonly string[]>();
  private readonly blobs: Blobs;
  /** A layer that is written once for each phase has the same weights in both. */
  private readonly weights = new Map<BlobMessage, Value>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly graph: Graph,
    private readonly net: Net,
    private readonly partner: Partner | undefined,
  ) {
    this.blobs = new Blobs(builder, graph);
  }

  /** Gives the net's outputs, which no file states. */
  read(layers: readonly Layer[]): Value[] {
    const { input, inputShape, inputDim } = this.net.message;
    input?.forEach((name, i) => {
      const sizes = inputDim?.slice(i * OLD_INPUT_RANK, (i + 1) * OLD_INPUT_RANK);
      const oldShape = sizes?.length === OLD_INPUT_RANK ? sizes : undefined;
      this.addInput(name, ALWAYS, inputShape?.[i] ? sizesOf(inputShape[i]) : oldShape);
    });
    scopesOf(layers).forEach((scope, i) => this.addLayer(layers[i], scope));
    const outputs = this.blobs.unread();
    for (const { id } of outputs) this.graph.outputs.push(id);
    return outputs;
  }

  private addInput(name: string, presence: Presence, sizes: number[] | undefined): Value {
    const value = this.blobs.write(name, presence, 'input');
    const shape = sizes?.map((size) => (size < 0 ? null : size));
    value.type = { kind: 'tensor', elementType: 'float32', shape };
    return value;
  }

  private addLayer(layer: Layer, scope: readonly string[] | undefined): void {
    const { name, tops, presence, inputShapes } = layer;
    const usual = (layer.generation === 'V0' ? oldestOperatorOf : operatorOf)(layer.type);
    const isAltered = altersShapes(typeOf(layer.type), layer.forkSettings);
    const operator = isAltered ? withoutShapeRule(usual) : usual;
    const isInput = operator.trait === 'terminal';
    const bottoms = isInput
      ? tops.map((top, i) =>
          this.addInput(top, presence, inputShapes[inputShapes.length > 1 ? i : 0]),
        )
      : layer.bottoms.map((bottom) => this.blobs.read(bottom, presence));
    const weights = this.weightsOf(layer);

    const operation = this.builder.addOperation(this.graph, {
      name,
      scope,
      operator,
      inputs: [...bottoms, ...weights].map(({ id }) => id),
      inputNames: inputNamesOf(layer, operator, weights.length),
      outputs: isInput ? [] : tops.map((top) => this.blobs.write(top, presence, 'result').id),
      attributes: layer.attributes,
      badge: onlyPhaseOf(presence),
      properties: binding(asProperties('Training', layer.training), (name) => name === 'phase'),
    });
    warnOfUnreadable(this.builder, operation);
    const isPaired = weights.length > 0 || this.partner?.layers.has(name);
    if (!isPaired) this.weightless.set(operation.id, layer.sharedNames);
  }

  private weightsOf(layer: Layer): Value[] {
    const { partner } = this;
    const { blobs = [] } = (partner ? partner.layers.get(layer.name) : layer) ?? {};
    return blobs.map((blob, position) => {
      const sharedName = layer.sharedNames[position] || undefined;
      const known = this.weights.get(blob);
      if (known) return known;
      const tensor = tensorOfBlob(blob, (partner?.net ?? this.net).notes, {
        name: `${layer.name}:${position}`,
        storage: partner ? `in ${partner.fileName}` : 'with its layer',
        place: sharedName,
      });
      const value = this.builder.addWeight(this.graph, tensor);
      value.properties = propertyGroup('Blob', [['Shared as', sharedName]]);
      this.weights.set(blob, value);
      return value;
    });
  }
}

export function asProperties(title: string, attributes: readonly Attribute[]): PropertyGroup[] {
  const facts = attributes.map(
    (attribute) => [attribute.name, formatAttribute(attribute, MAX_ITEMS_IN_TEXT)] as const,
  );
  return propertyGroup(title, facts);
}

/** The operator's parameters are one input and then the weights. Undefined if that holds here. */
function inputNamesOf(
  { type, bottoms }: Layer,
  { kind, inputs }: Operator,
  weights: number,
): string[] | undefined {
  const takesWeights = weights > 0 || kind === 'layer';
  const isUsual = bottoms.length === 1 && inputs.length > 1;
  if (!takesWeights || isUsual || WEIGHT_OR_INPUT.includes(typeOf(type))) return undefined;
  return [
    ...bottoms.map((_, i) => (bottoms.length > 1 ? `input[${i}]` : 'input')),
    ...Array.from({ length: weights }, (_, i) =>
      kind === 'layer' ? parameterName(inputs, i + 1) : `blobs[${i}]`,
    ),
  ];
}

// Modules are a habit of naming, `conv3_1/expand`, which layers that work in place often break.

type Scope = readonly string[] | undefined;

/** For each layer, the modules that it lies in, or undefined if its name does not tell. */
function scopesOf(layers: readonly Layer[]): Scope[] {
  const modules = new Set(layers.map(({ name }) => name.split('/').slice(0, -1).join('/')));
  const ofBlobs = new Map<string, Scope>();

  function stated({ name, type }: Layer): Scope {
    // Caffe names a Split by joining the names of a blob and a layer.
    if (name === '' || typeOf(type) === 'Split') return undefined;
    const parts = name.split('/');
    if (parts.length > 1) return parts.slice(0, -1);
    return modules.has(name) ? parts : undefined;
  }

  return layers.map((layer) => {
    const { bottoms, tops } = layer;
    const isInPlace = tops.length > 0 && tops[0] === bottoms[0];
    const scope = (isInPlace ? ofBlobs.get(tops[0]) : undefined) ?? stated(layer);
    for (const top of tops) ofBlobs.set(top, scope);
    return scope;
  });
}
