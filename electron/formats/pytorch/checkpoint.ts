// What `torch.save` wrote, in one file or in shards: tensors in a tree of modules, and no graph.
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import type { Model, PropertyGroup } from '../../model/model';
import type { Fact } from '../../model/properties';
import type { ModelInput } from '../format';
import { weightsModel } from '../weights-only/model';
import { indexProperties, misplacedTensors, shardingOf } from '../weights-only/shard-index';
import { readShards, type Shards } from '../weights-only/shards';
import { contentsOf, type Contents } from './contents';
import { Entries } from './entries';
import { USUAL_INDEX, isLegacy } from './format';
import { examine, namingGlobals, type Pickles } from './globals';
import { parametersByTensor } from './parameters';
import { readSaved, type Saved } from './pickles';
import { weightOf, type Weight } from './tensors';
import { Weights } from './weights';

/** One pickle's contents, with its tensors made. */
export interface Part extends Contents {
  readonly weights: readonly Weight[];
}

export function partOf(saved: Saved, root = saved.root): Part {
  const contents = contentsOf(root);
  const weights = contents.tensors.map(({ name, value }) => weightOf(name, value, saved));
  return { ...contents, weights };
}

export function readCheckpoint(input: ModelInput): Model {
  const { index, shards: names } = shardingOf(input, USUAL_INDEX);
  const files = new Map<string, ByteSource>();
  const shards = readShards(input, names, (file, name) => {
    files.set(name, file);
    const archive = file === input.file ? input.archive : undefined;
    return { name, ...namingGlobals((globals) => partOf(readSaved(file, globals, archive))) };
  });
  const misplaced = index ? misplacedTensors(index, shards.contents) : [];
  const isOld = [...files.values()].every(isLegacy);
  return moduleTreeModel({
    formatLabel: `PyTorch ${isOld ? 'legacy ' : ''}checkpoint`,
    shards,
    folder: input.folder,
    metadata: indexProperties(index),
    warnings: misplaced,
    lacksTensors: misplaced.length > 0,
    pickles: {
      files,
      unexamined: files.size < names.length ? ['the shards that are missing'] : [],
    },
  });
}

interface TreeDraft {
  readonly formatLabel: string;
  readonly shards: Shards<Part>;
  /** Where a configuration may say how the weights are quantized. */
  readonly folder: Folder;
  readonly pickles: Pickles;
  readonly facts?: readonly Fact[];
  readonly metadata?: readonly PropertyGroup[];
  readonly warnings?: readonly string[];
  readonly lacksTensors?: boolean;
  readonly codeOf?: (className: string) => string | undefined;
}

export function moduleTreeModel(draft: TreeDraft): Model {
  const { formatLabel, shards, folder, pickles, facts = [], metadata = [], warnings = [] } = draft;
  const parts = shards.contents;
  const weights = new Weights(parts.flatMap((part) => part.weights));
  const modules = parts.flatMap((part) => part.modules);
  const entries = new Entries();
  const stored = entries.modulesOf(modules, draft.codeOf);

  // The tensors of all shards are listed as those of the first.
  const contents = parts.map((_, i) => ({ tensors: i === 0 ? weights.tensors : [] }));
  return weightsModel({
    format: 'pytorch',
    formatLabel,
    isInModuleOrder: true,
    shards: { ...shards, contents },
    facts: [['Class', stored.get('')?.className], ...facts, ...weights.facts],
    metadata: [
      ...entries.groupsOf(parts.flatMap((part) => part.entries)),
      ...entries.listOf(modules),
      ...metadata,
    ],
    lists: entries.lists,
    warnings,
    counts: parametersByTensor(
      parts.flatMap((part) => part.tensors),
      weights,
      folder,
    ),
    lacksTensors: draft.lacksTensors,
    modules: stored,
    examineLoading: () => examine(pickles),
  });
}
