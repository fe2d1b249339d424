import path from 'node:path';
import { THE_MODEL } from '../../contract/element';
import type { ByteSource } from '../../io/byte-source';
import { explainImpostor } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { NO_NOTES, decodeMessage, type Decoded } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Declaration, Graph, Model, PropertyGroup } from '../../model/model';
import { tripCount } from '../control/trip-count';
import type { ModelInput } from '../format';
import { CoreMlChecks } from './checks/checks';
import { readCompiled } from './compiled/compiled';
import type { Site } from './context';
import { countInRawSection } from './espresso/weights';
import { featureType, flexibilityOf, interfaceOf } from './features';
import { isCompiled, isModelMessage } from './format';
import { pipelineOf, schema, type FeatureProto, type ModelProto } from './messages';
import { readModel } from './models';
import { completeShape } from './network/blob-types';
import { countInUnreadStages, writesState } from './operators';
import { attachDebugFileNear } from './paths/find-debug-file';
import { PathIndex } from './paths/path-index';
import { BlobFiles } from './program/blob-files';
import { formatLabel, modelProperties } from './properties';

export interface Embedded {
  readonly proto: ModelProto;
  readonly main: Graph;
  readonly properties: PropertyGroup[];
  /** The model in binary form, which a compiled one lacks. */
  readonly bytes?: ByteSource;
}

export function readCoreMl(input: ModelInput): Model {
  const builder = new ModelBuilder();
  const paths = new PathIndex();
  const checks = new CoreMlChecks();
  const site = { parent: THE_MODEL };
  const { proto, main, properties, bytes } = embedCoreMl(input, builder, paths, checks, site);
  const model = builder.finish({
    ...checks.capabilities,
    format: 'coreml',
    formatLabel: formatLabel(proto),
    mainGraph: main.id,
    properties,
    foreignPaths: paths,
    source: bytes && { bytes, folder: input.folder, pathInPackage: input.pathInPackage },
    typeRules: { completeShape, hasRun: isSizedByCompiler(proto) },
    parameterRules: { countIn: countInRawSection, countUnstored: countInUnreadStages },
    runRules: { tripCount },
    hasEffect: writesState,
    isCalledByName: true,
  });
  const features = interfaceOf(proto);
  return {
    ...model,
    inputs: declared(features.input, model.inputs),
    outputs: declared(features.output, model.outputs),
  };
}

/** Apple's compiler has accepted a network's shapes, and knows its layers better than the mapping. */
function isSizedByCompiler(model: ModelProto): boolean {
  const stages = pipelineOf(model)?.models;
  return stages
    ? stages.every(isSizedByCompiler)
    : model.compiled !== undefined && !model.mlProgram;
}

/** The inputs or outputs as the description has them, and where it is silent as the graph does. */
function declared(
  features: FeatureProto[] | null | undefined,
  values: readonly Declaration[],
): readonly Declaration[] {
  if (!features?.length) return values.filter(({ type }) => type?.kind !== 'state');
  return features.map(({ name, type }) => ({
    name: name ?? '',
    type: featureType(type) ?? values.find((value) => value.name === name)?.type,
    ...flexibilityOf(type),
  }));
}

/** Adds a Core ML model to one that is being built, with the debug file that comes with it. */
export function embedCoreMl(
  input: ModelInput,
  builder: ModelBuilder,
  paths: PathIndex,
  checks: CoreMlChecks,
  site: Site,
): Embedded {
  const { message: proto, notes, source: bytes } = decode(input, builder);
  // The paths in a compiled model are read as starting at its outermost folder.
  const modelFile = isCompiled(input) ? '' : (input.pathInPackage ?? '');
  const blobs = new BlobFiles(input.folder, path.posix.dirname(modelFile));
  const programsBefore = paths.programs.length;
  const main = readModel({ builder, paths, notes, blobs }, proto, site);
  checks.add(builder, proto, main, input.pathInPackage ? input.folder : undefined);
  const programs = paths.programs.slice(programsBefore);
  for (const warning of attachDebugFileNear(input, paths, programs)) builder.warnOfDefect(warning);
  return { proto, main, properties: modelProperties(proto, notes), bytes };
}

function decode(
  input: ModelInput,
  builder: ModelBuilder,
): Omit<Decoded<ModelProto>, 'source'> & { source?: ByteSource } {
  if (isCompiled(input)) return { message: readCompiled(input), notes: NO_NOTES };
  if (input.pathInPackage && !isModelMessage(input.file)) {
    const reason = explainImpostor(input.file) ?? 'it is no Core ML model, or its start is damaged';
    throw new InputError(`${input.pathInPackage}: ${reason}`);
  }
  const decoded = decodeMessage<ModelProto>(input, schema, 'coreml.Model');
  for (const warning of decoded.warnings) builder.warn(warning);
  return decoded;
}
