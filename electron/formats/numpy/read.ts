import type { ByteSource } from '../../io/byte-source';
import type { ListedFolder } from '../../io/folder';
import { explainImpostor } from '../../io/impostors';
import { InputError, unlessRefused } from '../../io/input-error';
import { LimitError } from '../../io/limits';
import { isZip, openZip } from '../../io/zip';
import type { Model } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { examine } from '../pytorch/globals';
import { weightsModel } from '../weights-only/model';
import { pickleIn, readArray } from './array';
import { isNpy, numpyFormat } from './format';

/** The name of the one array in a .npy file, which stores none. */
export const LONE_ARRAY = 'array';

export function readNumPy({ file, name, archive }: ModelInput): Model {
  const tensors = archive ? arraysIn(archive) : readArrays(file, name);
  return weightsModel({
    format: 'numpy',
    formatLabel: archive ? 'NumPy archive' : 'NumPy array',
    shards: { contents: [{ tensors }], errors: [] },
    // An object or a record may hold any number of values.
    counts: new Map(tensors.filter(({ elementType }) => !elementType).map((each) => [each, NaN])),
    examineLoading: () => examine({ files: picklesIn(file, name) }),
    metadata: [],
    warnings: [],
  });
}

/**
 * The arrays of a .npy or .npz file, in the file's order. Their data stays in the file. One whose
 * type is not read has an `error`. Throws an `InputError` for any other file, or a damaged one.
 */
export function readArrays(file: ByteSource, fileName: string): Tensor[] {
  if (isNpy(file)) return [readArray(file, LONE_ARRAY, fileName)];
  const archive = isZip(file) ? openZip(file) : undefined;
  if (archive && numpyFormat.matchesArchive?.(archive)) return arraysIn(archive);
  throw new InputError(explainImpostor(file) ?? 'it is neither a .npy nor a .npz file');
}

/** The pickles in a .npy or .npz file, by the names of their files. */
export function picklesIn(file: ByteSource, fileName: string): Map<string, ByteSource> {
  const archive = isZip(file) ? openZip(file) : undefined;
  const pickles = new Map<string, ByteSource>();
  for (const path of archive?.paths ?? [fileName]) {
    const pickle = pickleIn(archive?.open(path) ?? file);
    if (pickle) pickles.set(path, pickle);
  }
  return pickles;
}

function arraysIn(archive: ListedFolder): Tensor[] {
  return archive.paths.map((path) =>
    unlessRefused(
      () => readArray(archive.open(path), path.replace(/\.npy$/, ''), path),
      (error) => {
        if (error instanceof LimitError) throw error;
        throw new InputError(`its array “${path}” cannot be read: ${error.message}`);
      },
    ),
  );
}
