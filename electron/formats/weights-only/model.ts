// Builds the model of a format that holds tensors and no graph.
import { sum } from 'd3';
import { counted, formatBytes, formatCount } from '../../contract/wording';
import { ModelBuilder } from '../../model/builder';
import { groupBy } from '../../model/group-by';
import type { LongList, Model, PropertyGroup } from '../../model/model';
import { sortByModule } from '../../model/module-path';
import { propertyGroup } from '../../model/properties';
import { storedSize } from '../../model/tensor/derived';
import type { Tensor } from '../../model/tensor/tensor';
import type { Shards } from './shards';

export interface WeightsDraft extends Pick<
  Model,
  'format' | 'formatLabel' | 'lacksTensors' | 'modules' | 'examineLoading' | 'isInModuleOrder'
> {
  readonly shards: Shards<{ readonly tensors: readonly Tensor[] }>;
  /** The most telling facts about the model, if the file has any. */
  readonly facts?: Parameters<typeof propertyGroup>[1];
  readonly metadata: readonly PropertyGroup[];
  readonly lists?: readonly LongList[];
  readonly warnings: readonly string[];
  /** The parameters of the tensors whose elements they are not; NaN where they cannot be told. */
  readonly counts?: ReadonlyMap<Tensor | undefined, number>;
}

export function weightsModel(draft: WeightsDraft): Model {
  const { format, formatLabel, shards, facts = [], metadata, lists, warnings, counts } = draft;
  const tensors = shards.contents.flatMap((shard) => shard.tensors);
  const builder = new ModelBuilder();
  for (const error of shards.errors) builder.warn(`A shard's tensors are left out: ${error}.`);
  for (const warning of warnings) builder.warn(warning);
  const graph = builder.addGraph({ name: 'tensors' });
  for (const { weight } of sortByModule(tensors, draft.isInModuleOrder))
    builder.addWeight(graph, weight);

  const properties = [
    ...propertyGroup('Model', [...facts, ['Shards', describeShards(shards)]]),
    ...propertyGroup('Tensors by type', byType(tensors)),
    ...metadata,
  ];
  const mainGraph = graph.id;
  return builder.finish({
    format,
    formatLabel,
    mainGraph,
    properties,
    lists,
    modules: draft.modules,
    examineLoading: draft.examineLoading,
    isWeightsOnly: true,
    isInModuleOrder: draft.isInModuleOrder,
    definesNamesOnce: true,
    parameterRules: { countIn: (_, { tensor }) => counts?.get(tensor) },
    lacksTensors: shards.errors.length > 0 || draft.lacksTensors,
  });
}

function describeShards({ contents, errors }: Shards<unknown>): string | undefined {
  const count = contents.length + errors.length;
  if (errors.length > 0) return `${formatCount(contents.length)} of ${formatCount(count)}`;
  return count > 1 ? formatCount(count) : undefined;
}

/** Data that several tensors share counts once. */
function bytesOf(tensors: readonly Tensor[]): number {
  const distinct = new Map(tensors.map((tensor) => [tensor.place ?? tensor, tensor]));
  return sum(distinct.values(), (tensor) => tensor.ownBytes ?? storedSize([tensor]));
}

/** Counts tensors by type; those that take the most room come first. */
function byType(tensors: readonly Tensor[]): [type: string, figures: string][] {
  return [...groupBy(tensors, ({ elementType }) => elementType ?? 'unknown')]
    .map(([type, alike]) => ({ type, alike, bytes: bytesOf(alike) }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ type, alike, bytes }) => {
      const size = alike[0].elementType ? ` · ${formatBytes(bytes)}` : '';
      return [type, `${counted(alike.length, 'tensor')}${size}`];
    });
}
