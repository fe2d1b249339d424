// Asks the formats about one file, archive or folder.
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { explainUnread } from '../../formats/unread';
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { isGzip } from '../../io/gzip';
import { endsBlank, explainImpostor } from '../../io/impostors';
import { InputError, unlessRefused } from '../../io/input-error';
import { LimitError } from '../../io/limits';
import { isTar, openTar } from '../../io/tar';
import { isZip, openZip } from '../../io/zip';
import { memoized } from '../../model/memoize';
import { OPENABLE } from './openable';

export interface Recognised {
  readonly format: Format;
  readonly input: ModelInput;
}

const BLANK_END = 'it ends in zeros, so the download may not have finished';

export function isPacked(file: ByteSource): boolean {
  return isGzip(file) || isZip(file) || isTar(file);
}

/** Lists a zip or tar archive, once for all who ask. */
export const openArchive = memoized((file: ByteSource) =>
  isZip(file) ? openZip(file) : openTar(file),
);

/** Nothing is unpacked: an archive is recognised only if it is a format's own kind of file. */
export function recognise(given: ModelInput, formats = FORMATS): Recognised | undefined {
  const { name, file } = given;
  if (isGzip(file)) return undefined;
  const archive = isPacked(file) ? openArchive(file) : undefined;
  const input = { ...given, archive };
  const rank = (format: Format): number => Number(format.extensions.includes(extensionOf(name)));
  const format = formats
    .toSorted((a, b) => rank(b) - rank(a))
    .find((each) => (archive ? each.matchesArchive?.(archive) : each.matches(input)));
  return format && { format, input };
}

/** Opens a package; undefined if the folder is none. Throws for a broken one. */
export function recognisePackage(
  name: string,
  folder: Folder,
  surroundings: readonly Folder[] = [],
): Recognised | undefined {
  for (const format of FORMATS) {
    const pathInPackage = format.packaging?.modelFileIn(folder);
    if (pathInPackage === undefined) continue;
    const file = folder.open(pathInPackage);
    return { format, input: { name, file, folder, pathInPackage, surroundings } };
  }
  return undefined;
}

/** The files of the model that a file may be a shard of, by their names in its folder. */
export function shardsOf({ format, input }: Recognised): readonly string[] {
  // Reading the model will name any error.
  return unlessRefused(() => format.partsOf?.(input)) ?? [input.name];
}

/** The shard by which a model is read, whichever was picked. */
export function leadShardOf(found: Recognised): string {
  const { name: own, folder } = found.input;
  const canLead = (name: string): unknown =>
    name === own ||
    unlessRefused(() => recognise({ name, file: folder.open(name), folder }, [found.format]));
  return shardsOf(found).find(canLead) ?? own;
}

export function hasModelExtension(file: string): boolean {
  const extension = extensionOf(file);
  const isClaimed = FORMATS.some(
    (each) => each.extensions.includes(extension) && !each.sharedExtensions?.includes(extension),
  );
  return isClaimed || hasPackageExtension(file);
}

export function hasPackageExtension(folder: string): boolean {
  return FORMATS.some(({ packaging }) => packaging?.extensions.includes(extensionOf(folder)));
}

export function extensionOf(file: string): string {
  return path.extname(file).slice(1).toLowerCase();
}

/** Says what a file that no format claims is, as far as its first bytes tell. */
export function explainUnrecognised(file: ByteSource): string {
  const labels = OPENABLE.map(({ label }) => label).join(', ');
  const unknown = `it is not a model in a format that Netloupe reads (${labels}), or its start is damaged`;
  const reason = explainImpostor(file) ?? explainUnread(file);
  return reason ?? (endsBlank(file) ? `${unknown}; ${BLANK_END}` : unknown);
}

/** Adds the likely reason to a reader's refusal, if the file has not been filled to its end. */
export function withBlankEnd(error: unknown, file: ByteSource): unknown {
  const isDamage = error instanceof InputError && !(error instanceof LimitError);
  if (!isDamage || error.message.includes('download') || !endsBlank(file)) return error;
  return new InputError(`${error.message}; ${BLANK_END}`);
}
