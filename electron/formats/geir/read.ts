import { counted } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { decodeByOffset, decodeMessage } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Model, PropertyGroup } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import type { ModelInput } from '../format';
import { decompress } from './compression';
import { readContainer } from './container';
import { parameterRules, runRules } from './cost-rules';
import { recognise } from './format';
import { GraphsReader } from './graphs';
import { modelSchema, type Contents, type ModelDef } from './messages';
import { hasEffect } from './operators';
import { untile } from './untile';

const ROOT = 'geir.ModelDef';

export async function readGeIr(input: ModelInput): Promise<Model> {
  switch (recognise(input.file)) {
    case 'pico':
      throw new InputError(
        'it is a PICO model for camera chips, which shares only its extension with Ascend models',
      );
    case 'container':
      return readCompiled(input);
    case 'onnx-dump':
      return toModel((await import('./onnx-dump')).readOnnxDump(input), 'GE IR · ONNX-style dump');
    default:
      return readBare(input);
  }
}

function readCompiled({ file, onProgress }: ModelInput): Model {
  const { models, properties, warnings } = readContainer(file);
  const [first, ...others] = models.map(({ graph, weights }): Contents => {
    const { message, notes } = decodeByOffset<ModelDef>(graph, modelSchema(), ROOT, onProgress);
    decompress(message);
    return { model: message, notes, weights, warnings };
  });
  return toModel(first, 'GE IR · offline model', properties, others);
}

function readBare(input: ModelInput): Model {
  const { message, encoding, ...rest } = decodeMessage<ModelDef>(input, modelSchema(), ROOT);
  const label = encoding === 'binary' ? 'GE IR' : 'GE IR · text dump';
  return toModel({ model: message, ...rest }, label);
}

function toModel(
  contents: Contents,
  formatLabel: string,
  more: readonly PropertyGroup[] = [],
  laterModels: readonly Contents[] = [],
): Model {
  const { model } = contents;
  if ([contents, ...laterModels].some((each) => !each.model.graph?.length)) {
    throw new InputError('it holds no graph');
  }
  const builder = new ModelBuilder();
  for (const warning of contents.warnings) builder.warn(warning);
  const reader = new GraphsReader(builder);
  const { graph, outputs, facts } = reader.readAll(contents, laterModels);
  const absent = reader.absentWeights.length;
  return builder.finish({
    format: 'geir',
    formatLabel,
    mainGraph: graph.id,
    outputs,
    parameterRules,
    runRules,
    untile,
    hasEffect,
    properties: [
      ...propertyGroup('Model', [
        ['Name', model.name],
        ['Version', model.version || undefined],
        ['Toolkit version', model.customVersion],
        [
          'Weights',
          absent > 0 ? `the file leaves out the data of ${counted(absent, 'constant')}` : '',
        ],
      ]),
      ...more,
      facts.ofAttributes(model),
    ],
  });
}
