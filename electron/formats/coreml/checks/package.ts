// Finds the files of a package that a clone without Git LFS has left as pointers.
import { entriesBelow, type Folder } from '../../../io/folder';
import { isLfsPointer } from '../../../io/impostors';
import { unlessRefused } from '../../../io/input-error';
import type { Model } from '../../../model/model';
import type { Violation } from '../../../model/validation';

/** Real packages have a few files for each model. Links could make a folder endless. */
const MAX_ENTRIES = 2000;

export function checkPackage({ warnings }: Model, folder: Folder): Violation[] {
  // A file of weights is reported with the tensors that lack it.
  const isReported = (file: string): boolean =>
    warnings.some(({ message }) => message.includes(`“${file}”`));
  return entriesBelow(folder, MAX_ENTRIES)
    .filter((file) => !isReported(file) && unlessRefused(() => isLfsPointer(folder.open(file))))
    .map((file) => ({
      kind: 'placeholder-file',
      message: `The package's “${file}” is a Git LFS pointer, not the file itself`,
    }));
}
