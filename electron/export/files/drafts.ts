// A file is filled under a hidden name beside its place and then renamed, so that a write that
// fails or is cancelled leaves no half file and harms none.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Job } from '../../contract/job';
import { textWriter, type Fill } from '../../io/write';
import { finish, subJob } from '../../model/job';
import { destinationOf, findDestination } from './destination';

const PREFIX = '.netloupe-';
/** A draft's name ends in its machine and its process, since a folder may be shared. */
const OWNER = `@${os
  .hostname()
  .replace(/[^\w.]/g, '_')
  .slice(0, 64)}-`;

export interface Replacement {
  /** A real path. */
  readonly file: string;
  readonly fill: Fill;
  /** The file's share of the whole job's progress. */
  readonly share: number;
}

/**
 * Fills the drafts of files, and renames none until all are whole. The others lie in or below the
 * folder of the last. `beforeRename` may throw to cancel that.
 */
export function* replaceFiles(
  replacements: readonly Replacement[],
  draftId: string = crypto.randomUUID(),
  beforeRename?: () => void,
): Job<void> {
  const folder = path.dirname(replacements[replacements.length - 1].file);
  const drafts = replacements.map((_, index) => draftPath(folder, draftId, index));
  /** What a failure must take back: the folders that were made, and the files before the last. */
  const created: string[] = [];
  removeAbandoned(folder);
  try {
    yield* fillAll(replacements, drafts);
    beforeRename?.();
    for (const [index, { file }] of replacements.entries()) {
      const madeFolder = fs.mkdirSync(path.dirname(file), { recursive: true });
      if (madeFolder) created.push(madeFolder);
      fs.renameSync(drafts[index], file);
      created.push(file);
    }
    created.length = 0;
  } finally {
    for (const each of [...drafts, ...created]) remove(each);
  }
}

/** Fills the draft of a whole folder, in which `replacementsIn` says what goes, and renames it. */
export function* replaceFolder(
  target: string,
  folders: readonly string[],
  replacementsIn: (draft: string) => readonly Replacement[],
  draftId: string = crypto.randomUUID(),
): Job<void> {
  const [draft, old] = [0, 1].map((index) => draftPath(path.dirname(target), draftId, index));
  removeAbandoned(path.dirname(target));
  try {
    fs.mkdirSync(draft);
    for (const name of folders) fs.mkdirSync(path.join(draft, name), { recursive: true });
    const replacements = replacementsIn(draft);
    const files = replacements.map(({ file }) => file);
    yield* fillAll(replacements, files);
    // A folder cannot be renamed over one that holds anything.
    const exists = fs.existsSync(target);
    if (exists) fs.accessSync(target, fs.constants.W_OK);
    if (exists) fs.renameSync(target, old);
    try {
      fs.renameSync(draft, target);
    } catch (error) {
      if (exists) fs.renameSync(old, target);
      throw error;
    }
    remove(old);
  } finally {
    remove(draft);
  }
}

function* fillAll(replacements: readonly Replacement[], drafts: readonly string[]): Job<void> {
  let done = 0;
  for (const [index, replacement] of replacements.entries()) {
    yield* subJob(fillDraft(drafts[index], replacement), done, (done += replacement.share));
  }
}

function draftPath(folder: string, draftId: string, index: number): string {
  return path.join(folder, `${prefixOf(draftId)}${index}${OWNER}${process.pid}.tmp`);
}

function remove(fileOrFolder: string): void {
  fs.rmSync(fileOrFolder, { force: true, recursive: true });
}

/** Writes one of the app's own files, such as its settings. */
export function writeAtomically(target: string, text: string): void {
  finish(replaceFiles([{ file: destinationOf(target).path, fill: textWriter(text), share: 1 }]));
}

/** Cleans up after a thread that was terminated while it wrote, and so ran no `finally`. */
export function removeDrafts(target: string, draftId: string): void {
  const destination = findDestination(target, true);
  if (destination?.kind !== 'file') return;
  removeWhere(path.dirname(destination.path), (name) => name.startsWith(prefixOf(draftId)));
}

/** Cleans up after this machine's processes that were killed while they wrote. */
function removeAbandoned(folder: string): void {
  removeWhere(folder, (name) => {
    const owner = name.startsWith(PREFIX) ? /(@.*-)(\d+)\.tmp$/.exec(name) : null;
    return owner?.[1] === OWNER && hasEnded(Number(owner[2]));
  });
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

function removeWhere(folder: string, isDraft: (name: string) => boolean): void {
  try {
    const drafts = fs.readdirSync(folder).filter(isDraft);
    for (const name of drafts) remove(path.join(folder, name));
  } catch {
    // The folder has gone or is locked, and a draft that stays harms nothing.
  }
}

function prefixOf(draftId: string): string {
  return `${PREFIX}${draftId}-`;
}

function* fillDraft(draft: string, { file, fill }: Replacement): Job<void> {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  // Renaming would succeed over a file that is read-only.
  if (old) fs.accessSync(file, fs.constants.W_OK);
  const handle = fs.openSync(draft, 'wx', old?.mode);
  try {
    if (old) copyPermissions(old, handle);
    yield* fill((content) => fs.writeFileSync(handle, content));
  } finally {
    fs.closeSync(handle);
  }
}

/** Only root may give a file away, and some file systems have neither owners nor modes. */
function copyPermissions({ uid, gid, mode }: fs.Stats, handle: number): void {
  const changes = [
    () => fs.fchownSync(handle, -1, gid),
    () => fs.fchownSync(handle, uid, -1),
    () => fs.fchmodSync(handle, mode & 0o777),
  ];
  for (const change of changes) {
    try {
      change();
    } catch {
      // The draft was created with no more rights than the old file had.
    }
  }
}
