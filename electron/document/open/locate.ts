import fs from 'node:fs';
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { explainUnreadWeights, unreadAmong } from '../../formats/unread';
import { FileSource, accessing } from '../../io/file-source';
import { DiskFolder } from '../../io/folder';
import { InputError, unlessRefused } from '../../io/input-error';
import { withoutRecording } from '../../io/inputs';
import { foldersOfLinks, isBrokenLink } from '../../io/paths';
import { isNamedAsGzippedModel, isPacked, unpackModel } from './archives';
import { hasPackageExtension, openPackage, packageAround, packageFolder } from './packages';
import { describeSeveral, hasModelExtension, recognise, suspectsFor } from './recognise';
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
}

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
  if (isBrokenLink(target)) {
    throw new InputError(`it is a link to “${fs.readlinkSync(target)}”, which does not exist`);
  }
  const isFolder = accessing('it', () => fs.statSync(target)).isDirectory();
  if (!isFolder) return locateWhole(locateFile(target));
  return locatePackage(target) ?? locate(onlyModelIn(target));
}

/** A shard stands for its model. */
function locateWhole(located: Located): Located {
  if (located.input.file !== located.self) return located;
  const { lead, parts } = wholeOnDisk(located.format, located.path);
  return parts.length < 2 ? located : locateFile(lead);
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

function folderAround(file: string, fallbacks?: readonly string[]): DiskFolder {
  return new DiskFolder(path.dirname(file), path.dirname(fs.realpathSync(file)), fallbacks);
}

function locatePackage(root: string): Located | undefined {
  const self = packageFolder(root);
  const outer = new DiskFolder(path.dirname(root));
  const found = openPackage(path.basename(root), self, [outer]);
  return found && { ...found, path: root, self, outer };
}

function locateFile(file: string): Located {
  const self = new FileSource(file);
  const outer = folderAround(file, foldersOfLinks(file));
  const input = { name: path.basename(file), file: self, folder: outer };
  const found = isPacked(self) ? unpackModel(input) : recognise(input);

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
  const cause = explainUnreadWeights(weights.name, folderAround(file.path));
  throw new InputError(cause ?? explainUnrecognised(file));
}

/** False also for what is missing, or is no file that can be read. */
function isModelOf(format: Format, file: string): boolean {
  return withoutRecording(() => unlessRefused(() => format.matches(inputAt(file)))) ?? false;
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
  if (models.length === 0) models = entries.filter(isNamedAsGzippedModel);
  if (models.length === 0) models = modelsAmong(entries.flatMap(entriesIfFolder));

  if (models.length === 0) {
    // Opening it says what it is, and how to get a model from it.
    const unread = unreadAmong(entries);
    if (unread) return unread;
    const fault = hasPackageExtension(folder) ? 'the package is incomplete: it' : 'the folder';
    throw new InputError(`${fault} holds no model that Netloupe reads`);
  }
  if (models.length > 1) throw new ChoiceError(folder, models);
  return models[0];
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
