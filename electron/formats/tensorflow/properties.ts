import { propertyGroup } from '../../model/builder';
import type { Declaration, PropertyGroup } from '../../model/model';
import { formatType } from '../../model/value-type';
import type { MetaGraphProto } from './messages';
import { declarationsOf } from './meta-graph';
import { signaturesOf } from './serving';

export function tagsOf({ metaInfoDef }: MetaGraphProto): string {
  return metaInfoDef?.tags?.join(', ') ?? '';
}

export function metaGraphProperties(metaGraph: MetaGraphProto): PropertyGroup[] {
  const { metaInfoDef, graphDef, assetFileDef } = metaGraph;
  const signatures = signaturesOf(metaGraph);
  const typed = (side: string, declared: Declaration[]): [string, string][] =>
    declared.map(({ name, type }) => [`${side} ${name}`, formatType(type)]);
  return [
    ...propertyGroup('Model', [
      [
        'Written by',
        metaInfoDef?.tensorflowVersion && `TensorFlow ${metaInfoDef.tensorflowVersion}`,
      ],
      ['Graph version', graphDef?.versions?.producer || undefined],
      ['Tags', tagsOf(metaGraph)],
      ['Signatures', signatures.map(([name]) => name).join(', ')],
      ['Functions', graphDef?.library?.function?.length || undefined],
      ['Assets', assetFileDef?.map(({ filename }) => filename).join(', ')],
    ]),
    ...signatures.flatMap(([name, { methodName, inputs, outputs }]) =>
      propertyGroup(`Signature ${name}`, [
        ['Method', methodName],
        ...typed('Input', declarationsOf(inputs)),
        ...typed('Output', declarationsOf(outputs)),
      ]),
    ),
  ];
}
