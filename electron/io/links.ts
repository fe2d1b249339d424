import fs from 'node:fs';
import path from 'node:path';
import { accessing } from './file-source';

export function isBrokenLink(file: string): boolean {
  const options = { throwIfNoEntry: false };
  return accessing('it', () => !fs.statSync(file, options) && !!fs.lstatSync(file, options));
}

/** The folders that a link leads through on the way to its file, which must exist. */
export function foldersOfLinks(file: string): string[] {
  if (!fs.lstatSync(file).isSymbolicLink()) return [];
  const target = fs.readlinkSync(file);
  // Not joined, since the system must resolve each `..`: it may follow a link to a folder.
  const next = path.isAbsolute(target) ? target : `${path.dirname(file)}${path.sep}${target}`;
  return [fs.realpathSync.native(path.dirname(next)), ...foldersOfLinks(next)];
}
