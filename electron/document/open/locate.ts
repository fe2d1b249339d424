// From a path on disk to the model that it stands for.
import fs from 'node:fs';
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { explainUnreadWeights } from '../../formats/unread';
import { FileSource, accessing } from '../../io/file-source';
import { DiskFolder, ListedFolder, normalised } from '../../io/folder';
import { InputError, unlessRefused } from '../../io/input-error';
import { withoutRecording } from '../../io/inputs';
import { fileOnTheWayTo, foldersOfLinks, isBrokenLink, namesIn } from '../../io/paths';
import { filesOfBundle, isBundle } from './bundles';
import { PACKAGE_MARKERS } from './openable';
import { explainUnrecognised, hasPackageExtension, isPacked, leadShardOf } from './recognise';
import { recognise, recognisePackage, type Recognised } from './recognise';
import { ChoiceError, findModels, unpackModel } from './search';

/** How far below its package's folder a file may lie. */
const MAX_PACKAGE_DEPTH = 4;

export interface Located extends Recognised {
  /** The model's file, or its package: the same by whichever part of it the model was opened. */
  readonly path: string;
  /** The file at `path`, or the folder of the package. */
  readonly self: FileSource | DiskFolder;
  /** The folder that holds `path`. */
  readonly outer: DiskFolder;
  /** The model's own bytes, where `path` picks it from an archive, which is `self`. */
  readonly size?: number;
}

/** Finds the model that a file is or a folder or an archive holds. A path may lead into an archive. */
export function locate(target: string): Located {
  const archive = fileOnTheWayTo(target);
  if (archive && isPacked(new FileSource(archive))) return locateInArchive(archive, target);
  if (isBrokenLink(target)) {
    throw new InputError(`it is a link to “${fs.readlinkSync(target)}”, which does not exist`);
  }
  const isFolder = accessing('it', () => fs.statSync(target)).isDirectory();
  if (!isFolder) return locateWhole(locateFile(target));
  return locatePackage(target) ?? locate(onlyModelIn(target));
}

/** A shard stands for its model. */
function locateWhole(located: Located): Located {
  const { format, input, self, path: file } = located;
  if (input.file !== self || !format.partsOf) return located;
  // Finds a model's shards in a folder of its own, so that files it only tries are no side files.
  const lead = leadShardOf({ format, input: { ...input, folder: folderAround(file) } });
  return lead === input.name ? located : locateFile(path.join(path.dirname(file), lead));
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
  const found = recognisePackage(path.basename(root), self, [outer]);
  return found && { ...found, path: root, self, outer };
}

function locateFile(file: string): Located {
  const self = new FileSource(file);
  const outer = folderAround(file, foldersOfLinks(file));
  const input = { name: path.basename(file), file: self, folder: outer };
  const found = isPacked(self) ? unpackAt(file, input) : recognise(input);

  const root = packageAround(file, found !== undefined);
  const located = root ? locatePackage(root) : found && { ...found, path: file, self, outer };
  return located ?? locateByWeights(self);
}

function locateInArchive(archive: string, target: string): Located {
  const member = normalised(path.relative(archive, target));
  const [self, outer] = [new FileSource(archive), folderAround(archive)];
  const input = { name: path.basename(archive), file: self, folder: outer };
  const found = unpackAt(archive, input, member);
  const { file, folder, pathInPackage } = found.input;
  const size = pathInPackage && folder instanceof ListedFolder ? folder.size : file.size;
  return { ...found, path: target, self, outer, size };
}

function unpackAt(archive: string, input: ModelInput, member?: string): Recognised {
  try {
    return unpackModel(input, member);
  } catch (error) {
    if (!(error instanceof ChoiceError)) throw error;
    throw new ChoiceError(error.names, path.join(archive, member ?? ''));
  }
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
  const reason = explainUnreadWeights(weights.name, folderAround(file.path));
  throw new InputError(reason ?? explainUnrecognised(file));
}

/** Whether a file is a model of this format; false also if it is missing or cannot be read. */
function isModelOf(format: Format, file: string): boolean {
  return !!withoutRecording(() => unlessRefused(() => recognise(inputAt(file), [format])));
}

/**
 * Looks in the folder and, failing that, one level down, where model hubs keep their exports. An
 * app is searched all through.
 */
function onlyModelIn(folder: string): string {
  const inFolder = (file: string): string => path.join(folder, file);
  const names = accessing('it', () => fs.readdirSync(folder)).sort();
  const entriesOf = (inner: string): string[] =>
    isBundle(inner) ? filesOfBundle(inner) : namesIn(inner);
  const deeper = (): string[] =>
    names.flatMap((name) => entriesOf(inFolder(name)).map((inner) => `${name}/${inner}`));
  const search = (): string[] =>
    findModels(entriesOf(folder), (file) => inputAt(inFolder(file)), deeper);
  const models = withoutRecording(search);
  if (models.length > 1) throw new ChoiceError(models, folder);
  if (models.length === 1) return inFolder(models[0]);
  const subject = hasPackageExtension(folder) ? 'the package is incomplete: it' : 'the folder';
  throw new InputError(`${subject} holds no model that Netloupe reads`);
}

/** A download cache links every file of a package to one folder elsewhere. */
function packageFolder(root: string): DiskFolder {
  const marker = PACKAGE_MARKERS.map((name) => path.join(root, name)).find((file) =>
    fs.existsSync(file),
  );
  return new DiskFolder(root, marker && path.dirname(fs.realpathSync(marker)));
}

/**
 * The package that a file stands for: the one that it marks, or whose model it is. A file that is
 * no model itself, such as one of weights, stands for the package around it.
 */
function packageAround(file: string, isModel: boolean): string | undefined {
  let root = path.dirname(file);
  for (let depth = 1; depth <= MAX_PACKAGE_DEPTH; depth++, root = path.dirname(root)) {
    const modelFile = modelFileIn(root);
    if (modelFile === undefined) continue;
    const isMarker = depth === 1 && PACKAGE_MARKERS.includes(path.basename(file));
    const isPart = !isModel && (hasPackageExtension(root) || isMarker);
    if (isPart || modelFile === file) return root;
  }
  return undefined;
}

/** The model's file in a package; null for a broken package. */
function modelFileIn(root: string): string | null | undefined {
  const find = (): string | undefined =>
    recognisePackage('', packageFolder(root))?.input.pathInPackage;
  const found = unlessRefused(find, () => null);
  return found && path.join(root, found);
}
