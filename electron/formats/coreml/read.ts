import path from 'node:path';
import { THE_MODEL } from '../../contract/element';
import type { Folder } from '../../io/folder';
import { explainImpostor } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { readJson } from '../../io/json';
import { NO_NOTES, decodeByOffset, type Decoded } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Graph, Model } from '../../model/model';
import type { ModelInput } from '../format';
import { readCompiled } from './compiled/compiled';
import type { Site } from './context';
import { declarationOf, interfaceOf } from './features';
import { schema, type ModelProto } from './messages';
import { readModel } from './models';
import { DEBUG_INFO, HANDLE_MAPPING } from './paths/debug-files';
import { PathIndex } from './paths/path-index';
import type { Place } from './paths/place';
import { BlobFiles } from './program/blob-files';
import { formatLabel, modelProperties } from './properties';
import { isModelMessage, isProgramText } from './recognise';

export interface Embedded {
  readonly proto: ModelProto;
  readonly main: Graph;
}

export function readCoreMl(input: ModelInput): Model {
  const builder = new ModelBuilder();
  const paths = new PathIndex();
  const { proto, main } = embedCoreMl(input, builder, paths, { parent: THE_MODEL });
  const { input: inputs, output: outputs } = interfaceOf(proto);
  return builder.finish({
    format: 'coreml',
    formatLabel: formatLabel(proto),
    mainGraph: main.id,
    // A program without a description is known by its main function alone.
    ...(inputs?.length ? { inputs: inputs.map(declarationOf) } : {}),
    ...(outputs?.length ? { outputs: outputs.map(declarationOf) } : {}),
    properties: modelProperties(proto),
    foreignPaths: paths,
  });
}

/** Adds a Core ML model to one that is being built, with the debug file that comes with it. */
export function embedCoreMl(
  input: ModelInput,
  builder: ModelBuilder,
  paths: PathIndex,
  site: Site,
): Embedded {
  const { message: proto, notes } = decode(input);
  const blobs = new BlobFiles(input.folder, path.posix.dirname(input.pathInPackage ?? '.'));
  const programsBefore = paths.programs.length;
  const main = readModel({ builder, paths, notes, blobs }, proto, site);
  const programs = paths.programs.slice(programsBefore);
  if (programs.length > 0) attachDebugFile(input, builder, paths, programs);
  return { proto, main };
}

function decode(input: ModelInput): Decoded<ModelProto> {
  if (isProgramText(input.file)) return { message: readCompiled(input), notes: NO_NOTES };
  if (input.pathInPackage && !isModelMessage(input.file)) {
    const cause = explainImpostor(input.file) ?? 'it is no Core ML model, or its start is damaged';
    throw new InputError(`${input.pathInPackage}: ${cause}`);
  }
  return decodeByOffset<ModelProto>(input.file, schema, 'coreml.Model', input.onProgress);
}

/** Takes the first file that fits wholly, of those most surely this model's, and warns of the rest. */
function attachDebugFile(
  input: ModelInput,
  builder: ModelBuilder,
  paths: PathIndex,
  programs: Place[],
): void {
  const stem = input.name.replace(/(\.ml\w+)?(\.zip)?$/i, '');
  const around = input.surroundings ?? [input.folder];
  const each = (folders: readonly Folder[], names: string[]): [Folder, string][] =>
    names.flatMap((name) => folders.map((folder): [Folder, string] => [folder, name]));
  const candidates = [
    ...each(around, [`${stem}.${DEBUG_INFO}`, `${stem}.${HANDLE_MAPPING}`]),
    ...each(input.surroundings ? [input.folder] : [], [DEBUG_INFO, HANDLE_MAPPING]),
    ...each(around, [DEBUG_INFO, HANDLE_MAPPING]),
  ];
  for (const [folder, name] of candidates.filter(([folder, name]) => folder.has(name))) {
    try {
      const notice = paths.attach(name, readJson(folder.open(name), name), programs);
      if (notice?.tone === 'plain') return;
      if (notice) builder.warn(notice.text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      builder.warn(`Debug handles are missing: ${error.message}.`);
    }
  }
}
