// Code that zip and tar archives share. Nothing in one is ever written to disk.
import path from 'node:path';
import type { ByteSource } from './byte-source';
import { ListedFolder, leadsOutside, normalised } from './folder';
import { InputError } from './input-error';
import { checkLimit } from './limits';

/** A folder has neither `content` nor `link`. */
export interface ArchiveEntry {
  readonly name: string;
  readonly content?: ByteSource;
  /** The name of the entry that it stands for. */
  readonly link?: string;
}

const MAX_LINK_DEPTH = 8;

/** A link that leads to no file of the archive is left out. */
export function listArchive(entries: Iterable<ArchiveEntry>): ListedFolder {
  const byName = new Map<string, ArchiveEntry>();
  const repeated = new Set<string>();
  let count = 0;
  for (const entry of entries) {
    checkLimit('archiveEntries', ++count);
    // NumPy names an entry after its key, and many names of ONNX values start with a slash.
    const stated = entry.name.endsWith('.npy') ? entry.name.replace(/^\/+/, '') : entry.name;
    if (leadsOutside(stated)) {
      throw new InputError(`its entry “${entry.name}” points outside the archive`);
    }
    const name = normalised(stated);
    if (entry.content && byName.has(name)) repeated.add(name);
    byName.set(name, entry);
  }

  const files = new Map<string, ByteSource>();
  for (const name of byName.keys()) {
    let entry = byName.get(name);
    for (let step = 0; entry?.link !== undefined && step < MAX_LINK_DEPTH; step++) {
      entry = byName.get(normalised(entry.link));
    }
    if (entry?.content) files.set(name, entry.content);
  }
  return new ListedFolder(files, '', [...repeated]);
}

/** A link's `target` counts from its own folder. */
export function symbolicLink(name: string, target: string): ArchiveEntry {
  const { posix } = path;
  return {
    name,
    link: posix.isAbsolute(target) ? target : posix.join(posix.dirname(name), target),
  };
}
