// The inspector's properties of a whole model.
import { releaseOf, versionOf } from '../../contract/targets';
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { listedTensor } from '../../model/tensor/listed';
import { asMetadata } from '../metadata';
import { neededVersion } from './checks/needs';
import { allowedShapes, describeImage, interfaceOf } from './features';
import { contentOf, networkOf, pipelineOf } from './messages';
import type { ModelProto, NetworkProto, ProgramProto } from './messages';
import { describeMessage } from './parameters';
import { attributeFacts, classLabelsOf } from './program/values';

/** The facts of a model that an app depends on. */
const CALLING = /^(Type|Functions|Default function|Predicted .*|Updatable|Training inputs)$/;
const CONVERTER_NOTES = /^com\.github\.apple\.coremltools\./;

export function specificationVersionOf(iosVersion: string): number | undefined {
  return releaseOf(`ios${iosVersion}`)?.generation;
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
  const ios = versionOf('iOS', neededVersion(model));
  return `Core ML ${kind}${ios ? ` · iOS ${ios}` : ''}`;
}

export function modelProperties(model: ModelProto, notes: DecodingNotes): PropertyGroup[] {
  const { metadata, functions, defaultFunctionName, trainingInput } = model.description ?? {};
  const { input, output, predictedFeatureName, predictedProbabilitiesName } = interfaceOf(model);
  const features = [...(input ?? []), ...(output ?? [])];
  const version = neededVersion(model);
  const [ios, macos] = [versionOf('iOS', version), versionOf('macOS', version)];
  const network = networkOf(model);
  return [
    ...binding(
      propertyGroup('Model', [
        ['Type', model.Type],
        ['Minimum OS', ios && `iOS ${ios}, macOS ${macos}`],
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
