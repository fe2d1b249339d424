import fs from 'node:fs/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { watchRewrites } from '../../electron/shell/watch-rewrites';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const READ_SINCE = 1000;

/** The looks at which a rewrite is reported, for a file with these sizes; null is no file. */
async function reportsFor(sizes: (number | null)[], mtimeMs = 0) {
  let look = -1;
  vi.spyOn(fs, 'stat').mockImplementation(async () => {
    const size = sizes[++look];
    if (size === null) throw new Error('ENOENT');
    return { ino: 1, size, mtimeMs } as never;
  });
  const reports: number[] = [];
  const stop = watchRewrites(['model.onnx'], READ_SINCE, () => reports.push(look));
  while (look < sizes.length - 1) await vi.advanceTimersToNextTimerAsync();
  stop();
  return reports;
}

test('a file that stays as it is is never reported', async () => {
  expect(await reportsFor([9, 9, 9, 9, 9])).toEqual([]);
});

test('a long write is reported once, after it has ended', async () => {
  expect(await reportsFor([9, 0, 2, 2, 5, 8, 8, 8, 8, 8])).toEqual([7]);
});

test('a write between the reading and the first look is reported', async () => {
  expect(await reportsFor([9, 9, 9, 9, 9], READ_SINCE + 1)).toEqual([2]);
});

test('a file that was removed is reported when it is back', async () => {
  expect(await reportsFor([9, null, null, null, null, 4, 4, 4, 4])).toEqual([7]);
});

test('the last of a thousand shards is watched too, and few are asked about at once', async () => {
  const files = Array.from({ length: 1000 }, (_, index) => `shard-${index}`);
  let [lastSize, pending, maxPending] = [1, 0, 0];
  vi.spyOn(fs, 'stat').mockImplementation(async (file) => {
    maxPending = Math.max(maxPending, ++pending);
    await Promise.resolve();
    pending--;
    return { ino: 1, size: file === 'shard-999' ? lastSize : 1, mtimeMs: 0 } as never;
  });
  const onRewritten = vi.fn();
  const stop = watchRewrites(files, READ_SINCE, onRewritten);
  await vi.advanceTimersByTimeAsync(1000);
  lastSize = 2;
  await vi.advanceTimersByTimeAsync(2000);
  stop();
  expect(onRewritten).toHaveBeenCalledOnce();
  expect(maxPending).toBeLessThan(100);
});
