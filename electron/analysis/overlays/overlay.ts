// Measurements from a file, laid on a model's operations.
import type { Hierarchy } from '../../hierarchy/hierarchy';
import type { ByteSource } from '../../io/byte-source';
import { textPrefixOf } from '../../io/text';
import type { ForeignPaths } from '../../model/foreign-paths';
import type { Job } from '../../model/job';
import { Locator } from './locator';
import { isPlan, readPlan } from './plan';
import { isProfile } from './profile/kernels';
import { readProfile } from './profile/profile';
import type { Overlay } from './result';
import type { TableOptions } from './table/grid';
import { gridOf, isTable } from './table/recognise';
import { readTable } from './table/table';

export type { Overlay } from './result';

const TELLING_BYTES = 1 << 16;

/** Reads an overlay; undefined if the file is none, and an `InputError` if it is broken. */
export function* readOverlay(
  file: ByteSource,
  fileName: string,
  hierarchy: Hierarchy,
  { foreignPaths, ...options }: TableOptions & { foreignPaths?: ForeignPaths } = {},
): Job<Overlay | undefined> {
  const start = textPrefixOf(file, TELLING_BYTES);
  if (!start) return undefined;
  if (isProfile(start)) return yield* readProfile(file, fileName, hierarchy.model);

  const locator = new Locator(hierarchy, foreignPaths);
  if (isPlan(start)) return yield* readPlan(file, fileName, locator);
  if (!isTable(start, file.size <= TELLING_BYTES, fileName, locator)) return undefined;
  const grid = gridOf(file, fileName, locator);
  return yield* readTable({ ...grid, ...options }, fileName, locator);
}
