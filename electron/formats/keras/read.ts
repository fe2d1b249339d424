import { counted } from '../../contract/wording';
import { unlessRefused } from '../../io/input-error';
import { asObject, asString, type JsonObject } from '../../io/json';
import { ModelBuilder } from '../../model/builder';
import { groupBy, partition } from '../../model/group-by';
import type { Job } from '../../model/job';
import type { Loading } from '../../model/loading';
import type { Model, Operation, PropertyGroup } from '../../model/model';
import { propertyGroup, type Fact } from '../../model/properties';
import type { Tensor } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { picklesIn } from '../numpy/read';
import { examine } from '../pytorch/globals';
import { weightsModel } from '../weights-only/model';
import { textOf } from './attributes';
import { codeIn } from './code';
import { contentsOf, type Contents } from './contents';
import { isTrainingState, lackingWeights, parameterCounts, parameterRulesOf } from './cost-rules';
import { MEMBER } from './format';
import { GraphReader } from './graph';
import { attachLegacyWeights, legacyRootOf } from './legacy-weights';
import { readNetwork, type Network } from './network';
import { serialized } from './serialized';
import { attachWeights, type Weights } from './weights';

interface SortedWeights extends Weights {
  readonly ofTraining: readonly Tensor[];
}

export function readKeras(input: ModelInput): Model {
  const contents = contentsOf(input);
  const network = contents.config && readNetwork(contents.config);
  const weights = weightsIn(contents, network);
  return network ? withGraph(contents, network, weights) : withoutGraph(contents, weights);
}

function weightsIn({ files }: Contents, network: Network | undefined): SortedWeights {
  const first = files.contents.at(0);
  if (first && legacyRootOf(first.hdf5) !== undefined) {
    const { byLayer, others, ofOptimizer } = attachLegacyWeights(first.hdf5, first.name, network);
    return { byLayer, others, ofTraining: ofOptimizer };
  }
  const stored = files.contents.flatMap(({ name: fileName, hdf5 }) =>
    Array.from(hdf5.datasets, ([path, dataset]) => ({ path, dataset, fileName })),
  );
  const { byLayer, others: loose } = attachWeights(stored, network);
  const [ofTraining, others] = partition(loose, isTrainingState);
  return { byLayer, others, ofTraining };
}

function withGraph(contents: Contents, network: Network, weights: SortedWeights): Model {
  const { files, config = {} } = contents;
  const builder = new ModelBuilder();
  for (const error of files.errors) builder.warn(`A shard's tensors are left out: ${error}.`);
  for (const warning of warningsOf(contents)) builder.warn(warning);
  const graph = builder.addGraph({ name: asString(serialized(config).config.name) || 'model' });
  const reader = new GraphReader(builder, graph, weights.byLayer);
  const outputs = reader.read(network);

  const ofUncalled = [...weights.byLayer.values()]
    .flat()
    .map(({ tensor }) => tensor)
    .filter((tensor) => !reader.weightValues.has(tensor));
  addTensors(builder, 'other weights', [...new Set(ofUncalled), ...weights.others]);
  addTensors(builder, 'training state', weights.ofTraining);

  const layers = reader.origins.map(({ layer }) => layer);
  const isComplete = files.contents.length > 0 && files.errors.length === 0;
  const lacking = lackingWeights(layers, weights.byLayer, isComplete);
  if (isComplete && lacking.length > 0) {
    const { name } = builder.operations[lacking[0]];
    builder.warn(
      `No weights were found for ${counted(lacking.length, 'layer')}, starting with “${name}”.`,
    );
  }
  const callsOf = groupBy(builder.operations, ({ id }) => layers[id].json);
  const counts = parameterCounts(weights.byLayer, weights.ofTraining);
  return builder.finish({
    format: 'keras',
    formatLabel: labelOf(contents),
    mainGraph: graph.id,
    outputs: outputs.map(({ type }, i) => ({ name: network.outputs[i].layer, type })),
    properties: [...propertyGroup('Model', factsOf(contents)), ...metadataOf(contents)],
    lacksTensors: files.errors.length > 0,
    classesOf: (operation) => reader.classesOf(operation),
    parameterRules: parameterRulesOf(reader.weightValues, counts, lacking),
    examineLoading: () => loadingOf(contents, (json) => callsOf.get(json)),
  });
}

