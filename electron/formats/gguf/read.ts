import { counted, formatCount } from '../../contract/wording';
import { plainText, formatAttribute, type AttributeValue } from '../../model/attribute';
import { addTo } from '../../model/group-by';
import type { LongList, Model, Property, PropertyGroup } from '../../model/model';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { asMetadata } from '../metadata';
import { weightsModel } from '../weights-only/model';
import { shardsNamedLike } from '../weights-only/shard-names';
import { readShards, type Shards } from '../weights-only/shards';
import { FILE_TYPES } from './codes';
import { numberIn, readHeader, type Header, type Metadata } from './header';

/** The items that are read of a list within a list. */
const MAX_ITEMS = 64;

/** Keys that say nothing of how the model runs: its name and origin, and how it was packed. */
const DESCRIPTIVE = /^(general\.(?!architecture$|type$|sampling\.)|split\.|quantize\.)/;

export function readGguf(input: ModelInput): Model {
  const shards = readShards(input, shardsNamedLike(input), readHeader);
  // Only the first shard says anything about the model.
  const [{ version, isLittleEndian, metadata }] = shards.contents;
  const { groups, lists } = describeMetadata(metadata);
  const textOf = (key: string): string | undefined => {
    const entry = metadata.get(key);
    return entry && plainText(entry.value);
  };
  return weightsModel({
    format: 'gguf',
    formatLabel: `GGUF v${version}`,
    shards,
    facts: [
      ['Name', textOf('general.name')],
      ['Architecture', textOf('general.architecture')],
      ['File type', FILE_TYPES[numberIn(metadata, 'general.file_type') ?? NaN]],
      ['Byte order', isLittleEndian ? undefined : 'big-endian'],
    ],
    metadata: asMetadata(groups, DESCRIPTIVE),
    lists,
    warnings: splitWarnings(shards),
  });
}

/** A group for each first word of the keys. The tokenizer's is the longest, and goes last. */
function describeMetadata(metadata: Metadata): { groups: PropertyGroup[]; lists: LongList[] } {
  const groups = new Map<string, Property[]>();
  const lists: LongList[] = [];
  const rankOf = (key: string): number => Number(key.startsWith('tokenizer.'));
  for (const [name, { value, list }] of [...metadata].sort(([a], [b]) => rankOf(a) - rankOf(b))) {
    const text = formatAttribute({ name, value }, MAX_ITEMS);
    const property = list
      ? {
          name,
          value: counted(list.length, 'item'),
          list: { id: lists.push(list) - 1, start: `${text.slice(0, -1)}, …]` },
          readData: () => asTexts(list.read()),
        }
      : { name, value: text };
    const title = name.includes('.') ? `Metadata: ${name.split('.')[0]}` : 'Metadata';
    addTo(groups, title, property);
  }
  return { groups: [...groups].map(([title, properties]) => ({ title, properties })), lists };
}

function asTexts(items: readonly AttributeValue[]): Tensor {
  const texts = items.map((value) => formatAttribute({ name: '', value }, Infinity));
  return listedTensor(
    { name: '', elementType: 'string', shape: [texts.length], storage: '' },
    texts,
  );
}

/** Warns where the shards describe another whole than their names led to. */
function splitWarnings({ contents, errors }: Shards<Header>): string[] {
  const [{ metadata }] = contents;
  const shards = numberIn(metadata, 'split.count') ?? 0;
  if (shards > contents.length + errors.length) {
    const place = `${(numberIn(metadata, 'split.no') ?? 0) + 1} of ${shards}`;
    const names = `NAME-00001-of-${String(shards).padStart(5, '0')}.gguf`;
    return [`This is shard ${place}. The others are found only if all are named like ${names}.`];
  }
  const stated = numberIn(metadata, 'split.tensors.count');
  const found = contents.reduce((sum, { tensors }) => sum + tensors.length, 0);
  if (shards < 2 || errors.length > 0 || stated === undefined || stated === found) return [];
  return [`The shards hold ${counted(found, 'tensor')}, and should hold ${formatCount(stated)}.`];
}
