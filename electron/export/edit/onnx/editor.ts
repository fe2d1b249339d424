import { externalFiles } from '../../onnx/external';
import { rawModel } from '../../onnx/originals';
import type { Editor } from '../editor';
import { fileWithSideFiles } from '../files';
import { checkMetadata, entriesIn, settingEntry } from '../metadata';
import { rewritten } from './graphs';
import { addOutput, removeOutput } from './outputs';
import { rename } from './rename';
import { resize } from './resize';

export const onnxEditor: Editor = {
  *apply(model, edit) {
    switch (edit.kind) {
      case 'rename':
        return { model: rename(model, edit), notes: [] };
      case 'resize':
        return yield* resize(model, edit);
      case 'add-output':
        return yield* addOutput(model, edit.name);
      case 'remove-output':
        return removeOutput(model, edit.name);
      case 'metadata': {
        checkMetadata(this.metadataOf(model), edit);
        const setting = settingEntry(rawModel(model.source.bytes), 'metadataProps', edit);
        return { model: rewritten(model, ...setting), notes: [] };
      }
    }
  },
  metadataOf: ({ source }) => entriesIn(rawModel(source.bytes), 'metadataProps'),
  contentOf: ({ source }) => fileWithSideFiles(source, externalFiles(rawModel(source.bytes))),
};
