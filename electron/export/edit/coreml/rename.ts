import type { RenameEdit } from '../../../contract/edits-api';
import { MIL_TYPES } from '../../../formats/coreml/program/types';
import { InputError } from '../../../io/input-error';
import type { RawMessage } from '../../../io/protobuf/raw-message';
import { inside, mentioning, replaceText, type Rule, type Rules } from '../../protobuf/rewrite';
import { nameTaken, unknownName, type SourcedModel } from '../editor';
import { describing, descriptionsOf, featureNames, inFunctions, inPipeline } from './parts';
import { kindOf, rawModel, rewritten, typeOf } from './parts';

const FEATURE_LISTS = ['input', 'output', 'state'];
/** The code or the file that such a model stands for knows its features by name. */
const OPAQUE_TYPES = ['customModel', 'linkedModel', 'serializedModel', ''];
const MIL_NAME = /^[A-Za-z_]\w*$/;
const MIL_KEYWORDS = [
  ...['any', 'dict', 'false', 'func', 'list', 'program', 'state', 'tensor', 'true', 'tuple'],
  ...MIL_TYPES.map(([, , text]) => text),
];

export function rename(model: SourcedModel, edit: RenameEdit): SourcedModel {
  const raw = rawModel(model.source.bytes);
  const known = descriptionsOf(raw, edit.function).flatMap((each) =>
    featureNames(each, ...FEATURE_LISTS),
  );
  if (!known.includes(edit.from)) throw unknownName('input or output', edit.from, known);
  return rewritten(model, new Renamer(edit).model(raw, edit.function));
}

/** The rules that visit every name of a feature, and refuse on meeting the new name. */
class Renamer {
  private readonly name: Rule;

  constructor(private readonly edit: RenameEdit) {
    this.name = replaceText((name) => {
      if (name === edit.to) throw nameTaken(name, 'a model’s features and inner values');
      return name === edit.from ? edit.to : undefined;
    });
  }

  /** In a function or a stage that lacks the feature, an inner value of its name is another thing. */
  model(model: RawMessage, wanted?: string, isStage = false): Rules {
    const functions = descriptionsOf(model, wanted)
      .filter((each) => featureNames(each, ...FEATURE_LISTS).includes(this.edit.from))
      .map((each) => each.function);
    // The stages of a pipeline share one set of features, so the new name must be free in each.
    const description = describing((name) =>
      isStage || functions.includes(name) ? this.features() : undefined,
    );
    const [kind, type] = [kindOf(model), typeOf(model)];
    const isUsed = functions.length > 0;
    if (kind === 'other' && !OPAQUE_TYPES.includes(type)) {
      return { description, [type]: this.parameters() };
    }
    if (!isUsed) return { description };

    switch (kind) {
      case 'program':
        checkProgramName(this.edit.to);
        return {
          description,
          mlProgram: inFunctions((name) =>
            functions.includes(name) ? this.function() : undefined,
          ),
        };
      case 'network':
        return { description, [type]: this.network() };
      case 'pipeline': {
        const models: Rule = (field, index) =>
          field.message && inside(this.model(field.message, undefined, true))(field, index);
        return { description, ...inPipeline({ models }) };
      }
      case 'other':
        throw new InputError(
          `“${this.edit.from}” is a feature of ${type ? `a ${type}` : 'a model of an unknown type'}, which knows it by that name`,
        );
    }
  }

  private features(): Rule {
    const { name } = this;
    const lists = [...FEATURE_LISTS, 'trainingInput'].map(
      (list) => [list, inside({ name })] as const,
    );
    return inside({
      ...Object.fromEntries(lists),
      predictedFeatureName: name,
      predictedProbabilitiesName: name,
    });
  }

  private network(): Rule {
    const { name } = this;
    const network: Rule = (field, index) => rule(field, index);
    const layer = inside({
      input: name,
      output: name,
      branch: inside({ ifBranch: network, elseBranch: network }),
      loop: inside({ conditionVar: name, conditionNetwork: network, bodyNetwork: network }),
    });
    const loss = inside({ input: name, target: name });
    const rule = inside({
      layers: this.mentioning(layer),
      preprocessing: inside({ featureName: name }),
      labelProbabilityLayerName: name,
      updateParams: inside({
        lossLayers: inside({
          categoricalCrossEntropyLossLayer: loss,
          meanSquaredErrorLossLayer: loss,
        }),
      }),
    });
    return rule;
  }

  private function(): Rule {
    const { name } = this;
    const named = inside({ name });
    const operation = inside({
      inputs: inside({ value: inside({ arguments: named }) }),
      outputs: named,
      blocks: (field, index) => block(field, index),
    });
    const block: Rule = inside({
      inputs: named,
      outputs: name,
      operations: this.mentioning(operation),
    });
    return inside({ inputs: named, blockSpecializations: inside({ value: block }) });
  }

  /** Classic models name features in fields of their own, as a detector's suppression does. */
  private parameters(): Rule {
    const { name } = this;
    const lists: Partial<Record<string, Rule>> = {
      inputList: inside({ inputColumn: name }),
      objects: inside({ output: name }),
    };
    return inside((field, index) =>
      (field.name.endsWith('FeatureName') ? name : lists[field.name])?.(field, index),
    );
  }

  private mentioning(rule: Rule): Rule {
    return mentioning([this.edit.from, this.edit.to], rule);
  }
}

function checkProgramName(name: string): void {
  if (!MIL_NAME.test(name)) {
    throw new InputError(
      `“${name}” is no name for an ML Program, whose names have only letters, digits and _, and start with no digit`,
    );
  }
  if (MIL_KEYWORDS.includes(name)) {
    throw new InputError(`“${name}” is a keyword of ML Programs, which no value may be called`);
  }
}
