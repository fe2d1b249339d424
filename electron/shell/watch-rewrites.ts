import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';

const POLL_MS = 400;

/** A model may keep each weight in a file of its own. Then looks are rarer, to cost little. */
const PAUSE_PER_LOOK_TIME = 20;
const MAX_POLL_MS = 5000;

/** Files asked about at once, so that other work gets its turn. A `stat` holds no handle. */
const BATCH_SIZE = 64;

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
    const began = performance.now();
    const stats = await statsOf(files);
    if (isStopped) return;
    const pause = (performance.now() - began) * PAUSE_PER_LOOK_TIME;
    timer = setTimeout(() => void look(), files.length > BATCH_SIZE ? clampPause(pause) : POLL_MS);

    const stamp = stats.map((each) => each && [each.ino, each.size, each.mtimeMs]).join(';');
    looksAlike = stamp === latest ? looksAlike + 1 : 0;
    latest = stamp;
    // A file that was written after the reading began may not have been read.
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

function clampPause(pause: number): number {
  return Math.min(Math.max(pause, POLL_MS), MAX_POLL_MS);
}

async function statsOf(files: readonly string[]): Promise<(Stats | undefined)[]> {
  const stats: (Stats | undefined)[] = [];
  for (let start = 0; start < files.length; start += BATCH_SIZE) {
    stats.push(...(await Promise.all(files.slice(start, start + BATCH_SIZE).map(statOf))));
  }
  return stats;
}

function statOf(file: string): Promise<Stats | undefined> {
  return fs.stat(file).catch(() => undefined);
}
