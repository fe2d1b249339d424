import fs from 'node:fs/promises';

const POLL_MS = 400;

/** A model may keep each weight in a file of its own; the first few tell of a new export. */
const MOST_FILES = 16;

/**
 * Calls back each time the files have changed and then stayed alike for two looks, that is, once a
 * write has ended. Polling sees what change events miss: renames, links and network folders.
 * Gives the function that stops it.
 */
export function watchRewrites(files: readonly string[], onRewritten: () => void): () => void {
  let isStopped = false;
  let timer: NodeJS.Timeout | undefined;
  let known: string | undefined;
  let latest: string | undefined;
  let looksAlike = 0;

  const look = async (): Promise<void> => {
    const stamps = await Promise.all(files.slice(0, MOST_FILES).map(stampOf));
    if (isStopped) return;
    timer = setTimeout(look, POLL_MS);

    const stamp = stamps.join();
    looksAlike = stamp === latest ? looksAlike + 1 : 0;
    latest = stamp;
    known ??= stamp;
    const exists = stamps[0] !== undefined;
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

function stampOf(file: string): Promise<string | undefined> {
  return fs.stat(file).then(
    ({ ino, size, mtimeMs }) => `${ino}:${size}:${mtimeMs}`,
    () => undefined,
  );
}
