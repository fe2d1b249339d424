// Gives the datasets of Keras 3's layout, `layers/GROUP/vars/0`, to their layers.
import { addTo, groupBy } from '../../model/group-by';
import type { Tensor } from '../../model/tensor/tensor';
import { tensorOf, type Stored } from './datasets';
import { leafLayers, type Layer, type Network } from './network';
import { groupNames, rolesOf, type IsListedTwice } from './roles';
import { quantizationOf } from './serialized';

export interface Weight {
  /** Its name within its layer. */
  readonly role: string;
  readonly tensor: Tensor;
}

export interface Weights {
  readonly byLayer: ReadonlyMap<Layer, readonly Weight[]>;
  /** Those that belong to no layer, as the optimizer's. */
  readonly others: readonly Tensor[];
}

interface Variable {
  readonly stored: Stored;
  readonly layer: Layer;
  /** The names of the nested models, and then the layer's. */
  readonly names: readonly string[];
  /** The path of the layer's part that holds it, with a closing slash; empty for the layer itself. */
  readonly part: string;
  readonly position: number;
}

/** Keras 2.13 and 2.14 saved this list, which may have each layer with weights twice. */
const OLD_LAYERS = '_layer_checkpoint_dependencies';
/** The state of a layer's random numbers. */
const SEED = /(^|\/)_?(seed_)?generator\//;
/** These keep the usual weights first and in their shapes, and add scales. */
export const UNPACKED_QUANTIZATIONS = ['int8', 'float8'];

export function attachWeights(all: readonly Stored[], network?: Network): Weights {
  const variables: Variable[] = [];
  const others: Tensor[] = [];
  const variableOf = network && variableFinder(all, network);
  for (const stored of all) {
    const variable = variableOf?.(stored);
    if (variable) variables.push(variable);
    else others.push(tensorOf(stored, stored.path));
  }

  const byLayer = new Map<Layer, Weight[]>();
  for (const [layer, own] of groupBy(variables, (each) => each.layer)) {
    const roles = rolesOf(layer.json);
    for (const [part, ofPart] of groupBy(own, (each) => each.part)) {
      const named = rolesIn(roles, part, layer, ofPart.length);
      for (const { stored, names, position } of ofPart.sort((a, b) => a.position - b.position)) {
        const role = part + (named.at(position) ?? position);
        addTo(byLayer, layer, { role, tensor: tensorOf(stored, [...names, role].join('/')) });
      }
    }
  }
  if (network) shareWeights(leafLayers(network), byLayer);
  return { byLayer, others };
}

/** Keras 2 on Windows joined its paths with backslashes. */
const stepsOf = ({ path }: Stored): string[] => path.split(/[/\\]/);

/** `filled` has the groups of an old list that hold datasets. Their numbers tell how it counts. */
function layersByGroup({ layers }: Network, filled: ReadonlySet<string>): Map<string, Layer> {
  const stored = layers.filter(({ origin }) => origin !== 'operation');
  const numbered = (isListedTwice?: IsListedTwice): Map<string, Layer> => {
    const groups = groupNames(
      stored.map(({ json }) => json),
      isListedTwice,
    );
    return new Map(stored.map((layer, i) => [groups[i], layer]));
  };
  const plain = numbered();
  if ([...filled].every((group) => plain.has(group))) return plain;
  return numbered((group, json) => filled.has(group) || rolesOf(json).length > 0);
}

/** Finds the layer that a dataset belongs to, through any nested models. */
function variableFinder(
  all: readonly Stored[],
  outermost: Network,
): (stored: Stored) => Variable | undefined {
  const filled = new Map<string, string[]>();
  for (const steps of all.map(stepsOf)) {
    steps.forEach((step, at) => {
      if (step === OLD_LAYERS) addTo(filled, steps.slice(0, at + 1).join('/'), steps[at + 1]);
    });
  }
  const lists = new Map<string, Map<string, Layer>>();

  function listAt(path: string, network: Network): Map<string, Layer> {
    const list = lists.get(path) ?? layersByGroup(network, new Set(filled.get(path)));
    lists.set(path, list);
    return list;
  }

  return (stored) => {
    const steps = stepsOf(stored);
    const names: string[] = [];
    for (let [network, at] = [outermost, 0]; ['layers', OLD_LAYERS].includes(steps[at]); at += 2) {
      const layer = listAt(steps.slice(0, at + 1).join('/'), network).get(steps[at + 1]);
      if (!layer) break;
      names.push(layer.name);
      if (layer.network) {
        network = layer.network;
        continue;
      }
      const [, part = '', digits] =
        /^(.*\/)?vars\/(\d+)$/.exec(steps.slice(at + 2).join('/')) ?? [];
      if (!digits || SEED.test(part)) break;
      return { stored, layer, names, part, position: Number(digits) };
    }
    return undefined;
  };
}

/** None if the part does not have as many weights as it should, since then the order is unknown too. */
function rolesIn(roles: readonly string[], part: string, layer: Layer, count: number): string[] {
  // Keras 2 kept the parts of an attention in private attributes.
  const path = part.replace(/(^|\/)_/g, '$1');
  const own = roles
    .filter((role) => role.startsWith(path) && !role.includes('/', path.length))
    .map((role) => role.slice(path.length));
  const quantization = quantizationOf(layer.config);
  const fits = quantization ? UNPACKED_QUANTIZATIONS.includes(quantization) : count === own.length;
  return fits ? own : [];
}

/** A layer that several models share is stored at its first place only. */
function shareWeights(layers: readonly Layer[], byLayer: Map<Layer, Weight[]>): void {
  for (const namesakes of groupBy(
    layers,
    ({ className, name }) => `${className} ${name}`,
  ).values()) {
    const first = namesakes.find((layer) => byLayer.has(layer));
    const weights = first && byLayer.get(first);
    for (const layer of namesakes) if (weights && !byLayer.has(layer)) byLayer.set(layer, weights);
  }
}
