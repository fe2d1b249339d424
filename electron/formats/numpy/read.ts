import type { ByteSource } from '../../io/byte-source';
import { explainImpostor } from '../../io/impostors';
import { InputError, unlessRefused } from '../../io/input-error';
import { LimitError, checkLimit } from '../../io/limits';
import { isZip, zipEntries } from '../../io/zip';
import type { Model } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { examine } from '../pytorch/globals';
import { weightsModel } from '../weights-only/model';
import { pickleIn, readArray } from './array';
import { areArrays, isNpy } from './format';

/** The name of the one array in a .npy file, which stores none. */
export const LONE_ARRAY = 'array';

export function readNumPy({ file, name, archive }: ModelInput): Model {
  const isTar = archive && !isZip(file);
  const tensors = isTar
    ? arraysIn(new Map(archive.paths.map((path) => [path, archive.open(path)])))
    : readArrays(file, name);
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
  const files = isZip(file) ? filesInZip(file) : undefined;
  if (files && areArrays([...files.keys()])) return arraysIn(files);
  throw new InputError(explainImpostor(file) ?? 'it is neither a .npy nor a .npz file');
}

/** The pickles in a .npy or .npz file, by the names of their files. */
export function picklesIn(file: ByteSource, fileName: string): Map<string, ByteSource> {
  const pickles = new Map<string, ByteSource>();
  for (const [path, content] of isZip(file) ? filesInZip(file) : new Map([[fileName, file]])) {
    const pickle = pickleIn(content);
    if (pickle) pickles.set(path, pickle);
  }
  return pickles;
}

/** The names in a .npz file are keys, so they are kept as they are and not read as paths. */
function filesInZip(zip: ByteSource): Map<string, ByteSource> {
  const files = new Map<string, ByteSource>();
  for (const { name, content } of zipEntries(zip)) {
    if (content) files.set(name, content);
    checkLimit('archiveEntries', files.size);
  }
  return files;
}

function arraysIn(files: ReadonlyMap<string, ByteSource>): Tensor[] {
  return [...files].map(([path, content]) =>
    unlessRefused(
      () => readArray(content, path.replace(/\.npy$/, ''), path),
      (error) => {
        if (error instanceof LimitError) throw error;
        throw new InputError(`its array “${path}” cannot be read: ${error.message}`);
      },
    ),
  );
}
