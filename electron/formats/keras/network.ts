// A model's config as layers and their calls, alike for Sequential and Functional models.
import { asArray, asObject, asString, isObject, type JsonObject } from '../../io/json';
import { checkLimit } from '../../io/limits';
import type { TensorType } from '../../model/value-type';
import { Reference, readCall, readReferences, tensorType, type Call } from './calls';
import { isCustom, serialized, type Serialized } from './serialized';

export interface Layer extends Serialized {
  readonly name: string;
  /** An `operation` is a function of `keras.ops`, which is listed like a layer. */
  readonly origin: 'layer' | 'operation' | 'custom';
  readonly json: JsonObject;
  readonly calls: readonly Call[];
  /** Its layers, if it is a model that lists them. */
  readonly network?: Network;
  /** Set for an input layer. */
  readonly inputType?: TensorType;
}

export interface Network {
  readonly layers: readonly Layer[];
  readonly inputs: readonly Reference[];
  readonly outputs: readonly Reference[];
}

/** Undefined for a subclassed model, whose graph is Python code. */
export function readNetwork(json: JsonObject, depth = 0): Network | undefined {
  const { className, config } = serialized(json);
  const listed = Array.isArray(json.config) ? json.config : config.layers;
  const isFunctional = config.output_layers !== undefined;
  if (!Array.isArray(listed) || !(isFunctional || className === 'Sequential')) return undefined;
  checkLimit('subgraphDepth', depth);
  const layers = listed.filter(isObject).map((each) => readLayer(each, depth));
  if (!isFunctional) return layers.length > 0 ? chain(layers, json) : undefined;

  const names = new Set(layers.map(({ name }) => name));
  const withCalls = layers.map((layer) => ({
    ...layer,
    calls: asArray(layer.json.inbound_nodes).map((node) =>
      readCall(node, (name) => names.has(name)),
    ),
  }));
  const [inputs, outputs] = [config.input_layers, config.output_layers].map(readReferences);
  return { layers: withCalls, inputs, outputs };
}

function readLayer(json: JsonObject, depth: number): Layer {
  const { className, config } = serialized(json);
  return {
    className,
    config,
    json,
    name: asString(json.name) || asString(config.name) || className,
    origin: originOf(json),
    calls: [],
    network: readNetwork(json, depth + 1),
    inputType: className === 'InputLayer' ? inputTypeIn(config) : undefined,
  };
}

export function originOf(json: JsonObject): Layer['origin'] {
  if (isCustom(json)) return 'custom';
  if (json.module !== undefined)
    return /\.ops\b/.test(asString(json.module)) ? 'operation' : 'layer';
  // Keras 3 writes no modules into a legacy file. There, only layers say whether they are trained.
  const isOfKeras3 = asObject(asArray(json.inbound_nodes)[0]).args !== undefined;
  return isOfKeras3 && serialized(json).config.trainable === undefined ? 'operation' : 'layer';
}

function inputTypeIn(config: JsonObject): TensorType {
  const dtype = config.input_dtype ?? config.dtype;
  return tensorType(dtype, config.batch_shape ?? config.batch_input_shape);
}

/** A Sequential model, as if it were a Functional one. */
function chain(listed: readonly Layer[], json: JsonObject): Network {
  const all = listed[0].inputType ? listed : [impliedInput(listed[0], json), ...listed];
  // A layer that is added twice is listed twice.
  const layers = new Map<string, Layer & { calls: Call[] }>();
  const results: Reference[] = [];
  for (const each of all) {
    const isAgain = layers.get(each.name)?.className === each.className;
    const name = isAgain || !layers.has(each.name) ? each.name : `${each.name}_${results.length}`;
    const layer = layers.get(name) ?? { ...each, name, calls: [] };
    const call = layer.calls.length;
    if (results.length > 0) layer.calls.push({ positional: results.slice(-1), keywords: {} });
    layers.set(name, layer);
    results.push(new Reference(name, call, 0));
  }
  return { layers: [...layers.values()], inputs: results.slice(0, 1), outputs: results.slice(-1) };
}

function impliedInput(first: Layer, json: JsonObject): Layer {
  const own = first.network?.layers.at(0)?.inputType ?? inputTypeIn(first.config);
  const built =
    serialized(json).config.build_input_shape ?? asObject(json.build_config).input_shape;
  return {
    ...readLayer({ class_name: 'InputLayer', name: `${first.name}_input` }, 0),
    inputType: own.shape ? own : tensorType(own.elementType, built),
  };
}

/** The layers of a network and of the models in it, apart from those models themselves. */
export function leafLayers({ layers }: Network): Layer[] {
  return layers.flatMap((layer) => (layer.network ? leafLayers(layer.network) : layer));
}
