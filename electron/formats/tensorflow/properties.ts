import type { Folder } from '../../io/folder';
import { unlessRefused } from '../../io/input-error';
import type { Declaration, PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { formatType } from '../../model/value-type';
import { opaqueFact } from '../metadata';
import type { MetaGraphProto } from './messages';
import { declarationsOf } from './meta-graph';
import { signaturesOf } from './serving';

export function tagsOf({ metaInfoDef }: MetaGraphProto): string {
  return metaInfoDef?.tags?.join(', ') ?? '';
}

/** A SavedModel's vocabularies and the like. */
export function assetProperties({ assetFileDef }: MetaGraphProto, folder: Folder): PropertyGroup[] {
  const facts = (assetFileDef ?? []).map(({ filename }): Fact => {
    const name = `assets/${filename}`;
    const bytes = unlessRefused(() => folder.open(name));
    return bytes ? opaqueFact(name, bytes) : [name, 'missing'];
  });
  return binding(propertyGroup('Assets', facts));
}

export function metaGraphProperties(metaGraph: MetaGraphProto): PropertyGroup[] {
  const { metaInfoDef, graphDef } = metaGraph;
  const signatures = signaturesOf(metaGraph);
  const typed = (side: string, declared: Declaration[]): [string, string][] =>
    declared.map(({ name, type }) => [`${side} ${name}`, formatType(type)]);
  return [
    ...binding(
      propertyGroup('Model', [
        [
          'Written by',
          metaInfoDef?.tensorflowVersion && `TensorFlow ${metaInfoDef.tensorflowVersion}`,
        ],
        ['Graph version', graphDef?.versions?.producer || undefined],
        ['Tags', tagsOf(metaGraph)],
        ['Signatures', signatures.map(([name]) => name).join(', ')],
        ['Functions', graphDef?.library?.function?.length || undefined],
      ]),
      (name) => name === 'Tags',
    ),
    ...signatures.flatMap(([name, { methodName, inputs, outputs }]) =>
      binding(
        propertyGroup(`Signature ${name}`, [
          ['Method', methodName],
          ...typed('Input', declarationsOf(inputs)),
          ...typed('Output', declarationsOf(outputs)),
        ]),
      ),
    ),
  ];
}
