// Authors keep labels, preprocessing and hyperparameters in free-form metadata, beside provenance.
import { formatBytes } from '../contract/wording';
import type { ByteSource } from '../io/byte-source';
import type { PropertyGroup } from '../model/model';
import { binding, type Fact } from '../model/properties';
import { bytesTensor } from '../model/tensor/tensor';

/** Keys that say who made a model, when and with what. */
const PROVENANCE = new RegExp(
  '(^|[._ -])(authors?|maintainer|organization|licen[cs]e|copyright|date|timestamp|created(_at|_by)?|' +
    'version|commit|revision|description|docs?|comment|notes?|url|producer|converter|source)$',
  'i',
);

/** Only the program that uses a model knows which keys it reads, so all but provenance count. */
export function asMetadata(
  groups: readonly PropertyGroup[],
  ownProvenance?: RegExp,
): PropertyGroup[] {
  return binding(groups, (key) => !PROVENANCE.test(key) && !ownProvenance?.test(key));
}

/** Bytes that are shown by their size, and compared in full. */
export function opaqueFact(name: string, bytes: ByteSource): Fact {
  return [name, formatBytes(bytes.size), () => bytesTensor(name, bytes, '')];
}
