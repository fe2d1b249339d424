// A Core ML model as it is stored: its descriptions, its network, its functions and its stages.
import { schema } from '../../../formats/coreml/messages';
import { readCoreMl } from '../../../formats/coreml/read';
import type { ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { RawMessage } from '../../../io/protobuf/raw-message';
import { joinChunks } from '../../protobuf/chunks';
import { inside, rewrite, type Rule, type Rules } from '../../protobuf/rewrite';
import type { FieldRules } from '../../protobuf/rewrite';
import type { SourcedModel } from '../editor';

const NETWORKS = ['neuralNetwork', 'neuralNetworkClassifier', 'neuralNetworkRegressor'];
const PIPELINE_WRAPPERS = ['pipelineClassifier', 'pipelineRegressor'];
/** The fields from this number on are the types of model, of which a file has one. */
const FIRST_TYPE_FIELD = 200;

export function rawModel(bytes: ByteSource): RawMessage {
  return RawMessage.of(bytes, schema, 'coreml.Model');
}

/** The model in some bytes, which find their weights where those of `model` do. */
export function readAs({ source }: SourcedModel, bytes: ByteSource): SourcedModel {
  const { folder, pathInPackage } = source;
  const model = readCoreMl({ name: '', file: bytes, folder, pathInPackage });
  return { ...model, source: { ...source, bytes } };
}

export function rewritten(model: SourcedModel, rules: Rules, added?: object): SourcedModel {
  return readAs(model, joinChunks(rewrite(rawModel(model.source.bytes), rules, added)));
}

/** The name of the field that holds a model's parameters. */
export function typeOf(model: RawMessage): string {
  return model.fields.findLast(({ wire }) => wire.number >= FIRST_TYPE_FIELD)?.name ?? '';
}

export function kindOf(model: RawMessage): 'program' | 'network' | 'pipeline' | 'other' {
  const type = typeOf(model);
  if (type === 'mlProgram') return 'program';
  if (NETWORKS.includes(type)) return 'network';
  return type === 'pipeline' || PIPELINE_WRAPPERS.includes(type) ? 'pipeline' : 'other';
}

export function pipelineIn(model: RawMessage): RawMessage | undefined {
  const content = model.message(typeOf(model));
  return PIPELINE_WRAPPERS.includes(typeOf(model)) ? content?.message('pipeline') : content;
}

/** The rules for a model that apply `rules` to its pipeline. */
export function inPipeline(rules: Rules): FieldRules {
  const pipeline = inside(rules);
  const wrapper = inside({ pipeline });
  return { pipeline, pipelineClassifier: wrapper, pipelineRegressor: wrapper };
}

/** A list of features that callers use: that of a function, or the only one. */
export interface Description {
  readonly function: string;
  readonly message: RawMessage;
}

/** The descriptions of a model, or the one of the function that is `wanted`. */
export function descriptionsOf(model: RawMessage, wanted?: string): Description[] {
  const description = model.message('description');
  const functions = description?.messages('functions') ?? [];
  const all = functions.map((message) => ({ function: message.text('name'), message }));
  if (description && all.length === 0) all.push({ function: 'main', message: description });
  const chosen = all.filter((each) => wanted === undefined || each.function === wanted);
  if (chosen.length === 0 && wanted) throw new InputError(`the model has no function “${wanted}”`);
  return chosen;
}

export function featureNames({ message }: Description, ...lists: string[]): string[] {
  return lists.flatMap((list) => message.messages(list).map((feature) => feature.text('name')));
}

export function predictedNames({ message }: Description): string[] {
  return ['predictedFeatureName', 'predictedProbabilitiesName'].map((key) => message.text(key));
}

/** The rule for a model's `description` that changes the features of each function by its rule. */
export function describing(ruleFor: (functionName: string) => Rule | undefined): Rule {
  const functions: Rule = (field, index) =>
    ruleFor(field.message?.text('name') ?? '')?.(field, index);
  return (field, index) => {
    const hasFunctions = (field.message?.all('functions').length ?? 0) > 0;
    return (hasFunctions ? inside({ functions }) : ruleFor('main'))?.(field, index);
  };
}

/** The rule for a model's `mlProgram` that changes each function by its rule. */
export function inFunctions(ruleFor: (functionName: string) => Rule | undefined): Rule {
  const functions: Rule = (field, index) =>
    inside({ value: ruleFor(field.message?.text('key') ?? '') })(field, index);
  return inside({ functions });
}

/** The rule that drops the messages whose `key` is one of some names. */
export function droppingNamed(names: readonly string[], key = 'name'): Rule {
  return ({ message }) => (names.includes(message?.text(key) ?? '') ? [] : undefined);
}
