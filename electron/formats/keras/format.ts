import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { isHdf5 } from '../../io/hdf5/signature';
import { textPrefixOf } from '../../io/text';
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
    markers: [MEMBER.config, MEMBER.metadata],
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

const CLASS = /\s*"class_name"\s*:\s*"(Sequential|Model|Functional)"\s*/.source;
const ASIDE = /\s*"(module|keras_version|backend)"\s*:\s*"[^"]*"\s*/.source;
const CLASS_FIRST = new RegExp(`^\\s*\\{(${ASIDE},)*${CLASS}`);
const CONFIG_FIRST = new RegExp(`^\\s*\\{(${ASIDE},)*\\s*"config"`);
const CLASS_LAST = new RegExp(`${CLASS}(,${ASIDE})*\\}\\s*$`);
const MARGIN = 256;

/** Whether a file is what `model.to_json()` writes, whose keys older Pythons put in any order. */
function isArchitecture(file: ByteSource): boolean {
  const start = unquoted(textPrefixOf(file, MARGIN));
  if (!CONFIG_FIRST.test(start)) return CLASS_FIRST.test(start);
  const length = Math.min(MARGIN, file.size);
  return CLASS_LAST.test(unquoted(file.read(file.size - length, length)));
}

/** Many scripts pass that text to `json.dump`, which quotes it. */
function unquoted(bytes: Buffer | undefined): string {
  return bytes?.toString().replace(/^"|"\s*$|\\(?=")/g, '') ?? '';
}
