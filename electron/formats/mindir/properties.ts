import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { asMetadata } from '../metadata';
import type { AttributeReader } from './attributes';
import type { AttributeProto, ModelProto, TensorProto } from './messages';

export function modelProperties(model: ModelProto): PropertyGroup[] {
  const producer = [model.producerName, model.modelVersion].filter(Boolean).join(' ');
  return [
    ...propertyGroup('Model', [
      ['Producer', producer],
      ['Producer version', model.producerVersion],
      ['IR version', model.irVersion],
      ['MindIR version', model.mindIrVersion?.toString()],
      ['Domain', model.domain],
      ['Description', model.docString],
      ['Byte order', model.littleEndian === false ? 'big-endian' : undefined],
    ]),
    ...asMetadata(propertyGroup('Metadata', Object.entries(model.userInfo ?? {}))),
    ...(model.preprocessor?.op ?? []).flatMap((step, i) =>
      binding(
        propertyGroup(`Preprocessing ${i + 1}`, [
          ['Type', step.opType],
          ['Input columns', step.inputColumns],
          ['Output columns', step.outputColumns],
          ['Operations', step.operations],
        ]),
      ),
    ),
    ...propertyGroup(
      'Parallel layout',
      (model.parallel?.layout ?? []).map(({ name, deviceArrangementInt, tensorMapInt }) => [
        name ?? '',
        `devices [${deviceArrangementInt?.join(', ')}], tensor map [${tensorMapInt?.join(', ')}]`,
      ]),
    ),
  ];
}

export function weightProperties(proto: TensorProto, reader: AttributeReader): PropertyGroup[] {
  return [
    ...propertyGroup('Parameter', [['Name in checkpoints', proto.refKey]]),
    ...(proto.quantParams ?? []).flatMap(({ quantAlgoName, attribute }) =>
      binding(attributeGroup(`Quantization (${quantAlgoName})`, attribute, reader)),
    ),
  ];
}

export function attributeGroup(
  title: string,
  protos: readonly AttributeProto[] | null | undefined,
  reader: AttributeReader,
): PropertyGroup[] {
  return protos?.length ? [{ title, properties: protos.map(reader.property) }] : [];
}
