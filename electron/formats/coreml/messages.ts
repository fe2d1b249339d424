import descriptor from '#generated/coreml.json';
import { coreml } from '#generated/coreml.js';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { ProtobufSchema } from '../../io/protobuf/schema';
import type { Espresso } from './espresso/espresso';

/** What a compiled model has that its message cannot hold. */
interface Compiled {
  /** The layers of a neural network. */
  readonly espresso?: Espresso;
  /** The notes on a message that was decoded from a file of its own. */
  readonly notes?: DecodingNotes;
  /** Its parameters are in the compiler's own form, which is not read. */
  readonly isPrivate?: boolean;
  /** Why this stage of a pipeline cannot be read. */
  readonly error?: string;
}

export type ModelProto = coreml.Model.$Properties & { readonly compiled?: Compiled };
export type DescriptionProto = coreml.ModelDescription.$Properties;
export type FeatureProto = coreml.FeatureDescription.$Properties;
export type FeatureTypeProto = coreml.FeatureType.$Properties;
export type ArrayTypeProto = coreml.ArrayFeatureType.$Properties;
export type ImageTypeProto = coreml.ImageFeatureType.$Properties;
export type SizeRangeProto = coreml.SizeRange.$Properties;
type PipelineProto = coreml.Pipeline.$Properties;
export type TreesProto = coreml.TreeEnsembleParameters.$Properties;
export type TreeNodeProto = coreml.TreeEnsembleParameters.TreeNode.$Properties;

/** A classifier has all the fields that the other two kinds of network have. */
export type NetworkProto = coreml.NeuralNetworkClassifier.$Properties;
export type LayerProto = coreml.NeuralNetworkLayer.$Properties;
export type WeightsProto = coreml.WeightParams.$Properties;

export type ProgramProto = coreml.mil.Program.$Properties;
export type FunctionProto = coreml.mil.Function.$Properties;
export type BlockProto = coreml.mil.Block.$Properties;
export type OperationProto = coreml.mil.Operation.$Properties;
export type AttributeProto = coreml.mil.Attribute.$Properties;
export type BindingProto = coreml.mil.Argument.Binding.$Properties;
export type NamedTypeProto = coreml.mil.NamedValueType.$Properties;
export type TypeProto = coreml.mil.ValueType.$Properties;
export type DimensionProto = coreml.mil.Dimension.$Properties;
export type ValueProto = coreml.mil.Value.$Properties;
export type TensorValueProto = coreml.mil.TensorValue.$Properties;

export const ArrayMapping = coreml.NeuralNetworkMultiArrayShapeMapping;
export const ImageMapping = coreml.NeuralNetworkImageShapeMapping;
export const { DataType } = coreml.mil;
export const { ArrayDataType } = coreml.ArrayFeatureType;
export const { ColorSpace } = coreml.ImageFeatureType;
export const { TreeNodeBehavior } = coreml.TreeEnsembleParameters.TreeNode;

const ELEMENT_LISTS = ['Floats', 'Ints', 'Bools', 'LongInts', 'Doubles', 'Bytes'];
const WEIGHT_FIELDS = ['floatValue', 'float16Value', 'rawValue', 'int8RawValue'];
const LANGUAGE_MODELS = ['TextClassifier', 'WordTagger', 'Gazetteer', 'WordEmbedding'];

export const schema = new ProtobufSchema({
  descriptor,
  decoders: { coreml },
  operationLists: ['coreml.mil.Block.operations', 'coreml.NeuralNetwork.layers'],
  bulkFields: [
    ...ELEMENT_LISTS.map((list) => `coreml.mil.TensorValue.Repeated${list}.values`),
    ...WEIGHT_FIELDS.map((field) => `coreml.WeightParams.${field}`),
    ...LANGUAGE_MODELS.map((model) => `coreml.${model}.modelParameterData`),
    'coreml.SerializedModel.model',
    // Decoded operations take many times their size, so they are read one at a time too.
    'coreml.mil.Block.operations',
  ],
  tolerantMessages: ['coreml.mil.Value', 'coreml.WeightParams'],
});

export function operationsOf(block: BlockProto, notes: DecodingNotes): Iterable<OperationProto> {
  return notes.each(block, 'operations');
}

// Pipelines and networks each come as a plain model, a classifier and a regressor.

export function networkOf(model: ModelProto): NetworkProto | undefined {
  return (
    model.neuralNetwork ??
    model.neuralNetworkClassifier ??
    model.neuralNetworkRegressor ??
    undefined
  );
}

export function pipelineOf(model: ModelProto): PipelineProto | undefined {
  const wrapper = model.pipelineClassifier ?? model.pipelineRegressor;
  return wrapper ? (wrapper.pipeline ?? {}) : (model.pipeline ?? undefined);
}

/** The message that the model's type names. */
export function contentOf(model: ModelProto): object {
  return (model.Type && model[model.Type]) ?? {};
}
