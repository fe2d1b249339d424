import { InputError } from '../../io/input-error';
import { decodeByOffset } from '../../io/protobuf/decode';
import { decodeMessage } from '../../io/protobuf/read';
import { ModelBuilder, propertyGroup } from '../../model/builder';
import type { Model, PropertyGroup } from '../../model/model';
import type { ModelInput } from '../format';
import { readContainer } from './container';
import { GraphsReader } from './graphs';
import { schema, type Contents, type ModelDef } from './messages';
import { recognise } from './recognise';

export async function readGeIr(input: ModelInput): Promise<Model> {
  const { file, onProgress } = input;
  switch (recognise(file)) {
    case 'pico':
      throw new InputError(
        'it is a PICO model for HiSilicon camera chips, which shares only its extension with Ascend models',
      );
    case 'container': {
      const { graph, weights, warnings, properties } = readContainer(file);
      const { message, notes } = decodeByOffset<ModelDef>(
        graph,
        schema,
        'geir.ModelDef',
        onProgress,
      );
      return toModel(
        { model: message, notes, warnings, weights },
        'GE IR · offline model',
        properties,
      );
    }
    case 'onnx-dump': {
      const { readOnnxDump } = await import('./onnx-dump');
      return toModel(readOnnxDump(input), 'GE IR · ONNX-style dump');
    }
    default: {
      const { message, notes, warnings, encoding } = decodeMessage<ModelDef>(
        file,
        schema,
        'geir.ModelDef',
        onProgress,
      );
      return toModel(
        { model: message, notes, warnings },
        encoding === 'binary' ? 'GE IR' : 'GE IR · text dump',
      );
    }
  }
}

function toModel(
  contents: Contents,
  formatLabel: string,
  more: readonly PropertyGroup[] = [],
): Model {
  const { model } = contents;
  if (!model.graph?.length) throw new InputError('it holds no graph');
  const builder = new ModelBuilder();
  for (const warning of contents.warnings) builder.warn(warning);
  const reader = new GraphsReader(builder, contents);
  const { graph, outputs } = reader.readAll(model.graph);
  return builder.finish({
    format: 'geir',
    formatLabel,
    mainGraph: graph.id,
    outputs,
    properties: [
      ...propertyGroup('Model', [
        ['Name', model.name],
        ['Version', model.version || undefined],
        ['Toolkit version', model.customVersion],
        ['Weights', reader.describeAbsentData()],
      ]),
      ...more,
      reader.attributesOf(model),
    ],
  });
}
