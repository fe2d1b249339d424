import path from 'node:path';
import { AFTER, BEFORE, both, type Both } from '../../analysis/diff/both';
import { Comparison } from '../../analysis/diff/comparison';
import { InputError, causeOf } from '../../io/input-error';
import { readModel } from '../open/read';
import type { FileFacts } from '../panels/inspector/details';

export interface Compared {
  readonly comparison: Comparison;
  readonly files: Both<FileFacts>;
  /** Both as one, so that all their files are watched. */
  readonly file: FileFacts;
}

/** Reads two models and compares their structure. Throws an `InputError` that names the cause. */
export async function compareFiles(
  targets: Both<string>,
  onProgress?: (fraction: number) => void,
): Promise<Compared> {
  const read = (side: typeof BEFORE | typeof AFTER): ReturnType<typeof readModel> =>
    readModel(targets[side], (fraction) => onProgress?.((side + fraction) / 2)).catch((error) => {
      throw new InputError(`${path.basename(targets[side])} cannot be opened: ${causeOf(error)}`);
    });
  const opened = [await read(BEFORE), await read(AFTER)] as const;
  const files = both((side) => opened[side].file);
  const [before, after] = files;
  const comparison = new Comparison(
    both((side) => opened[side].model),
    [before.size, after.size],
  );
  const sideFiles = [before.path, ...before.sideFiles, ...after.sideFiles];
  return { comparison, files, file: { ...after, name: namesOf(files).join(' → '), sideFiles } };
}

/** Two exports often have one name, and then their folders tell them apart. */
export function namesOf(files: Both<FileFacts>): Both<string> {
  const areNamesakes = files[BEFORE].name === files[AFTER].name;
  return both((side) => {
    const { name, path: file } = files[side];
    return areNamesakes ? path.join(path.basename(path.dirname(file)), name) : name;
  });
}

/** What reading either file warned of, under that file's name. */
export function warningsOf({ comparison, files }: Compared): string[] {
  return comparison.models.flatMap(({ warnings }, side) =>
    warnings.map(({ message }) => `${namesOf(files)[side]}: ${message}`),
  );
}
