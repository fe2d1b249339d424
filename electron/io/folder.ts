import fs from 'node:fs';
import path from 'node:path';
import type { ByteSource } from './byte-source';
import { FileSource, accessing } from './file-source';
import { InputError } from './input-error';

/** The files that belong to a model. Their names come from the model, and so are not trusted. */
export interface Folder {
  /** Throws an `InputError` for a file that is missing or lies outside the folder. */
  open(relativePath: string): ByteSource;
}

export class DiskFolder implements Folder {
  private readonly allowed: string[];
  private readonly opened = new Map<string, FileSource>();

  /**
   * Links may lead to `alsoAllowed` too: a download cache links a model and its weights from one
   * folder into another.
   */
  constructor(
    private readonly root: string,
    alsoAllowed = root,
  ) {
    this.allowed = [root, alsoAllowed].map((folder) => fs.realpathSync(folder));
  }

  open(relativePath: string): ByteSource {
    const source = this.opened.get(relativePath) ?? this.openChecked(relativePath);
    this.opened.set(relativePath, source);
    return source;
  }

  /** The paths of the files that were opened. */
  get files(): string[] {
    return [...this.opened.values()].map((source) => source.path);
  }

  private openChecked(relativePath: string): FileSource {
    const subject = `the file “${relativePath}”`;
    const outside = (): InputError =>
      new InputError(`${subject} lies outside the model's folder, so it is not read`);

    // Models written on Windows use backslashes.
    const target = path.resolve(this.root, relativePath.replaceAll('\\', '/'));
    if (path.win32.isAbsolute(relativePath) || !isWithin(this.root, target)) throw outside();
    const realPath = accessing(subject, () => fs.realpathSync(target));
    if (!this.allowed.some((folder) => isWithin(folder, realPath))) throw outside();
    return new FileSource(realPath, subject);
  }
}

function isWithin(folder: string, target: string): boolean {
  const route = path.relative(folder, target);
  return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route);
}
