// Gives the datasets of the legacy layout to their layers. A top-level layer has a group, whose
// attribute `weight_names` lists its datasets.
import type { Hdf5, Hdf5Object } from '../../io/hdf5/hdf5';
import { InputError } from '../../io/input-error';
import { addTo, groupBy } from '../../model/group-by';
import type { Tensor } from '../../model/tensor/tensor';
import { tensorOf } from './datasets';
import { leafLayers, type Layer, type Network } from './network';
import { rolesOf } from './roles';
import type { Weight, Weights } from './weights';

const OF_MODEL = 'model_weights';
const OF_OPTIMIZER = 'optimizer_weights';

interface LegacyWeights extends Weights {
  readonly ofOptimizer: readonly Tensor[];
}

/** The group that lists the layers; undefined if the file has another layout. */
export function legacyRootOf({ groups }: Hdf5): string | undefined {
  return ['', OF_MODEL].find((path) => listIn(groups.get(path), 'layer_names'));
}

export function attachLegacyWeights(
  file: Hdf5,
  fileName: string,
  network?: Network,
): LegacyWeights {
  const root = legacyRootOf(file) ?? '';
  const unlisted = new Map(file.datasets);
  const byLayer = new Map<Layer, Weight[]>();
  const others: Tensor[] = [];

  const tensorsIn = (group: string): Tensor[] =>
    (listIn(file.groups.get(group), 'weight_names') ?? []).map((name) => {
      const path = joined(group, name);
      const dataset = file.datasets.get(path);
      if (!dataset) throw new InputError(`it lists the weight “${name}”, and does not hold it`);
      unlisted.delete(path);
      return tensorOf({ path, dataset, fileName }, name);
    });

  const layers = new Map(network?.layers.map((layer) => [layer.name, layer]));
  for (const name of new Set(listIn(file.groups.get(root), 'layer_names'))) {
    const [layer, tensors] = [layers.get(name), tensorsIn(joined(root, name))];
    const owners = layer?.network ? ownersAmong(leafLayers(layer.network), tensors) : undefined;
    const ownerOf = (tensor: Tensor): Layer | null => (owners ? owners.get(tensor) : layer) ?? null;
    for (const [owner, own] of groupBy(tensors, ownerOf)) {
      if (owner) byLayer.set(owner, withRoles(owner, own));
      else own.forEach((tensor) => others.push(tensor));
    }
  }
  const [ofModel, ofOptimizer] = [joined(root, 'top_level_model_weights'), OF_OPTIMIZER].map(
    tensorsIn,
  );
  const rest = [...unlisted].map(([path, dataset]) => tensorOf({ path, dataset, fileName }, path));
  return {
    byLayer,
    others: [others, ofModel, rest].flat(),
    ofOptimizer,
  };
}

function joined(group: string, name: string): string {
  return `${group}/${name}`.split('/').filter(Boolean).join('/');
}

/** A long list is split into `weight_names0`, `weight_names1` and so on. */
function listIn(group: Hdf5Object | undefined, name: string): readonly string[] | undefined {
  const attributes = group?.attributes();
  if (!attributes?.has(`${name}0`)) return attributes?.get(name);
  const pieces: (readonly string[])[] = [];
  while (attributes.has(name + pieces.length))
    pieces.push(attributes.get(name + pieces.length) ?? []);
  return pieces.flat();
}

function withRoles({ json, name }: Layer, tensors: readonly Tensor[]): Weight[] {
  const roles = rolesOf(json);
  return tensors.map((tensor, position) => ({
    role: roles.length === tensors.length ? roles[position] : nameWithin(name, tensor),
    tensor,
  }));
}

/** `W_i` for `lstm_W_i`, and `cell/kernel` for `model/lstm/cell/kernel:0`. */
function nameWithin(layer: string, { name }: Tensor): string {
  const start = name.includes(layer) ? name.indexOf(layer) + layer.length : 0;
  return name.slice(start).replace(/^(_\d+(?=\/))?[/_]|:\d+$/g, '') || name;
}

/**
 * A nested model has one group for all its layers, so their weights go by name. Of layers with one
 * name, in different inner models, the first that lacks such a weight takes it.
 */
function ownersAmong(layers: readonly Layer[], tensors: readonly Tensor[]): Map<Tensor, Layer> {
  const byName = groupBy(layers, ({ name }) => name);
  const taken = new Map<Layer, string[]>();
  const owners = new Map<Tensor, Layer>();
  for (const tensor of tensors) {
    const name = layerNamesIn(tensor.name).find((each) => byName.has(each)) ?? '';
    const role = nameWithin(name, tensor);
    const owner = byName.get(name)?.find((layer) => !taken.get(layer)?.includes(role));
    if (!owner) continue;
    owners.set(tensor, owner);
    addTo(taken, owner, role);
  }
  return owners;
}

/** No layer's name has more parts, and longer names would take long to search. */
const MAX_NAME_PARTS = 32;

/**
 * The parts of a weight's name that may be its layer's, the likeliest first. That may hold slashes.
 * TensorFlow 1 added a number to a name that was taken, and Keras 1 wrote `dense_W`.
 */
function layerNamesIn(weight: string): string[] {
  const placesOf = (mark: RegExp): number[] =>
    Array.from(weight.matchAll(mark), ({ index }) => index).slice(0, MAX_NAME_PARTS);
  const starts = [0, ...placesOf(/\//g).map((at) => at + 1)];
  return [/\//g, /_(?=\d+\/|[^/]*$)/g].flatMap((mark) => {
    const ends = placesOf(mark).reverse();
    return starts.flatMap((start) =>
      ends.filter((end) => end > start).map((end) => weight.slice(start, end)),
    );
  });
}
