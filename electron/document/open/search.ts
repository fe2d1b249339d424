// Finds the model among files, in a folder on disk or in an archive.
import path from 'node:path';
import { basename, dirname, join } from 'node:path/posix';
import type { ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { explainUnreadArchive, unreadAmong } from '../../formats/unread';
import type { ListedFolder } from '../../io/folder';
import { gunzip, isGzip } from '../../io/gzip';
import { InputError, unlessRefused } from '../../io/input-error';
import { LimitError, checkLimit } from '../../io/limits';
import { isZip } from '../../io/zip';
import { PACKAGE_MARKERS, SHARED_EXTENSIONS } from './openable';
import { explainUnrecognised, hasModelExtension, isPacked, leadShardOf } from './recognise';
import {
  extensionOf,
  openArchive,
  recognise,
  recognisePackage,
  shardsOf,
  type Recognised,
} from './recognise';

/** Opens one of the files that are searched, by its relative path with forward slashes. */
type InputAt = (file: string) => ModelInput;

/** macOS adds a hidden twin of every file to the archives that it makes. */
const HIDDEN = /(^|\/)(__MACOSX\/|\.)/;
/** Where no name in an archive tells of a model, up to this many files are tried by content. */
const MAX_TRIED_FILES = 64;

/**
 * The files and packages that are named as models, else the gzipped ones, else those among the
 * `deeper` files, else those with a shared extension. The last resort is a file that is not read,
 * since opening it says what it is.
 */
export function findModels(
  files: readonly string[],
  inputAt: InputAt,
  deeper = (): readonly string[] => [],
): string[] {
  for (const level of [() => files, deeper]) {
    const visible = level().filter((file) => !HIDDEN.test(file));
    const packages = packagesAmong(visible, inputAt);
    const loose = visible.filter((file) => !isInAny(file, packages));
    const named = loose.filter((file) => hasModelExtension(file) || isSuspectModel(file, inputAt));
    if (packages.size + named.length > 0) return [...packages, ...oneShardEach(named, inputAt)];
    const gzipped = loose.filter((file) => hasModelExtension(unpackedName(file)));
    if (gzipped.length > 0) return gzipped;
  }
  const visible = files.filter((file) => !HIDDEN.test(file));
  const shared = visible.filter((file) => hasSharedName(file) && !isSideFile(file));
  if (shared.length > 0) return oneShardEach(shared, inputAt);
  const unread = unreadAmong(visible);
  return unread ? [unread] : [];
}

export function hasSharedName(file: string): boolean {
  const name = basename(file);
  return (
    SHARED_EXTENSIONS.includes(extensionOf(name)) ||
    FORMATS.some((format) => format.isNamedAsWeights?.(name))
  );
}

function isSideFile(file: string): boolean {
  return FORMATS.some((format) => format.isSideFile?.(basename(file)));
}

/** A folder or an archive that holds several models, of which the user must pick one. */
export class ChoiceError extends InputError {
  /** `names` are paths in it. */
  constructor(
    readonly names: readonly string[],
    private readonly container = '',
  ) {
    super(`it holds ${names.length} models (${names.join(', ')}); open one of them`);
  }

  /** The paths that open them. */
  get choices(): string[] {
    return this.names.map((name) => path.join(this.container, name));
  }
}

/** The packages in an archive, by their folders. One inside another is part of that. */
function packagesAmong(files: readonly string[], inputAt: InputAt): Set<string> {
  const markers = files.filter((file) => PACKAGE_MARKERS.includes(basename(file)));
  const packages = new Set<string>();
  for (const marker of markers.sort((a, b) => dirname(a).length - dirname(b).length)) {
    if (isInAny(marker, packages)) continue;
    const isOther = unlessRefused(() => !recognisePackage('', inputAt(marker).folder));
    // A broken package counts, so that opening it names the error.
    if (!isOther) packages.add(dirname(marker));
  }
  return packages;
}

function isInAny(file: string, folders: ReadonlySet<string>): boolean {
  return file !== '.' && (folders.has(dirname(file)) || isInAny(dirname(file), folders));
}

/** Some models have names that other files have too, such as `.pb`. Their content decides. */
function isSuspectModel(file: string, inputAt: InputAt): boolean {
  const suspects = FORMATS.filter((format) => format.mayBeNamed?.(basename(file)));
  return suspects.length > 0 && !!unlessRefused(() => recognise(inputAt(file), suspects));
}

function oneShardEach(files: readonly string[], inputAt: InputAt): string[] {
  const sharded = FORMATS.filter(({ partsOf }) => partsOf);
  const models = new Set(files);
  for (const file of models) {
    const found = unlessRefused(() => recognise(inputAt(file), sharded));
    const shards = found ? shardsOf(found).map((name) => join(dirname(file), name)) : [];
    for (const shard of shards) if (shard !== file) models.delete(shard);
  }
  return [...models];
}

function unpackedName(name: string): string {
  return name.replace(/\.gz$/i, '');
}

/**
 * The one model that a file is or holds, however it is packed, or the one at the path `member` in
 * it. Throws if there is none.
 */
export function unpackModel(input: ModelInput, member = '', depth = 0): Recognised {
  const { name, file } = input;
  if (isPacked(file)) checkLimit('archiveDepth', depth + 1);
  const found = member ? undefined : recognise(input);
  if (found) return found;
  if (!isPacked(file)) throw new InputError(explainUnrecognised(file));
  if (isGzip(file)) {
    const unpacked = { ...input, name: unpackedName(name), file: gunzip(file) };
    return unpackModel(unpacked, member, depth + 1);
  }
  if (member) return chosenInArchive(input, member, depth + 1);
  const unread = explainUnreadArchive(openArchive(file));
  if (unread) throw new InputError(unread);
  return modelInArchive(input, depth + 1);
}

function modelInArchive(outer: ModelInput, depth: number): Recognised {
  const archive = openArchive(outer.file);
  const open = (member: string): Recognised | undefined => recogniseMember(member, archive, outer);
  const inputAt: InputAt = (file) => inputIn(archive, file);
  const named = findModels(archive.paths, inputAt);
  const files = archive.paths.filter((file) => !HIDDEN.test(file));
  const tried =
    named.length > 0 || files.length > MAX_TRIED_FILES ? named : oneShardEach(files, inputAt);

  // Content decides among the candidates. A broken package counts, and names its error once chosen.
  const countsAsModel = (error: InputError): boolean => {
    if (error instanceof LimitError) throw error;
    return true;
  };
  const models = tried.filter((member) => unlessRefused(() => open(member), countsAsModel));
  const several = models.length > 0 ? models : named.filter((file) => file !== unpackedName(file));
  if (several.length > 1) throw new ChoiceError(several.sort());
  const found = models.length > 0 && open(models[0]);
  if (found) return found;

  // The likeliest file may be packed again. If it is no model, the user wants to know why.
  const none = `it is a ${isZip(outer.file) ? 'zip' : 'tar'} archive that holds no model that Netloupe reads`;
  const likeliest = files.length === 1 ? files[0] : named.at(0);
  if (likeliest === undefined) throw new InputError(none);
  try {
    return unpackModel(inputAt(likeliest), '', depth);
  } catch (error) {
    if (error instanceof ChoiceError) {
      throw new ChoiceError(error.names.map((name) => join(likeliest, name)));
    }
    if (!(error instanceof InputError) || error instanceof LimitError) throw error;
    throw new InputError(`${none} (“${likeliest}”: ${error.message})`);
  }
}

/** The path may lead on through an archive in the archive. */
function chosenInArchive(outer: ModelInput, member: string, depth: number): Recognised {
  const archive = openArchive(outer.file);
  const found = recogniseMember(member, archive, outer);
  if (found) return found;
  const file = archive.paths.find((each) => `${member}/`.startsWith(`${each}/`));
  if (!file) throw new InputError(`the archive ${outer.name} holds no model at “${member}”`);
  return unpackModel(inputIn(archive, file), member.slice(file.length + 1), depth);
}

function recogniseMember(
  member: string,
  archive: ListedFolder,
  outer: ModelInput,
): Recognised | undefined {
  if (!archive.has(member)) {
    const name = member === '.' ? outer.name : basename(member);
    const surroundings = [archive.within(dirname(member)), outer.folder];
    return recognisePackage(name, archive.within(member), surroundings);
  }
  const found = recognise(inputIn(archive, member));
  const lead = found && inputIn(archive, join(dirname(member), leadShardOf(found)));
  return lead && recognise(lead, [found.format]);
}

function inputIn(archive: ListedFolder, file: string): ModelInput {
  return { name: basename(file), file: archive.open(file), folder: archive.within(dirname(file)) };
}
