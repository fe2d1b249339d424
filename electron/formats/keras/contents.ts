// Finds the config and the weights in each form of file.
import { prefixOf, type ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { openHdf5, type Hdf5 } from '../../io/hdf5/hdf5';
import { isHdf5 } from '../../io/hdf5/signature';
import { InputError, endsEarly, unlessRefused } from '../../io/input-error';
import { asObject, asString, closeJson, type JsonObject } from '../../io/json';
import { LimitError, checkLimit } from '../../io/limits';
import { decodeText } from '../../io/text';
import type { ModelInput } from '../format';
import { readShards, type Shards } from '../weights-only/shards';
import { MEMBER } from './format';
import { legacyRootOf } from './legacy-weights';
import { parseConfig } from './serialized';
import { isShardIndex, shardingOf } from './shards';

export interface Contents {
  readonly form: 'archive' | 'folder' | 'legacy model' | 'architecture' | 'weights';
  readonly config?: JsonObject;
  /** The optimizer, the loss and the metrics. */
  readonly training?: JsonObject;
  /** The version of Keras, and so on. */
  readonly metadata: JsonObject;
  readonly files: Shards<{ readonly name: string; readonly hdf5: Hdf5 }>;
  readonly pickledWeights?: ByteSource;
}

const NO_FILES = { contents: [], errors: [] };

export function contentsOf(input: ModelInput): Contents {
  const { archive, pathInPackage, folder, file } = input;
  if (archive) return { form: 'archive', ...savedIn(archive, input) };
  if (pathInPackage) return { form: 'folder', ...savedIn(folder, input) };
  if (isHdf5(file) || isShardIndex(file)) return inHdf5(input);
  const config = readArchitecture(file);
  return { form: 'architecture', config, metadata: config, files: NO_FILES };
}

function readConfig(file: ByteSource, subject: string): JsonObject {
  checkLimit('fieldBytes', file.size);
  return parseConfig(decodeText(prefixOf(file, Infinity)), subject);
}

/** A text that is valid once its brackets are closed was cut off. */
function readArchitecture(file: ByteSource): JsonObject {
  return unlessRefused(
    () => readConfig(file, 'it'),
    (error) => {
      if (error instanceof LimitError) throw error;
      const closed = closeJson(prefixOf(file, Infinity));
      throw unlessRefused(() => parseConfig(closed, 'it')) ? endsEarly(file.size) : error;
    },
  );
}

function savedIn(folder: Folder, input: ModelInput): Omit<Contents, 'form'> {
  const [config, metadata] = [MEMBER.config, MEMBER.metadata].map((name) =>
    readConfig(folder.open(name), `its “${name}”`),
  );
  const described = { config, metadata, training: asObject(config.compile_config) };
  const name = [MEMBER.weights, MEMBER.shardIndex].find((each) => folder.has(each));
  if (!name)
    return { ...described, files: NO_FILES, pickledWeights: folder.open(MEMBER.pickledWeights) };
  // Under the model's own name, an error would not say which of its files is meant.
  const { shards } = shardingOf(name, folder.open(name), folder);
  const files = filesOf({ ...input, name: '', folder }, shards);
  return { ...described, files };
}

function filesOf(input: ModelInput, names: readonly string[]): Contents['files'] {
  return readShards(input, names, (file, name) => ({ name, hdf5: openHdf5(file) }));
}

function inHdf5(input: ModelInput): Contents {
  const files = filesOf(input, shardingOf(input.name, input.file, input.folder).shards);
  const [{ hdf5 }] = files.contents;
  const attributes = [legacyRootOf(hdf5) ?? '', ''].flatMap((path) => [
    ...(hdf5.groups.get(path)?.attributes() ?? []),
  ]);
  const texts = attributes.filter(([name]) => !name.startsWith('layer_names'));
  const {
    model_config: config,
    training_config: training,
    ...metadata
  }: JsonObject = Object.fromEntries(texts.map(([name, items]) => [name, items.join(', ')]));
  if (config === undefined && hdf5.datasets.size === 0) {
    throw new InputError('it is an HDF5 file that holds neither a Keras model nor any dataset');
  }
  const parsed = (json: unknown, name: string): JsonObject | undefined =>
    json === undefined ? undefined : parseConfig(asString(json), `its “${name}”`);
  return {
    form: config === undefined ? 'weights' : 'legacy model',
    config: parsed(config, 'model_config'),
    training: parsed(training, 'training_config'),
    metadata,
    files,
  };
}
