// Measurements from a file, laid on a model's operations.
import type { ByteSource } from '../../io/byte-source';
import { textPrefixOf } from '../../io/utf8-source';
import type { Job } from '../../model/job';
import type { Structure } from '../../model/structure';
import { isProfile } from './profile/kernels';
import { readProfile } from './profile/profile';
import type { Overlay } from './result';

export type { DeviceChange, Overlay, Unmatched } from './result';

const TELLING_BYTES = 1 << 16;

/** Undefined if the file is no overlay, which its start decides. A broken one is an `InputError`. */
export function* readOverlay(
  file: ByteSource,
  fileName: string,
  structure: Structure,
): Job<Overlay | undefined> {
  const start = textPrefixOf(file, TELLING_BYTES);
  if (!start) return undefined;
  if (isProfile(start)) return yield* readProfile(file, fileName, structure.model);
  return undefined;
}
