import { expect, test } from 'vitest';
import { runInTurns } from '../../electron/document/worker/job-runner';
import type { Job } from '../../electron/model/job';

/** Each step outlasts a turn. */
function* steps(name: string, count: number, log: string[]): Job<string> {
  for (let step = 0; step < count; step++) {
    log.push(name);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    yield step / count;
  }
  return name;
}

test('jobs take turns', async () => {
  const log: string[] = [];
  await Promise.all([runInTurns(steps('a', 3, log)), runInTurns(steps('b', 3, log))]);
  expect(log.join('')).toBe('ababab');
});

test('a background job waits for the others, and goes on when they end or fail', async () => {
  function* failing(): Job<void> {
    yield* steps('f', 3, log);
    throw new Error('failed');
  }
  const log: string[] = [];
  const background = runInTurns(steps('b', 3, log), { isBackground: true });
  await expect(runInTurns(failing())).rejects.toThrow('failed');
  expect(await background).toBe('b');
  expect(log.join('')).toBe('bfffbb');
});

test('a background job can be cancelled while it waits', async () => {
  const log: string[] = [];
  const [first, second] = [new AbortController(), new AbortController()];
  const background = runInTurns(steps('b', 3, log), { isBackground: true, signal: first.signal });
  const endless = runInTurns(steps('f', Infinity, log), { signal: second.signal });
  await expect.poll(() => log.length).toBeGreaterThan(3);
  first.abort();
  await expect(background).rejects.toThrow('aborted');
  second.abort();
  await expect(endless).rejects.toThrow('aborted');
});
