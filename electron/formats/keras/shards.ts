// Keras 3 cuts large weights into `model_00000.weights.h5` and so on, which `model.weights.json` lists.
import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { InputError, unlessRefused } from '../../io/input-error';
import { asObject, asString, readJson } from '../../io/json';

interface Sharding {
  readonly index?: string;
  readonly shards: readonly string[];
}

const INDEX_PREAMBLE = 1024;

/** Other formats' indexes look the same, but their keys are no HDF5 paths. */
export function isShardIndex(file: ByteSource): boolean {
  return /^\s*\{.*"weight_map"\s*:\s*\{\s*"\//s.test(prefixOf(file, INDEX_PREAMBLE).toString());
}

/** The files of the weights that a file is the index of, a shard of, or all of. */
export function shardingOf(name: string, file: ByteSource, folder: Folder): Sharding {
  if (isShardIndex(file)) return { index: name, shards: shardsIn(file) };
  const index = name.replace(/_\d+\.weights\.h5$/, '.weights.json');
  const shards = index === name ? undefined : unlessRefused(() => shardsIn(folder.open(index)));
  return shards?.includes(name) ? { index, shards } : { shards: [name] };
}

function shardsIn(index: ByteSource): string[] {
  const places = Object.values(asObject(asObject(readJson(index, 'the index')).weight_map));
  if (places.length === 0) throw new InputError('the index lists no weights');
  return [...new Set(places.flat().map(asString))].sort();
}