/** A graph without operations only holds tensors. */
function addTensors(builder: ModelBuilder, name: string, tensors: readonly Tensor[]): void {
  if (tensors.length === 0) return;
  const graph = builder.addGraph({ name });
  for (const tensor of tensors) builder.addWeight(graph, tensor);
}

function withoutGraph(contents: Contents, { others, ofTraining }: SortedWeights): Model {
  const { config, files } = contents;
  const tensors = [...others, ...ofTraining];
  const hasKerasLayout = files.contents.some(
    ({ hdf5 }) =>
      legacyRootOf(hdf5) !== undefined ||
      [...hdf5.groups.keys()].some((path) => /(^|\/)vars$/.test(path)),
  );
  const isKeras = config !== undefined || hasKerasLayout;
  const model = weightsModel({
    format: isKeras ? 'keras' : 'hdf5',
    formatLabel: isKeras ? labelOf(contents) : 'HDF5',
    shards: {
      ...files,
      contents: files.contents.map((_, i) => ({ tensors: i === 0 ? tensors : [] })),
    },
    facts: [
      ...factsOf(contents),
      ['Graph', config && 'not in the file: it is the Python code of the class'],
    ],
    metadata: metadataOf(contents),
    warnings: warningsOf(contents),
    counts: parameterCounts(new Map(), ofTraining),
    lacksTensors: files.contents.length === 0,
    examineLoading: () => loadingOf(contents, () => undefined),
  });
  // The weights of a legacy file may have the same name in different layers.
  return {
    ...model,
    definesNamesOnce: false,
  };
}

function* loadingOf(
  { config = {}, pickledWeights }: Contents,
  callsOf: (json: JsonObject) => readonly Operation[] | undefined,
): Job<Loading> {
  const name = MEMBER.pickledWeights;
  // A file that is no .npz goes whole to the examination, which then says that it failed.
  const files =
    pickledWeights &&
    unlessRefused(
      () => picklesIn(pickledWeights, name),
      () => new Map([[name, pickledWeights]]),
    );
  return { ...(yield* examine({ files: files ?? new Map() })), code: codeIn(config, callsOf) };
}

function warningsOf({ files, pickledWeights }: Contents): string[] {
  if (pickledWeights) {
    return [
      `The weights are left out: “${MEMBER.pickledWeights}” holds them as pickles, which are never loaded.`,
    ];
  }
  const links = files.contents.flatMap(({ hdf5 }) => hdf5.links);
  if (links.length === 0) return [];
  const subject = counted(links.length, 'soft or external link is', 'soft or external links are');
  return [`${subject} not followed, starting with “${links[0]}”.`];
}

function labelOf({ form, metadata }: Contents): string {
  return ['Keras', asString(metadata.keras_version), form].filter(Boolean).join(' ');
}

function factsOf({ config, metadata }: Contents): Fact[] {
  const { className, config: settings } = serialized(config);
  return [
    ['Name', asString(settings.name)],
    ['Class', className],
    ['Backend', asString(metadata.backend)],
    ['Saved', asString(metadata.date_saved).replace('@', ' ')],
  ];
}

function metadataOf({ form, config, metadata, training }: Contents): PropertyGroup[] {
  const factsIn = (json: JsonObject): Fact[] =>
    Object.entries(json).map(([key, value]) => [key, value === null ? null : textOf(value)]);
  const isShownAlready = ([key]: Fact): boolean =>
    ['keras_version', 'backend', 'date_saved'].includes(key);
  // Where a class builds its own graph, its settings are all that is known of that.
  const settings = serialized(config).config;
  return [
    ...propertyGroup('Settings', settings.layers ? [] : factsIn(settings)),
    ...propertyGroup('Training', factsIn(asObject(training))),
    ...propertyGroup(
      'Metadata',
      form === 'architecture' ? [] : factsIn(metadata).filter((fact) => !isShownAlready(fact)),
    ),
  ];
}
