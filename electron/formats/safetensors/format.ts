import { prefixOf, type ByteSource } from '../../io/byte-source';
import { InputError, unlessRefused } from '../../io/input-error';
import { asObject, asString, readJson, type JsonObject } from '../../io/json';
import type { ModelInput, Recogniser } from '../format';
import { parseShardName, shardsNamedLike } from '../weights-only/shard-names';

export const safetensorsFormat: Recogniser = {
  label: 'safetensors',
  extensions: ['safetensors'],
  furtherExtensions: ['json'],
  mayBeNamed: isNamedAsIndex,
  partsOf(input) {
    const { index, shards } = shardingOf(input);
    return index ? [index.name, ...shards] : shards;
  },
  matches: ({ file }) => isTensorFile(file) || isIndex(file),
};

/** The header's length comes before it. */
export const LENGTH_BYTES = 8;
/** An index has only a few figures before its map. */
const INDEX_PREAMBLE = 16_384;

/** There is no magic number. A file that is cut off still counts, so that reading says so. */
export function isTensorFile(file: ByteSource): boolean {
  const start = prefixOf(file, LENGTH_BYTES + 64);
  if (!/^\{\s*["}]/.test(start.toString('latin1', LENGTH_BYTES))) return false;
  const length = start.readBigUInt64LE();
  // Text has no zeros where the upper half of the length is.
  return length >= 2 && length < 2 ** 32;
}

function isIndex(file: ByteSource): boolean {
  const startsWith = (pattern: RegExp, length: number): boolean =>
    pattern.test(prefixOf(file, length).toString());
  return startsWith(/^\s*\{/, 64) && startsWith(/"weight_map"\s*:\s*\{/, INDEX_PREAMBLE);
}

// Which files make one model. An index is a convention, and the shards' names do without one.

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

const USUAL_INDEX = 'model.safetensors.index.json';

function isNamedAsIndex(name: string): boolean {
  return /\.safetensors\.index(\.\w+)?\.json$/i.test(name);
}

export function shardingOf(input: ModelInput): Sharding {
  const { name, file } = input;
  const index = isIndex(file) ? readIndex(name, file) : indexThatLists(input);
  if (!index) return { shards: shardsNamedLike(input) };
  return { index, shards: [...new Set(index.places.values())].sort() };
}

function readIndex(name: string, file: ByteSource): Index {
  const { weight_map: map, metadata } = asObject(readJson(file, 'the index'));
  const entries = Object.entries(asObject(map));
  if (entries.length === 0) throw new InputError('the index lists no tensors');
  const places = new Map(entries.map(([tensor, shard]) => [tensor, asString(shard)]));
  return { name, places, metadata: asObject(metadata) };
}

/** An index that is damaged, or is left over from another export, is passed over. */
function indexThatLists({ name: shard, folder }: ModelInput): Index | undefined {
  for (const name of indexNamesFor(shard).filter((each) => folder.has(each))) {
    const index = unlessRefused(() => readIndex(name, folder.open(name)));
    if (index && [...index.places.values()].includes(shard)) return index;
  }
  return undefined;
}

/** The index of a variant, `unet.fp16`, has that word last: `unet.safetensors.index.fp16.json`. */
function indexNamesFor(shard: string): string[] {
  const stem = (parseShardName(shard)?.stem ?? shard).replace(/\.safetensors$/, '');
  const ofVariant = stem.replace(/(\.\w+)?$/, '.safetensors.index$1.json');
  return [...new Set([`${stem}.safetensors.index.json`, ofVariant, USUAL_INDEX])];
}
