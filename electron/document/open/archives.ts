// Finds the model in a gzip file, or in a zip or tar archive.
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { explainUnread, unreadAmong } from '../../formats/unread';
import type { ByteSource } from '../../io/byte-source';
import type { ListedFolder } from '../../io/folder';
import { gunzip, isGzip } from '../../io/gzip';
import { InputError } from '../../io/input-error';
import { LimitError, checkLimit } from '../../io/limits';
import { isTar, openTar } from '../../io/tar';
import { isZip, openZip } from '../../io/zip';
import { isMarker, openPackage } from './packages';
import { describeSeveral, hasModelExtension, recognise, suspectsFor } from './recognise';
import type { Recognised } from './recognise';
import { wholeOf } from './shards';
import { explainUnrecognised } from './unrecognised';

const { basename, dirname, join } = path.posix;

/** macOS adds a hidden twin of every file to the archives that it makes. */
const HIDDEN = /(^|\/)(__MACOSX\/|\.)/;
/** Where no name tells of a model, up to this many files are tried by their content. */
const MOST_TRIED = 64;

export function isPacked(file: ByteSource): boolean {
  return isGzip(file) || isZip(file) || isTar(file);
}

export function isNamedAsGzippedModel(file: string): boolean {
  return !hasModelExtension(file) && hasModelExtension(unpackedName(file));
}

function unpackedName(name: string): string {
  return name.replace(/\.gz$/i, '');
}

/** The one model that a file is or holds, however it is packed. Throws if there is none. */
export function unpackModel(input: ModelInput, depth = 0): Recognised {
  const { name, file } = input;
  if (!isPacked(file)) {
    const found = recognise(input);
    if (!found) throw new InputError(explainUnrecognised(file));
    return found;
  }
  checkLimit('archiveDepth', depth + 1);
  return isGzip(file)
    ? unpackModel({ ...input, name: unpackedName(name), file: gunzip(file) }, depth + 1)
    : onlyModelIn(input, depth + 1);
}

function onlyModelIn(input: ModelInput, depth: number): Recognised {
  const kind = isZip(input.file) ? 'zip' : 'tar';
  const archive = kind === 'zip' ? openZip(input.file) : openTar(input.file);
  const files = archive.paths.filter((file) => !HIDDEN.test(file));
  const packages = packagesAmong(files, archive, input);
  const loose = files.filter((file) => !isInAny(file, packages));
  const models = new Map([...packages, ...modelsAmong(loose, archive, formatsByName)]);
  if (models.size > 0) return onlyOf(models);

  const unread = explainUnread(input.file);
  if (unread) throw new InputError(unread);
  const none = `it is a ${kind} archive that holds no model that Netloupe reads`;
  const likeliest = likeliestOf(files);
  if (likeliest === undefined) {
    const misnamed = modelsAmong(files.length > MOST_TRIED ? [] : files, archive, () => FORMATS);
    if (misnamed.size > 0) return onlyOf(misnamed);
    throw new InputError(none);
  }
  try {
    return unpackModel(inputIn(archive, likeliest), depth);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof LimitError) throw error;
    throw new InputError(`${none} (“${likeliest}”: ${error.message})`);
  }
}

function onlyOf(models: ReadonlyMap<string, Recognised>): Recognised {
  if (models.size > 1) throw severalError([...models.keys()]);
  return [...models.values()][0];
}

function severalError(names: readonly string[]): InputError {
  return new InputError(`${describeSeveral(names)}; unpack it and open one of them`);
}

/** It may be a model that is misnamed or packed again. If it is none, the user wants to know why. */
function likeliestOf(files: readonly string[]): string | undefined {
  const named = files.filter((file) => hasModelExtension(unpackedName(file)));
  if (named.length > 1 && named.some(isNamedAsGzippedModel)) throw severalError(named);
  if (files.length === 1) return files[0];
  return named.at(0) ?? unreadAmong(files);
}

/** By their folders. One inside another is part of that. */
function packagesAmong(
  files: readonly string[],
  archive: ListedFolder,
  { name, folder: outer }: ModelInput,
): Map<string, Recognised> {
  const marked = [...new Set(files.filter(isMarker).map((file) => dirname(file)))];
  const packages = new Map<string, Recognised>();
  for (const root of marked.sort((a, b) => a.length - b.length)) {
    if (isInAny(root, packages)) continue;
    const surroundings = [archive.within(dirname(root)), outer];
    const ownName = root === '.' ? name : basename(root);
    const found = openPackage(ownName, archive.within(root), surroundings);
    if (found) packages.set(root, found);
  }
  return packages;
}

function isInAny(file: string, folders: ReadonlyMap<string, unknown>): boolean {
  for (let inner = file; inner !== '.'; inner = dirname(inner)) {
    if (folders.has(dirname(inner))) return true;
  }
  return false;
}

function formatsByName(file: string): readonly Format[] {
  return hasModelExtension(file) ? FORMATS : suspectsFor(file);
}

/** The shards of a model count as one. */
function modelsAmong(
  files: readonly string[],
  archive: ListedFolder,
  formatsFor: typeof formatsByName,
): Map<string, Recognised> {
  const models = new Map<string, Recognised>();
  const shards = new Set<string>();
  for (const file of files) {
    const formats = formatsFor(file);
    if (shards.has(file) || formats.length === 0) continue;
    const found = recognise(inputIn(archive, file), formats);
    if (!found) continue;
    const { lead, parts } = wholeOf(found.format, found.input);
    for (const part of parts.map((each) => join(dirname(file), each))) {
      shards.add(part);
      // A part may also be a model by itself, and have been taken for one already.
      models.delete(part);
    }
    models.set(file, { ...found, input: inputIn(archive, join(dirname(file), lead)) });
  }
  return models;
}

function inputIn(archive: ListedFolder, file: string): ModelInput {
  return { name: basename(file), file: archive.open(file), folder: archive.within(dirname(file)) };
}
