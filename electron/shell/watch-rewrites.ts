import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';

const POLL_MS = 400;

/** A model may keep each weight in a file of its own; the first few tell of a new export. */
const MOST_FILES = 16;

/**
 * Calls back each time the files have changed and then stayed alike for two looks, that is, once a
 * write has ended. Polling sees what change events miss: renames, links and network folders.
 * Gives the function that stops it.
 */
export function watchRewrites(
  files: readonly string[],
  readSince: number,
  onRewritten: () => void,
): () => void {
  let isStopped = false;
  let timer: NodeJS.Timeout | undefined;
  let known: string | undefined;
  let latest: string | undefined;
  let looksAlike = 0;

  const look = async (): Promise<void> => {
    const stats = await Promise.all(files.slice(0, MOST_FILES).map(statOf));
    if (isStopped) return;
    timer = setTimeout(look, POLL_MS);

    const stamp = stats.map((each) => each && [each.ino, each.size, each.mtimeMs]).join(';');
    looksAlike = stamp === latest ? looksAlike + 1 : 0;
    latest = stamp;
    // What was written after the reading began may not have been read.
    const isNewer = (each?: Stats): boolean =>
      each !== undefined && each.mtimeMs > readSince && each.mtimeMs <= Date.now();
    known ??= stats.some(isNewer) ? '' : stamp;
    const exists = stats[0] !== undefined;
    if (stamp === known || looksAlike < 2 || !exists) return;
    known = stamp;
    onRewritten();
  };
  void look();

  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

function statOf(file: string): Promise<Stats | undefined> {
  return fs.stat(file).catch(() => undefined);
}
