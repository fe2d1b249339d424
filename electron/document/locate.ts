import fs from 'node:fs';
import path from 'node:path';
import type { Format, ModelInput } from '../formats/format';
import { FORMATS } from '../formats/registry';
import { explainUnread, isNamedAsUnread } from '../formats/unread';
import { FileSource, accessing } from '../io/file-source';
import { DiskFolder, type Folder } from '../io/folder';
import { InputError } from '../io/input-error';
import { isZip, openZip } from '../io/zip';
import {
  hasPackageExtension,
  isMarker,
  openPackage,
  packageAround,
  packageFolder,
} from './packages';
import { wholeOf, type Whole } from './shards';
import { explainUnrecognised } from './unrecognised';

export interface Located {
  /** The model's file, or its package: the same by whichever part of it the model was opened. */
  readonly path: string;
  readonly format: Format;
  readonly input: ModelInput;
  /** What is on disk at `path`: the file, or the folder of the package. */
  readonly self: FileSource | DiskFolder;
  /** The folder that holds `path`. */
  readonly outer: DiskFolder;
  /** The files that are opened beside it are parts of the model as much as it is. */
  readonly isSharded?: boolean;
}

type Recognised = Pick<Located, 'format' | 'input'>;

/** A folder that holds several models, of which the user must pick one. */
export class ChoiceError extends InputError {
  constructor(
    folder: string,
    readonly choices: readonly string[],
  ) {
    const names = choices.map((choice) => path.relative(folder, choice));
    super(`${describeSeveral(names)}; open one of them`);
  }
}

/** Finds the model that a file is or a folder or an archive holds, and its format. */
export function locate(target: string): Located {
  const isFolder = accessing('it', () => fs.statSync(target)).isDirectory();
  if (!isFolder) return locateWhole(locateFile(target));
  return locatePackage(target) ?? locate(onlyModelIn(target));
}

/** A shard stands for its model. */
function locateWhole(located: Located): Located {
  const { lead, parts } = wholeOnDisk(located.format, located.path);
  if (parts.length < 2) return located;
  return { ...locateFile(lead), isSharded: true };
}

/** It looks through a folder of its own, so that what it only tries is no side file of the model. */
function wholeOnDisk(format: Format, file: string): Whole {
  if (!format.partsOf) return { lead: file, parts: [file] };
  const { lead, parts } = wholeOf(format, inputAt(file));
  const beside = (name: string): string => path.join(path.dirname(file), name);
  return { lead: beside(lead), parts: parts.map(beside) };
}

function inputAt(file: string): ModelInput {
  const source = new FileSource(file);
  return { name: path.basename(file), file: source, folder: folderAround(file) };
}

function folderAround(file: string): DiskFolder {
  return new DiskFolder(path.dirname(file), path.dirname(fs.realpathSync(file)));
}

function locatePackage(root: string): Located | undefined {
  const self = packageFolder(root);
  const outer = new DiskFolder(path.dirname(root));
  const found = openPackage(path.basename(root), self, [outer]);
  return found && { ...found, path: root, self, outer };
}

function locateFile(file: string): Located {
  const self = new FileSource(file);
  const outer = folderAround(file);
  const name = path.basename(file);
  const found = isZip(self)
    ? onlyModelInArchive(name, self, outer)
    : recognise({ name, file: self, folder: outer });

  const root = packageAround(file, found !== undefined);
  const located = root ? locatePackage(root) : found && { ...found, path: file, self, outer };
  return located ?? locateByWeights(self);
}

/** A file of weights stands for its model. */
function locateByWeights(file: FileSource): Located {
  const folder = path.dirname(file.path);
  const weights = { name: path.basename(file.path), folderName: path.basename(folder), file };
  for (const format of FORMATS) {
    const places = format.modelsOfWeights?.(weights) ?? [];
    if (places.length === 0) continue;
    const candidates = places.map((place) => path.join(folder, place));
    const model = candidates.find((candidate) => isModelOf(format, candidate));
    if (model) return locateFile(model);
    throw new InputError(
      `it holds only weights, and their ${format.label} model (${places.join(' or ')}) is missing`,
    );
  }
  throw new InputError(explainUnrecognised(file));
}

