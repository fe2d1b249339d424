import fs from 'node:fs';
import path from 'node:path';
import { targetOfLink } from '../../io/paths';

/** The target of a path, past all links. Only a `file` is replaced; the others are written into. */
export type Destination = { readonly path: string } & (
  | { readonly kind: 'file' }
  /** A device or a named pipe. */
  | { readonly kind: 'stream' }
  /** One that this process has open, as /dev/stdout names it, whatever is behind it. */
  | { readonly kind: 'descriptor'; readonly descriptor: number }
);

const DESCRIPTOR_FOLDERS = ['/dev/fd', `/proc/${process.pid}/fd`];

/**
 * Follows a link also where its file does not exist yet. For a package, a folder counts as a `file`.
 * Throws the file system's errors.
 */
export function destinationOf(target: string, isPackage = false): Destination {
  if (target === '') throw new Error('the name is empty');
  // This also throws for a loop of links.
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  const isFolder = stats?.isDirectory() || target.endsWith('/') || target.endsWith(path.sep);
  if (isFolder && !isPackage) throw new Error('it is a folder');
  const folder = fs.realpathSync.native(path.dirname(target));
  const name = path.basename(target);
  const file = path.join(folder, name);
  if (stats && DESCRIPTOR_FOLDERS.includes(folder)) {
    return { kind: 'descriptor', path: file, descriptor: Number(name) };
  }
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    return destinationOf(targetOfLink(file), isPackage);
  }
  return { kind: !stats || stats.isFile() || isFolder ? 'file' : 'stream', path: file };
}

/** Resolves an output path; undefined if it cannot be written to, and writing to it says why. */
export function findDestination(target: string, isPackage = false): Destination | undefined {
  try {
    return destinationOf(target, isPackage);
  } catch {
    return undefined;
  }
}
