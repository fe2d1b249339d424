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
 * Fills the drafts of files in one folder, and renames none until all are whole. `beforeRename` may
 * throw to cancel that.
 */
export function* replaceFiles(
  replacements: readonly Replacement[],
  draftId: string = crypto.randomUUID(),
  beforeRename?: () => void,
): Job<void> {
  const drafts = replacements.map(({ file }, index) =>
    path.join(path.dirname(file), `${prefixOf(draftId)}${index}${OWNER}${process.pid}.tmp`),
  );
  removeAbandoned(path.dirname(drafts[0]));
  try {
    let done = 0;
    for (const [index, replacement] of replacements.entries()) {
      yield* subJob(fillDraft(drafts[index], replacement), done, (done += replacement.share));
    }
    beforeRename?.();
    replacements.forEach(({ file }, index) => fs.renameSync(drafts[index], file));
  } finally {
    for (const draft of drafts) fs.rmSync(draft, { force: true });
  }
}

/** Writes one of the app's own files, such as its settings. */
export function writeAtomically(target: string, text: string): void {
  finish(replaceFiles([{ file: destinationOf(target).path, fill: textWriter(text), share: 1 }]));
}

/** Cleans up after a thread that was terminated while it wrote, and so ran no `finally`. */
export function removeDrafts(target: string, draftId: string): void {
  const destination = findDestination(target);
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
    for (const name of drafts) fs.rmSync(path.join(folder, name), { force: true });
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
