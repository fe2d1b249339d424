// The inspector's properties of a whole model.
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { listedTensor } from '../../model/tensor/listed';
import { asMetadata } from '../metadata';
import { allowedShapes, describeImage, interfaceOf } from './features';
import { contentOf, networkOf, pipelineOf } from './messages';
import type { ModelProto, NetworkProto, ProgramProto } from './messages';
import { describeMessage } from './parameters';
import { attributeFacts, classLabelsOf } from './program/values';

/** The first iOS and macOS to run each specification version, from 1. */
const FIRST_SYSTEMS = [
  ['11', '10.13'],
  ['11.2', '10.13.2'],
  ['12', '10.14'],
  ['13', '10.15'],
  ['14', '11'],
  ['15', '12'],
  ['16', '13'],
  ['17', '14'],
  ['18', '15'],
  ['26', '26'],
];

/** The facts of a model that an app depends on. */
const CALLING = /^(Type|Functions|Default function|Predicted .*|Updatable|Training inputs)$/;
const CONVERTER_NOTES = /^com\.github\.apple\.coremltools\./;

export function specificationVersionOf(iosVersion: string): number | undefined {
  return FIRST_SYSTEMS.findIndex(([ios]) => ios === iosVersion) + 1 || undefined;
}

/** "Core ML program · iOS 17". */
export function formatLabel(model: ModelProto): string {
  const kind = model.mlProgram
    ? 'program'
    : networkOf(model)
      ? 'neural network'
      : pipelineOf(model)
        ? 'pipeline'
        : 'model';
  const systems = FIRST_SYSTEMS[(model.specificationVersion ?? 0) - 1];
  return `Core ML ${kind}${systems ? ` · iOS ${systems[0]}` : ''}`;
}

export function modelProperties(model: ModelProto, notes: DecodingNotes): PropertyGroup[] {
  const { metadata, functions, defaultFunctionName, trainingInput } = model.description ?? {};
  const { input, output, predictedFeatureName, predictedProbabilitiesName } = interfaceOf(model);
  const features = [...(input ?? []), ...(output ?? [])];
  const systems = FIRST_SYSTEMS[(model.specificationVersion ?? 0) - 1];
  const network = networkOf(model);
  return [
    ...binding(
      propertyGroup('Model', [
        ['Type', model.Type],
        ['Minimum OS', systems && `iOS ${systems[0]}, macOS ${systems[1]}`],
        ['Specification version', model.specificationVersion],
        ['Description', metadata?.shortDescription],
        ['Author', metadata?.author],
        ['License', metadata?.license],
        ['Version', metadata?.versionString],
        ['Functions', functions?.map(({ name }) => name).join(', ')],
        ['Default function', defaultFunctionName],
        ['Predicted feature', predictedFeatureName],
        ['Predicted probabilities', predictedProbabilitiesName],
        ['Updatable', model.isUpdatable ? 'yes' : undefined],
        ['Training inputs', trainingInput?.map(({ name }) => name).join(', ')],
      ]),
      (name) => CALLING.test(name),
    ),
    ...propertyGroup(
      'Images',
      features.map(({ name, type }) => [
        name ?? '',
        type?.imageType && describeImage(type.imageType),
      ]),
    ),
    ...propertyGroup(
      'Flexible shapes',
      features.map(({ name, type }) => [name ?? '', allowedShapes(type)]),
    ),
    ...binding(
      propertyGroup(
        'Class labels',
        classLabels(model, notes).map((label, i) => [String(i), label || '""']),
      ),
    ),
    ...(network ? networkProperties(network) : []),
    ...asMetadata(
      propertyGroup('Metadata', sortedByKey(metadata?.userDefined ?? [])),
      CONVERTER_NOTES,
    ),
    ...(model.mlProgram ? programProperties(model.mlProgram) : []),
  ];
}

export function programProperties({ docString, attributes }: ProgramProto): PropertyGroup[] {
  return propertyGroup('Program', [['Description', docString], ...attributeFacts(attributes)]);
}

function networkProperties({ preprocessing, updateParams }: NetworkProto): PropertyGroup[] {
  return [
    ...(preprocessing ?? []).flatMap(({ featureName, scaler, meanImage }) =>
      binding(
        propertyGroup(`Preprocessing of ${featureName || 'the image'}`, [
          ...describeMessage('coreml.NeuralNetworkImageScaler', scaler),
          ...(meanImage ? [meanImageFact(meanImage.meanImage ?? [])] : []),
        ]),
      ),
    ),
    ...binding(
      propertyGroup('Training', describeMessage('coreml.NetworkUpdateParameters', updateParams)),
    ),
  ];
}

function meanImageFact(means: readonly number[]): Fact {
  const header = { name: '', elementType: 'float32', shape: [means.length], storage: '' } as const;
  return ['Mean image', `${means.length} values, subtracted`, () => listedTensor(header, means)];
}

/** A pipeline's are those of its last classifier. */
function classLabels(model: ModelProto, notes: DecodingNotes): string[] {
  if (model.mlProgram) {
    return interfaceOf(model).predictedFeatureName ? classLabelsOf(model.mlProgram, notes) : [];
  }
  const members = pipelineOf(model)?.models;
  if (members)
    return (
      members.map((member) => classLabels(member, notes)).findLast(({ length }) => length > 0) ?? []
    );
  const { stringClassLabels, int64ClassLabels } = contentOf(model) as NetworkProto;
  return stringClassLabels?.vector ?? int64ClassLabels?.vector?.map(String) ?? [];
}

/** The entries of a map come in no stable order. */
function sortedByKey(
  entries: { key?: string | null; value?: string | null }[],
): [string, string][] {
  return entries
    .map(({ key, value }): [string, string] => [key ?? '', value ?? ''])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}
