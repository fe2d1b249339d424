import fs from 'node:fs';
import path from 'node:path';
import { accessing } from './file-source';

export function isBrokenLink(file: string): boolean {
  const options = { throwIfNoEntry: false };
  return accessing('it', () => !fs.statSync(file, options) && !!fs.lstatSync(file, options));
}

export function targetOfLink(link: string): string {
  const target = fs.readlinkSync(link);
  // Not joined, since the system must resolve each `..`: it may follow a link to a folder.
  return path.isAbsolute(target) ? target : `${path.dirname(link)}${path.sep}${target}`;
}

/** The folders that a link leads through on the way to its file, which must exist. */
export function foldersOfLinks(file: string): string[] {
  if (!fs.lstatSync(file).isSymbolicLink()) return [];
  const next = targetOfLink(file);
  return [fs.realpathSync.native(path.dirname(next)), ...foldersOfLinks(next)];
}
