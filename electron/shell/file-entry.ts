import os from 'node:os';
import path from 'node:path';
import type { FileEntry } from '../contract/shell-api';

export function fileEntry(file: string): FileEntry {
  const folder = path.dirname(file);
  const home = os.homedir();
  const isAtHome = process.platform !== 'win32' && `${folder}/`.startsWith(`${home}/`);
  const note = isAtHome ? `~${folder.slice(home.length)}` : folder;
  return { path: file, name: path.basename(file), note };
}

/** A file in a folder or an archive, with its folder told from there. */
export function entryWithin(container: string, file: string): FileEntry {
  return { ...fileEntry(file), note: path.relative(path.dirname(container), path.dirname(file)) };
}
