// Which files make one model. An index is a convention, and the shards' names do without one.
import { extname } from 'node:path';
import { counted } from '../../contract/wording';
import { prefixOf, type ByteSource } from '../../io/byte-source';
import { InputError, unlessRefused } from '../../io/input-error';
import { asObject, asString, readJson, type JsonObject } from '../../io/json';
import { propertyGroup, type PropertyGroup } from '../../model/properties';
import type { ModelInput } from '../format';
import { parseShardName, shardsNamedLike } from './shard-names';

/** An index has only a few figures before its map. */
const INDEX_PREAMBLE = 16_384;

export interface Index {
  readonly name: string;
  /** The shard of each tensor, by its name. */
  readonly places: ReadonlyMap<string, string>;
  readonly metadata: JsonObject;
}

interface Sharding {
  readonly index?: Index;
  readonly shards: readonly string[];
}

/** The start of a file, if it is an index. */
export function indexPreambleOf(file: ByteSource): string | undefined {
  if (!/^\s*\{/.test(prefixOf(file, 64).toString())) return undefined;
  const start = prefixOf(file, INDEX_PREAMBLE).toString();
  return /"weight_map"\s*:\s*\{/.test(start) ? start : undefined;
}

/** `usualIndex` is the name that the format's index has unless it is named after the shards. */
export function shardingOf(input: ModelInput, usualIndex: string): Sharding {
  const { name, file } = input;
  const index = indexPreambleOf(file) ? readIndex(name, file) : indexThatLists(input, usualIndex);
  if (!index) return { shards: shardsNamedLike(input) };
  return { index, shards: [...new Set(index.places.values())].sort() };
}

export function partsOfSharded(input: ModelInput, usualIndex: string): readonly string[] {
  const { index, shards } = shardingOf(input, usualIndex);
  return index ? [index.name, ...shards] : shards;
}

function readIndex(name: string, file: ByteSource): Index {
  const { weight_map: map, metadata } = asObject(readJson(file, 'the index'));
  const entries = Object.entries(asObject(map));
  if (entries.length === 0) throw new InputError('the index lists no tensors');
  const places = new Map(entries.map(([tensor, shard]) => [tensor, asString(shard)]));
  return { name, places, metadata: asObject(metadata) };
}

/** An index that is damaged, or is left over from another export, is passed over. */
function indexThatLists({ name: shard, folder }: ModelInput, usual: string): Index | undefined {
  for (const name of [...indexNamesFor(shard), usual].filter((each) => folder.has(each))) {
    const index = unlessRefused(() => readIndex(name, folder.open(name)));
    if (index && [...index.places.values()].includes(shard)) return index;
  }
  return undefined;
}

/** The index of a variant, `unet.fp16`, has that word last: `unet.safetensors.index.fp16.json`. */
function indexNamesFor(shard: string): string[] {
  const extension = extname(shard);
  const stem = parseShardName(shard)?.stem ?? shard.slice(0, shard.length - extension.length);
  const ofVariant = stem.replace(/(\.\w+)?$/, (variant) => `${extension}.index${variant}.json`);
  return [`${stem}${extension}.index.json`, ofVariant];
}

export function indexProperties(index: Index | undefined): PropertyGroup[] {
  const entries = Object.entries(index?.metadata ?? {});
  return propertyGroup(
    'Index',
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

interface Shard {
  readonly name: string;
  readonly tensors: readonly { readonly name: string }[];
}

/** The tensors that the index places in a shard that was read, and that shard lacks. */
export function misplacedTensors({ places }: Index, shards: readonly Shard[]): string[] {
  const held = new Map(
    shards.map(({ name, tensors }) => [name, new Set(tensors.map((tensor) => tensor.name))]),
  );
  const lacking = [...places].filter(([tensor, shard]) => held.get(shard)?.has(tensor) === false);
  if (lacking.length === 0) return [];
  const [[tensor, shard]] = lacking;
  const subject = counted(lacking.length, 'tensor is', 'tensors are');
  return [`${subject} not where the index says: “${shard}” has no “${tensor}”.`];
}