/** False also for what is missing, or is no file that can be read. */
function isModelOf(format: Format, file: string): boolean {
  try {
    return format.matches(inputAt(file));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function recognise(input: ModelInput, formats = FORMATS): Recognised | undefined {
  const rank = (format: Format): number => Number(claims(format, input.name));
  const format = formats.toSorted((a, b) => rank(b) - rank(a)).find((each) => each.matches(input));
  return format && { format, input };
}

function claims(format: Format, file: string): boolean {
  return format.extensions.includes(path.extname(file).slice(1).toLowerCase());
}

function hasModelExtension(file: string): boolean {
  return FORMATS.some((format) => claims(format, file)) || hasPackageExtension(file);
}

/** The formats whose models may have this name, although other files have it too. */
function suspectsFor(file: string): Format[] {
  return FORMATS.filter((format) => format.mayBeNamed?.(path.basename(file)));
}

function isListedAsModel(file: string): boolean {
  return hasModelExtension(file) || suspectsFor(file).some((format) => isModelOf(format, file));
}

/** The shards of a model count as one. */
function modelsAmong(entries: readonly string[]): string[] {
  const models = new Set(entries.filter(isListedAsModel));
  for (const file of models) {
    const format = FORMATS.find((each) => each.partsOf && isModelOf(each, file));
    const { parts = [] } = format ? wholeOnDisk(format, file) : {};
    for (const part of parts) if (part !== file) models.delete(part);
  }
  return [...models];
}

/** Looks in the folder and, failing that, one level down, where model hubs keep their exports. */
function onlyModelIn(folder: string): string {
  const entries = accessing('it', () => entriesOf(folder));
  let models = modelsAmong(entries);
  if (models.length === 0) models = modelsAmong(entries.flatMap(entriesIfFolder));

  if (models.length === 0) {
    // Opening it says what it is, and how to get a model from it.
    const unread = entries.find((entry) => isNamedAsUnread(path.basename(entry)));
    if (unread) return unread;
    const fault = hasPackageExtension(folder) ? 'the package is incomplete: it' : 'the folder';
    throw new InputError(`${fault} holds no model that Netloupe reads`);
  }
  if (models.length > 1) throw new ChoiceError(folder, models);
  return models[0];
}

function onlyModelInArchive(name: string, zip: FileSource, outer: Folder): Recognised {
  const archive = openZip(zip);
  // macOS adds a hidden twin of every file to the archives that it makes.
  const files = archive.paths.filter((file) => !/(^|\/)(__MACOSX\/|\.)/.test(file));
  const { basename, dirname } = path.posix;
  const marked = [...new Set(files.filter(isMarker).map((file) => dirname(file)))];
  const isInside = (file: string, root: string): boolean =>
    file !== root && (root === '.' || file.startsWith(`${root}/`));

  const models = new Map<string, Recognised>();
  for (const root of marked.sort((a, b) => a.length - b.length)) {
    if ([...models.keys()].some((outerRoot) => isInside(root, outerRoot))) continue;
    const surroundings = [archive.within(dirname(root)), outer];
    const found = openPackage(
      root === '.' ? name : basename(root),
      archive.within(root),
      surroundings,
    );
    if (found) models.set(root, found);
  }
  const roots = [...models.keys()];
  const shards = new Set<string>();
  for (const file of files) {
    if (shards.has(file)) continue;
    const formats = hasModelExtension(file) ? FORMATS : suspectsFor(file);
    if (formats.length === 0 || roots.some((root) => isInside(file, root))) continue;
    const folder = archive.within(dirname(file));
    const found = recognise({ name: basename(file), file: archive.open(file), folder }, formats);
    if (!found) continue;
    const { lead, parts } = wholeOf(found.format, found.input);
    for (const part of parts.map((each) => path.posix.join(dirname(file), each))) {
      shards.add(part);
      // A part may also be a model by itself, and have been taken for one already.
      models.delete(part);
    }
    models.set(file, { ...found, input: { name: lead, file: folder.open(lead), folder } });
  }

  const [only] = models.values();
  if (!only)
    throw new InputError(
      explainUnread(zip) ?? 'it is a zip archive that holds no model that Netloupe reads',
    );
  if (models.size === 1) return only;
  throw new InputError(`${describeSeveral([...models.keys()])}; unpack it and open one of them`);
}

function describeSeveral(names: readonly string[]): string {
  const list = `${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''}`;
  return `it holds ${names.length} models (${list})`;
}

function entriesOf(folder: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('.'));
  return names.sort().map((name) => path.join(folder, name));
}

function entriesIfFolder(entry: string): string[] {
  try {
    return entriesOf(entry);
  } catch {
    return [];
  }
}
