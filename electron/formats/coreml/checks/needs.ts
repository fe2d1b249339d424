// The specification version that each thing in a model's message came with.
import type { Interface } from '../features';
import { ArrayDataType, ColorSpace, networkOf, pipelineOf, schema } from '../messages';
import type { FeatureProto, FeatureTypeProto, ModelProto } from '../messages';
import { signaturesOf, versionOfOpset } from './signatures';

export interface Need {
  readonly version: number;
  /** A noun phrase. */
  readonly subject: string;
  readonly feature?: FeatureProto;
  /** The model only declares it. */
  readonly isDeclared?: boolean;
  /** Core ML refuses a model that has it and declares an older version. */
  readonly isEnforced?: boolean;
}

const MODEL_TYPES: Partial<Record<NonNullable<ModelProto['Type']>, number>> = {
  bayesianProbitRegressor: 3,
  customModel: 3,
  nonMaximumSuppression: 3,
  textClassifier: 3,
  visionFeaturePrint: 3,
  wordTagger: 3,
  gazetteer: 4,
  itemSimilarityRecommender: 4,
  kNearestNeighborsClassifier: 4,
  linkedModel: 4,
  soundAnalysisPreprocessing: 4,
  wordEmbedding: 4,
  serializedModel: 5,
  audioFeaturePrint: 6,
  mlProgram: 6,
  classConfidenceThresholding: 8,
};

/** By revision of a text classifier or word tagger. */
const TEXT_REVISIONS: Partial<Record<number, number>> = { 2: 4, 3: 5, 4: 8, 5: 9 };

const FEATURE_TYPES: readonly [number, string, (type: FeatureTypeProto) => unknown][] = [
  [3, 'a sequence in the interface', (type) => type.sequenceType],
  [7, 'a float16 array in the interface', isArrayOf(ArrayDataType.FLOAT16)],
  [7, 'a float16 image', (type) => type.imageType?.colorSpace === ColorSpace.GRAYSCALE_FLOAT16],
  [9, 'a state', (type) => type.stateType],
  [10, 'an int8 array in the interface', isArrayOf(ArrayDataType.INT8)],
];

/** Layers were numbered as they came. These are the first numbers of later versions. */
const FIRST_LAYERS = { 5: 1450, 4: 600 };
const EARLY_LAYERS: Partial<Record<string, number>> = {
  custom: 2,
  resizeBilinear: 3,
  cropResize: 3,
};

/** The version that a model needs, which may be newer than the one that it declares. */
export function neededVersion(model: ModelProto): number {
  const layers = new Set(networkOf(model)?.layers?.map(({ layer }) => layer ?? ''));
  return Math.max(
    ...needsOf(model).map(({ version }) => version),
    ...[...layers].map(versionOfLayer),
    ...(pipelineOf(model)?.models ?? []).map(neededVersion),
  );
}

/** A model's own needs: not those of its operations, or of the models in its pipeline. */
export function needsOf(model: ModelProto): Need[] {
  const version = model.specificationVersion ?? 0;
  const functions = model.description?.functions ?? [];
  const opsets = new Set(model.mlProgram?.functions?.map(({ value }) => value?.opset ?? ''));
  const interfaces = functions.length > 0 ? functions : [model.description ?? {}];
  return [
    { version, subject: `specification version ${version}`, isDeclared: true },
    ...[...opsets].map((opset) => ({
      version: versionOfOpset(opset) ?? 0,
      subject: `the opset ${opset}`,
      isDeclared: true,
    })),
    ...typeNeeds(model),
    ...interfaces.flatMap((features) => interfaceNeeds(features, model)),
    ...needIf(functions.length > 0, {
      version: 9,
      subject: 'a list of functions',
      isEnforced: true,
    }),
  ];
}

export function versionOfLayer(type: string): number {
  const number = schema.type('coreml.NeuralNetworkLayer').fields[type]?.id ?? 0;
  return number >= FIRST_LAYERS[5] ? 5 : number >= FIRST_LAYERS[4] ? 4 : (EARLY_LAYERS[type] ?? 0);
}

export function versionOfOperator(operator: string): number {
  return signaturesOf(operator).at(0)?.since ?? 0;
}

function typeNeeds(model: ModelProto): Need[] {
  const { Type: type, textClassifier, wordTagger, visionFeaturePrint: print } = model;
  const revision = (textClassifier ?? wordTagger)?.revision ?? 0;
  return [
    { version: (type && MODEL_TYPES[type]) ?? 0, subject: `a model of type ${type}` },
    { version: TEXT_REVISIONS[revision] ?? 0, subject: `revision ${revision} of ${type}` },
    ...needIf(print?.objects, { version: 5, subject: 'an object print' }),
    ...needIf(Number(print?.scene?.version) === 2, { version: 8, subject: 'scene print 2' }),
    ...needIf(model.isUpdatable, { version: 4, subject: 'an updatable model' }),
  ];
}

function interfaceNeeds({ input, output, state }: Interface, model: ModelProto): Need[] {
  const features = [input, output, state].flatMap((list) => list ?? []);
  const enumerated = (input ?? []).filter(({ type }) => isEnumerated(type));
  const isProgram = Boolean(model.mlProgram);
  const takesNothing = model.mlProgram?.functions?.every(({ value }) => !value?.inputs?.length);
  return [
    ...features.flatMap((feature) => [
      ...FEATURE_TYPES.filter(([, , has]) => has(feature.type ?? {})).map(([version, subject]) => ({
        version,
        subject,
        feature,
        isEnforced: true,
      })),
      ...needIf(isEnumerated(feature.type) || isRanged(feature.type), {
        version: 3,
        subject: 'a flexible shape',
        feature,
      }),
    ]),
    ...(isProgram && enumerated.length > 1 ? enumerated : []).map((feature) => ({
      version: 9,
      subject: 'more than one input with enumerated shapes',
      feature,
    })),
    ...needIf(takesNothing || (isProgram && state?.length && !input?.length), {
      version: 9,
      subject: 'a function without inputs',
    }),
  ];
}

/** A list of one shape is no choice. */
export function isEnumerated(type: FeatureProto['type']): boolean {
  const shapes =
    type?.multiArrayType?.enumeratedShapes?.shapes ?? type?.imageType?.enumeratedSizes?.sizes;
  return (shapes?.length ?? 0) > 1;
}

/** Nor are ranges whose bounds are all equal. */
export function isRanged(type: FeatureProto['type']): boolean {
  const image = type?.imageType?.imageSizeRange;
  const ranges = type?.multiArrayType?.shapeRange?.sizeRanges ?? [
    image?.widthRange,
    image?.heightRange,
  ];
  return ranges.some((range) => String(range?.lowerBound ?? 0) !== String(range?.upperBound ?? 0));
}

function isArrayOf(dataType: number): (type: FeatureTypeProto) => boolean {
  return ({ multiArrayType }) => Number(multiArrayType?.dataType) === dataType;
}

function needIf(condition: unknown, need: Need): Need[] {
  return condition ? [need] : [];
}
