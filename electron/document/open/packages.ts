// Models that are folders, on disk or in an archive.
import fs from 'node:fs';
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { DiskFolder, type Folder } from '../../io/folder';
import { InputError } from '../../io/input-error';
import { PACKAGE_MARKERS } from './openable';

/** How far below its package's folder a file may lie. */
const DEEPEST_MEMBER = 4;

export interface Package {
  readonly format: Format;
  readonly input: ModelInput;
}

/** Undefined if the folder is no package. Throws for a broken one. */
export function openPackage(
  name: string,
  folder: Folder,
  surroundings: readonly Folder[],
): Package | undefined {
  for (const format of FORMATS) {
    const pathInPackage = format.packaging?.modelFileIn(folder);
    if (pathInPackage === undefined) continue;
    const file = folder.open(pathInPackage);
    return { format, input: { name, file, folder, pathInPackage, surroundings } };
  }
  return undefined;
}

export function isMarker(file: string): boolean {
  return PACKAGE_MARKERS.includes(path.basename(file));
}

export function hasPackageExtension(folder: string): boolean {
  const extension = path.extname(folder).slice(1).toLowerCase();
  return FORMATS.some(({ packaging }) => packaging?.extensions.includes(extension));
}

/** A download cache links every file of a package to one folder elsewhere. */
export function packageFolder(root: string): DiskFolder {
  const marker = PACKAGE_MARKERS.map((name) => path.join(root, name)).find((file) =>
    fs.existsSync(file),
  );
  return new DiskFolder(root, marker && path.dirname(fs.realpathSync(marker)));
}

/**
 * The package that a file stands for: the one that it marks, or whose model it is. A file that is
 * no model itself, such as one of weights, stands for the package around it.
 */
export function packageAround(file: string, isModel: boolean): string | undefined {
  let root = path.dirname(file);
  for (let depth = 1; depth <= DEEPEST_MEMBER; depth++, root = path.dirname(root)) {
    const modelFile = modelFileIn(root);
    if (modelFile === undefined) continue;
    const isPart = !isModel && (hasPackageExtension(root) || (depth === 1 && isMarker(file)));
    if (isPart || modelFile === file) return root;
  }
  return undefined;
}

/** Null for a broken package. */
function modelFileIn(root: string): string | null | undefined {
  try {
    const found = openPackage('', packageFolder(root), [])?.input.pathInPackage;
    return found && path.join(root, found);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
