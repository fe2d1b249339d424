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
