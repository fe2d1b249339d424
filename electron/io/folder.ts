import fs from 'node:fs';
import path from 'node:path';
import type { ByteSource } from './byte-source';
import { FileSource, accessing } from './file-source';
import { FileError, unlessRefused } from './input-error';
import { recordInput } from './inputs';

/** The files that belong to a model. Their names come from the model, and so are not trusted. */
export interface Folder {
  /** Throws an `InputError` for a file that is missing or lies outside the folder. */
  open(relativePath: string): ByteSource;
  has(relativePath: string): boolean;
  /** The names of the entries that lie directly in the folder, or in one below it. */
  names(subfolder?: string): string[];
  /** Says that a file that was opened turned out to be no part of the model. */
  disown?(relativePath: string): void;
}

export class DiskFolder implements Folder {
  private readonly allowed: string[];
  private readonly opened = new Map<string, FileSource>();
  /** The open files by real path, so that a file is one source under all its names. */
  private readonly sources = new Map<string, FileSource>();
  private readonly disowned = new Set<ByteSource | undefined>();
  private readonly sought = new Set<string>();

  /**
   * Links may lead to `alsoAllowed` too: a download cache links a model and its weights from one
   * folder into another. What `root` lacks is looked for in `fallbacks`.
   */
  constructor(
    private readonly root: string,
    alsoAllowed = root,
    private readonly fallbacks: readonly string[] = [],
  ) {
    this.allowed = [root, alsoAllowed, ...fallbacks].map((folder) => fs.realpathSync(folder));
  }

  open(relativePath: string): ByteSource {
    const source = this.opened.get(relativePath) ?? this.openChecked(relativePath);
    this.opened.set(relativePath, source);
    return source;
  }

  has(relativePath: string): boolean {
    return !leadsOutside(relativePath) && this.find(relativePath) !== undefined;
  }

  names(subfolder = ''): string[] {
    return accessing('its folder', () => {
      const folder = fs.realpathSync(path.join(this.root, subfolder));
      return this.allowed.some((each) => isWithin(each, folder)) ? fs.readdirSync(folder) : [];
    });
  }

  disown(relativePath: string): void {
    this.disowned.add(this.opened.get(relativePath));
  }

  /** The paths of the files that were opened, and then of those that were wanted but missing. */
  get files(): string[] {
    return [...this.sources.keys(), ...this.sought];
  }

  /** The size of the files that were opened and are part of the model. */
  get size(): number {
    const parts = [...this.sources.values()].filter((source) => !this.disowned.has(source));
    return parts.reduce((sum, source) => sum + source.size, 0);
  }

  private find(relativePath: string): string | undefined {
    return [this.root, ...this.fallbacks]
      .map((folder) => path.join(folder, relativePath))
      .find((file) => fs.existsSync(file));
  }

  private openChecked(relativePath: string): FileSource {
    const subject = `the file “${relativePath}”`;
    const outside = (): FileError => outsideError(relativePath);

    // Models written on Windows use backslashes.
    const target = path.resolve(this.root, relativePath.replaceAll('\\', '/'));
    // A file that may not be read belongs to the model all the same.
    recordInput(target);
    if (path.win32.isAbsolute(relativePath) || !isWithin(this.root, target)) throw outside();
    if (relativePath.includes('\0')) throw new FileError(`${subject} has no valid name`);
    const found = this.find(path.relative(this.root, target));
    if (!found) this.sought.add(target);
    const realPath = accessing(subject, () => fs.realpathSync(found ?? target));
    if (!this.allowed.some((folder) => isWithin(folder, realPath))) throw outside();
    const source = this.sources.get(realPath) ?? new FileSource(realPath, subject);
    this.sources.set(realPath, source);
    return source;
  }
}

/** The files of an archive, by their `normalised` paths. */
export class ListedFolder implements Folder {
  constructor(
    private readonly files: ReadonlyMap<string, ByteSource>,
    private readonly prefix = '',
    /** The paths that several entries have, of which the last is the one that opens. */
    readonly repeatedPaths: readonly string[] = [],
  ) {}

  get paths(): string[] {
    const below = [...this.files.keys()].filter((name) => name.startsWith(this.prefix));
    return below.map((name) => name.slice(this.prefix.length));
  }

  get size(): number {
    return this.paths.reduce((sum, file) => sum + this.open(file).size, 0);
  }

  open(relativePath: string): ByteSource {
    if (leadsOutside(relativePath)) throw outsideError(relativePath);
    const file = this.files.get(this.prefix + normalised(relativePath));
    if (!file) throw new FileError(`the file “${relativePath}” does not exist`);
    return file;
  }

  has(relativePath: string): boolean {
    return this.files.has(this.prefix + normalised(relativePath));
  }

  names(subfolder = '.'): string[] {
    return [...new Set(this.within(subfolder).paths.map((file) => file.split('/')[0]))];
  }

  /** The files below one of its folders, with no way back up. */
  within(folder: string): ListedFolder {
    return folder === '.' ? this : new ListedFolder(this.files, `${this.prefix}${folder}/`);
  }
}

/** The paths of the files and folders at any depth, up to `max`: links could make them endless. */
export function entriesBelow(folder: Folder, max: number): string[] {
  const entries = unlessRefused(() => folder.names()) ?? [];
  // The loop also visits what it appends.
  for (const entry of entries) {
    const names = unlessRefused(() => folder.names(entry)) ?? [];
    for (const name of names) if (entries.length < max) entries.push(`${entry}/${name}`);
  }
  return entries;
}

/** Accents too, which archives from macOS store apart from their letters. */
export function normalised(relativePath: string): string {
  return path.posix.normalize(relativePath.replaceAll('\\', '/')).normalize();
}

export function leadsOutside(relativePath: string): boolean {
  return path.win32.isAbsolute(relativePath) || normalised(relativePath).split('/')[0] === '..';
}

export function outsideError(relativePath: string): FileError {
  return new FileError(
    `the file “${relativePath}” lies outside the model's folder, so it is not read`,
    'escaping-file',
  );
}

function isWithin(folder: string, target: string): boolean {
  const route = path.relative(folder, target);
  return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route);
}
