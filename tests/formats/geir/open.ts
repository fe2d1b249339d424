import { Document } from '../../../electron/document/document';
import { airBytes } from '../../support/geir';
import { scratchFile } from '../../support/scratch';

/** Opens a model, or a file's content, under a name that says nothing. */
export function openGeIr(content: Buffer | string | object) {
  const isFile = typeof content === 'string' || Buffer.isBuffer(content);
  return Document.open(scratchFile('download', isFile ? content : airBytes(content)));
}
