import { counted } from '../../contract/wording';
import type { Model, PropertyGroup } from '../../model/model';
import { propertyGroup, type Fact } from '../../model/properties';
import type { ModelInput } from '../format';
import { asMetadata } from '../metadata';
import { weightsModel } from '../weights-only/model';
import { readShards } from '../weights-only/shards';
import { shardingOf, type Index } from './format';
import { readHeader, type Header } from './header';
import { parameterCounts } from './parameters';

export function readSafetensors(input: ModelInput): Model {
  const { index, shards: names } = shardingOf(input);
  const shards = readShards(input, names, readHeader);
  const headers = shards.contents;
  const broken = index ? unkept(index, headers) : [];
  return weightsModel({
    format: 'safetensors',
    formatLabel: 'safetensors',
    shards,
    counts: parameterCounts(
      headers.flatMap(({ tensors }) => tensors),
      input.folder,
    ),
    lacksTensors: broken.length > 0,
    metadata: [
      ...asMetadata(metadataGroup('Metadata', headers)),
      ...metadataGroup('Index', index ? [index] : []),
    ],
    warnings: [...headers.flatMap(({ warnings }) => warnings), ...broken],
  });
}

/** Shards mostly repeat each other's entries, which are then listed once. */
function metadataGroup(title: string, files: readonly (Header | Index)[]): PropertyGroup[] {
  const facts = files
    .flatMap(({ metadata }) => Object.entries(metadata))
    .map(([key, value]): Fact => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  return propertyGroup(title, [...new Map(facts.map((fact) => [fact.join('\0'), fact])).values()]);
}

/** The tensors that the index places in a shard that was read, and that shard lacks. */
function unkept({ places }: Index, headers: readonly Header[]): string[] {
  const held = new Map(
    headers.map(({ name, tensors }) => [name, new Set(tensors.map((tensor) => tensor.name))]),
  );
  const lacking = [...places].filter(([tensor, shard]) => held.get(shard)?.has(tensor) === false);
  if (lacking.length === 0) return [];
  const [[tensor, shard]] = lacking;
  const subject = counted(lacking.length, 'tensor is', 'tensors are');
  return [`${subject} not where the index says: “${shard}” has no “${tensor}”.`];
}
