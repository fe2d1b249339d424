import type { Model, PropertyGroup } from '../../model/model';
import { propertyGroup, type Fact } from '../../model/properties';
import type { ModelInput } from '../format';
import { asMetadata } from '../metadata';
import { weightsModel } from '../weights-only/model';
import { parameterCounts } from '../weights-only/parameters';
import { indexProperties, misplacedTensors, shardingOf } from '../weights-only/shard-index';
import { readShards } from '../weights-only/shards';
import { USUAL_INDEX } from './format';
import { readHeader, type Header } from './header';

export function readSafetensors(input: ModelInput): Model {
  const { index, shards: names } = shardingOf(input, USUAL_INDEX);
  const shards = readShards(input, names, readHeader);
  const headers = shards.contents;
  const broken = index ? misplacedTensors(index, headers) : [];
  return weightsModel({
    format: 'safetensors',
    formatLabel: 'safetensors',
    shards,
    counts: parameterCounts(
      headers.flatMap(({ tensors }) => tensors),
      input.folder,
    ),
    lacksTensors: broken.length > 0,
    metadata: [...asMetadata(metadataGroup(headers)), ...indexProperties(index)],
    warnings: [...headers.flatMap(({ warnings }) => warnings), ...broken],
  });
}

/** Shards mostly repeat each other's entries, which are then listed once. */
function metadataGroup(headers: readonly Header[]): PropertyGroup[] {
  const facts = headers
    .flatMap(({ metadata }) => Object.entries(metadata))
    .map(([key, value]): Fact => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  return propertyGroup('Metadata', [
    ...new Map(facts.map((fact) => [fact.join('\0'), fact])).values(),
  ]);
}
