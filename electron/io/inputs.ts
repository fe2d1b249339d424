// The files that this thread has read, which no output may replace. A thread runs one command or
// holds one document, and `FileSource` records each file, so a new kind of input needs no code here.
import fs from 'node:fs';
import path from 'node:path';

const files = new Set<string>();
const packages = new Set<string>();
let isRecording = true;

export function recordInput(file: string): void {
  if (isRecording) files.add(file);
}

/** A folder that is one model, to which nothing is added either. */
export function recordPackage(folder: string): void {
  packages.add(folder);
}

/** Runs a probe that only asks what a file is, without recording the file as an input. */
export function withoutRecording<Result>(probe: () => Result): Result {
  const wasRecording = isRecording;
  isRecording = false;
  try {
    return probe();
  } finally {
    isRecording = wasRecording;
  }
}

/** Whether a file, given by its real path, is an input under any name, or lies in one. */
export function isInput(file: string): boolean {
  return isAmong(files, file) || isInPackage(file);
}

function isInPackage(folder: string): boolean {
  const parent = path.dirname(folder);
  return isAmong(packages, folder) || (parent !== folder && isInPackage(parent));
}

function isAmong(paths: ReadonlySet<string>, file: string): boolean {
  const identity = identityOf(file);
  return identity !== undefined && [...paths].some((each) => identityOf(each) === identity);
}

/** An id that all links to a file share; undefined if it cannot be overwritten, as a pipe. */
function identityOf(file: string): string | undefined {
  try {
    const stats = fs.statSync(file, { bigint: true });
    if (!stats.isFile() && !stats.isDirectory()) return undefined;
    // Some network drives have no inode numbers.
    return stats.ino === 0n ? fs.realpathSync.native(file) : `${stats.dev}:${stats.ino}`;
  } catch {
    return undefined;
  }
}
