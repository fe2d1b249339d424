// The descriptive fields of ONNX messages, which only the inspector shows.
import { exactInteger } from '../../io/protobuf/numbers';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { asMetadata } from '../metadata';
import type { EntryProto, FunctionProto, GraphProto, ModelProto } from './messages';
import type { NodeProto, OpsetProto, ValueInfoProto } from './messages';
import { domainName } from './operators';

/** The metadata keys by which exporters and optimisers note their own work. */
const EXPORTER_NOTES = /^(pkg\.|onnx\.(infer|quant)\b)/;

export function entryGroup(
  title: string,
  entries: EntryProto[] | null | undefined,
): PropertyGroup[] {
  if (!entries?.length) return [];
  const properties = entries.map(({ key, value }) => ({ name: key ?? '', value: value ?? '' }));
  return [{ title, properties }];
}

function opsetGroup(imports: OpsetProto[] | null | undefined): PropertyGroup[] {
  return binding(
    propertyGroup(
      'Opsets',
      (imports ?? []).map(({ domain, version }) => [
        domainName(domain),
        version?.toString() ?? '?',
      ]),
    ),
  );
}

export function modelProperties(model: ModelProto): PropertyGroup[] {
  return [
    ...propertyGroup('Model', [
      ['Producer', [model.producerName, model.producerVersion].filter(Boolean).join(' ')],
      ['IR version', model.irVersion?.toString()],
      ['Domain', model.domain],
      ['Version', model.modelVersion ? exactInteger(model.modelVersion) || undefined : undefined],
      ['Description', model.docString],
    ]),
    ...opsetGroup(model.opsetImport),
    ...asMetadata(entryGroup('Metadata', model.metadataProps), EXPORTER_NOTES),
    ...propertyGroup(
      'Device configurations',
      (model.configuration ?? []).map(({ name, numDevices, device }) => [
        name ?? '',
        device?.length ? device.join(', ') : `${numDevices ?? 0} devices`,
      ]),
    ),
  ];
}

export function graphProperties(graph: GraphProto): PropertyGroup[] {
  return [
    ...propertyGroup('Graph', [
      ['Name', graph.name],
      ['Description', graph.docString],
    ]),
    ...entryGroup('Metadata', graph.metadataProps),
    ...(graph.quantizationAnnotation ?? []).flatMap((annotation) =>
      entryGroup(`Quantization of ${annotation.tensorName}`, annotation.quantParameterTensorNames),
    ),
  ];
}

export function functionProperties(definition: FunctionProto): PropertyGroup[] {
  return [
    ...propertyGroup('Function', [
      ['Domain', domainName(definition.domain)],
      ['Overload', definition.overload],
      ['Attributes without a default', definition.attribute?.join(', ')],
      ['Description', definition.docString],
    ]),
    ...opsetGroup(definition.opsetImport),
    ...entryGroup('Metadata', definition.metadataProps),
  ];
}

export function nodeProperties(node: NodeProto): PropertyGroup[] | undefined {
  const { docString, metadataProps, deviceConfigurations } = node;
  if (!docString && !metadataProps?.length && !deviceConfigurations?.length) return undefined;
  return [
    ...propertyGroup('Notes', [['Description', docString]]),
    ...entryGroup('Metadata', metadataProps),
    ...(deviceConfigurations ?? []).flatMap((configuration) =>
      propertyGroup('Devices', [
        ['Configuration', configuration.configurationId],
        ['Pipeline stage', configuration.pipelineStage],
        ...(configuration.shardingSpec ?? []).map(
          ({ tensorName, device }) => [`Shards of ${tensorName}`, device?.join(', ')] as const,
        ),
      ]),
    ),
  ];
}

/** Serves weights too, which have a description and metadata but no denotations. */
export function valueProperties(info: ValueInfoProto): PropertyGroup[] {
  const axes = info.type?.tensorType?.shape?.dim?.map(({ denotation }) => denotation || '?');
  return [
    ...propertyGroup('Notes', [
      ['Description', info.docString],
      ['Denotation', info.type?.denotation],
      ['Axes', axes?.some((axis) => axis !== '?') ? axes.join(', ') : undefined],
    ]),
    ...entryGroup('Metadata', info.metadataProps),
  ];
}
