import type { MetadataEdit } from '../../../contract/edits-api';
import { InputError } from '../../../io/input-error';
import type { RawMessage } from '../../../io/protobuf/raw-message';
import { drop, inside, mentioning, rewrite, type Rule, type Rules } from '../../protobuf/rewrite';
import type { Editor, SourcedModel } from '../editor';
import { fileWithSideFiles, wholePackage } from '../files';
import { checkMetadata, entriesIn, settingEntry } from '../metadata';
import { addOutput } from './add-output';
import { withDebugFiles } from './debug-files';
import { rawModel, rewritten } from './parts';
import { removeOutput } from './remove-output';
import { rename } from './rename';

/** The keys that have fields of their own, which Xcode shows. */
const METADATA_FIELDS = new Map([
  ['description', 'shortDescription'],
  ['version', 'versionString'],
  ['author', 'author'],
  ['license', 'license'],
]);
const MODEL_PATH = '@model_path/';

export const coreMlEditor: Editor = {
  *apply(model, edit) {
    switch (edit.kind) {
      case 'rename':
        return { model: withDebugFiles(model, rename(model, edit), edit), notes: [] };
      case 'resize':
        throw new InputError(
          'a Core ML model has its sizes built in; convert it again with others',
        );
      case 'add-output':
        return yield* addOutput(model, edit);
      case 'remove-output': {
        const edited = removeOutput(model, edit);
        return { ...edited, model: withDebugFiles(model, edited.model) };
      }
      case 'metadata':
        return { model: setMetadata(model, edit), notes: [] };
    }
  },
  metadataOf(model) {
    const metadata = metadataIn(model);
    const own = [...METADATA_FIELDS].map(([key, field]) => ({
      key,
      value: metadata?.text(field) ?? '',
    }));
    return [...own.filter(({ value }) => value !== ''), ...entriesIn(metadata, 'userDefined')];
  },
  contentOf: ({ source }) =>
    source.pathInPackage
      ? wholePackage(source)
      : fileWithSideFiles(source, blobFiles(rawModel(source.bytes))),
};

function metadataIn({ source }: SourcedModel): RawMessage | undefined {
  return rawModel(source.bytes).message('description')?.message('metadata');
}

function setMetadata(model: SourcedModel, given: MetadataEdit): SourcedModel {
  const metadata = metadataIn(model);
  const [key = given.key, field] =
    [...METADATA_FIELDS].find((names) => names.includes(given.key)) ?? [];
  checkMetadata(coreMlEditor.metadataOf(model), { ...given, key });
  // A converter may have put such a key among the user's own, where it then stays.
  const isListed = entriesIn(metadata, 'userDefined').some((entry) => entry.key === given.key);
  const [rules, added]: [Rules, object?] =
    field && !isListed
      ? [{ [field]: drop }, { [field]: given.value || undefined }]
      : settingEntry(metadata, 'userDefined', given);
  const description = metadata
    ? inside({ metadata: inside(rules, added) })
    : inside({}, { metadata: added });
  return rewritten(model, { description });
}

/** The files of weights that a program outside a package names. */
function blobFiles(model: RawMessage): string[] {
  const files = new Set<string>();
  const visit: Rule = mentioning([MODEL_PATH], (field, index) => {
    if (field.name === 'fileName') files.add(field.text.replace(MODEL_PATH, ''));
    return field.name === 'immediateValue' ? undefined : inside(visit)(field, index);
  });
  rewrite(model, (field, index) =>
    /^(mlProgram|pipeline)/.test(field.name) ? visit(field, index) : undefined,
  );
  return [...files];
}
