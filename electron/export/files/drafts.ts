// A file is filled under a hidden name beside its place and then renamed, so that a write that
// fails or is cancelled leaves no half file and harms none.
import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../contract/job';
import { textWriter, type Fill } from '../../io/write';
import { finish, subJob } from '../../model/job';
import { destinationOf, findDestination } from './destination';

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
    path.join(path.dirname(file), `${prefixOf(draftId)}${index}.tmp`),
  );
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
  const folder = path.dirname(destination.path);
  try {
    const drafts = fs.readdirSync(folder).filter((name) => name.startsWith(prefixOf(draftId)));
    for (const name of drafts) fs.rmSync(path.join(folder, name), { force: true });
  } catch {
    // The folder has gone or is locked, and nobody is waiting for an answer.
  }
}

function prefixOf(draftId: string): string {
  return `.netloupe-${draftId}-`;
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
