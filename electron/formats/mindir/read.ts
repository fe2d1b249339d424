import { InputError } from '../../io/input-error';
import { decodeMessage } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Model } from '../../model/model';
import type { ModelInput } from '../format';
import { AttributeReader } from './attributes';
import { parameterRules, runRules } from './cost-rules';
import { cipherOf } from './format';
import { GraphReader } from './graphs';
import { modelSchema, type ModelProto } from './messages';
import { classesOf } from './nodes';
import { modelProperties } from './properties';
import { TensorReader } from './tensors';
import { typeOfInfo } from './types';

export function readMindIr(input: ModelInput): Model {
  const cipher = cipherOf(input.file);
  if (cipher) {
    throw new InputError(
      `it is an encrypted MindIR model (${cipher}), which cannot be read without its key; ` +
        'export it again without enc_key',
    );
  }
  const decoded = decodeMessage<ModelProto>(input, modelSchema(), 'mindir.ModelProto');
  const { message: model, notes, warnings } = decoded;
  if (!model.graph) throw new InputError('it has no graph; the export may not have finished');

  const builder = new ModelBuilder();
  for (const warning of warnings) builder.warn(warning);
  const tensors = new TensorReader(notes, input.folder, model.littleEndian === false);
  const main = new GraphReader(builder, new AttributeReader(notes, tensors), tensors).readAll(
    model,
  );
  return builder.finish({
    format: 'mindir',
    formatLabel: model.modelVersion ? `MindIR · MindSpore ${model.modelVersion}` : 'MindIR',
    mainGraph: main.id,
    outputs: (model.graph.output ?? []).map((info) => ({
      name: info.name ?? '',
      type: typeOfInfo(info),
    })),
    properties: modelProperties(model),
    classesOf,
    parameterRules,
    runRules,
  });
}
