import path from 'node:path';
import { DiskFolder } from '../../io/folder';
import { recordPackage } from '../../io/inputs';
import { localPath } from '../../io/paths';
import type { Model } from '../../model/model';
import { locate } from './locate';
import { withBlankEnd } from './recognise';

export interface FileFacts {
  readonly name: string;
  readonly path: string;
  /** With its side files. */
  readonly size: number;
  /** The other files that hold parts of the model. */
  readonly sideFiles: readonly string[];
  /** The model is what edits make of that file. */
  readonly isEdited?: boolean;
}

/** Reads the model that a file is or a folder holds. Throws an `InputError` that names the cause. */
export async function readModel(
  target: string,
  onProgress?: (fraction: number) => void,
): Promise<{ model: Model; file: FileFacts }> {
  const located = locate(localPath(target));
  const { path: found, format, input, self, outer } = located;
  if (self instanceof DiskFolder) recordPackage(found);
  const model = await format.read({ ...input, onProgress }).catch((error: unknown) => {
    throw withBlankEnd(error, input.file);
  });
  const sideFiles = [...(self instanceof DiskFolder ? self.files : []), ...outer.files];
  const size = located.size ?? self.size + outer.size;
  return { model, file: { name: path.basename(found), path: found, size, sideFiles } };
}
