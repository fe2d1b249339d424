import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { isHdf5 } from '../../io/hdf5/signature';
import type { Recogniser } from '../format';
import { isShardIndex, shardingOf } from './shards';

/** The files of an archive, which may also lie unzipped in a folder. */
export const MEMBER = {
  config: 'config.json',
  metadata: 'metadata.json',
  weights: 'model.weights.h5',
  shardIndex: 'model.weights.json',
  pickledWeights: 'model.weights.npz',
};

export const kerasFormat: Recogniser = {
  label: 'Keras',
  extensions: ['keras'],
  sharedExtensions: ['h5', 'hdf5'],
  packaging: {
    extensions: [],
    markers: [MEMBER.config],
    modelFileIn: (folder) => (isSavedModel(folder) ? MEMBER.config : undefined),
  },
  partsOf({ name, file, folder }) {
    const { index, shards } = shardingOf(name, file, folder);
    return index ? [index, ...shards] : shards;
  },
  matches: ({ file }) => isHdf5(file) || isShardIndex(file) || isArchitecture(file),
  matchesArchive: isSavedModel,
};

function isSavedModel(folder: Folder): boolean {
  const has = (name: string): boolean => folder.has(name);
  const { config, metadata, ...weights } = MEMBER;
  return has(config) && has(metadata) && Object.values(weights).some(has);
}

/** The start of what `model.to_json()` writes. */
const ARCHITECTURE =
  /^\s*\{(\s*"(module|keras_version|backend)"\s*:\s*"[^"]*"\s*,)*\s*"class_name"\s*:\s*"(Sequential|Model|Functional)"/;

function isArchitecture(file: ByteSource): boolean {
  return ARCHITECTURE.test(
    prefixOf(file, 256)
      .toString()
      .replace(/^\ufeff/, ''),
  );
}
