// Paths as users give them, and the links that they lead through.
import path from 'node:path';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { accessing } from './file-source';
import { InputError } from './input-error';

/** The absolute path that a user means by a path or a `file://` URL. */
export function localPath(target: string): string {
  if (/^https?:\/\//i.test(target)) {
    throw new InputError('it is a web address, and Netloupe uses no network; download the file');
  }
  if (!/^file:\//i.test(target)) return path.resolve(target);
  try {
    // Unescaped, these would cut the name short, and perhaps to that of another file.
    return path.resolve(fileURLToPath(target.replace(/[#?]/g, encodeURIComponent)));
  } catch {
    throw new InputError('it is no valid URL of a file on this computer; give its path instead');
  }
}

/** The file that a path leads through as if it were a folder, as one into an archive does. */
export function fileOnTheWayTo(target: string): string | undefined {
  let existing = target;
  while (!fs.existsSync(existing) && existing !== path.dirname(existing)) {
    existing = path.dirname(existing);
  }
  return existing !== target && fs.statSync(existing, { throwIfNoEntry: false })?.isFile()
    ? existing
    : undefined;
}

export function isBrokenLink(file: string): boolean {
  const options = { throwIfNoEntry: false };
  return accessing('it', () => !fs.statSync(file, options) && !!fs.lstatSync(file, options));
}

export function targetOfLink(link: string): string {
  const target = fs.readlinkSync(link);
  // The path is not joined: the system must resolve each `..`, which may follow a link.
  return path.isAbsolute(target) ? target : `${path.dirname(link)}${path.sep}${target}`;
}

/** The folders that a link leads through on the way to its file, which must exist. */
export function foldersOfLinks(file: string): string[] {
  if (!fs.lstatSync(file).isSymbolicLink()) return [];
  const next = targetOfLink(file);
  return [fs.realpathSync.native(path.dirname(next)), ...foldersOfLinks(next)];
}

/** Sorted. None for a file, or for a folder that cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}
