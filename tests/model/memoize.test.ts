import { expect, test } from 'vitest';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { finish, waitFor } from '../../electron/model/job';
import { memoizeJob } from '../../electron/model/memoize';

function doubling() {
  const log = [];
  const double = memoizeJob(function* (number: number) {
    log.push(`start ${number}`);
    try {
      yield* [0.3, 0.6];
      if (number < 0) throw new Error('negative');
      return 2 * number;
    } finally {
      log.push(`end ${number}`);
    }
  });
  return { log, double };
}

const cancel = (job) => expect(() => job.throw(new Error('stop'))).toThrow('stop');

test('askers share one run, which outlives one that is cancelled', () => {
  const { log, double } = doubling();
  const [leaving, staying] = [double(1), double(1)];
  leaving.next();
  staying.next();
  cancel(leaving);
  expect([finish(staying), finish(double(1))]).toEqual([2, 2]);
  expect(log).toEqual(['start 1', 'end 1']);
});

test('a run that all have left cleans up, and the next asker starts anew', () => {
  const { log, double } = doubling();
  const job = double(1);
  job.next();
  cancel(job);
  expect(log).toEqual(['start 1', 'end 1']);
  expect(finish(double(1))).toBe(2);
});

test('a failure reaches all its askers, and is not kept', () => {
  const { log, double } = doubling();
  const [first, second] = [double(-1), double(-1)];
  first.next();
  for (const job of [second, first, double(-1)]) expect(() => finish(job)).toThrow('negative');
  expect(log.filter((line) => line === 'start -1')).toHaveLength(2);
});

test('the result that was used least recently goes first', () => {
  const { log, double } = doubling();
  for (const number of [1, 2, 1, 3, 1, 2]) finish(double(number));
  expect(log.filter((line) => line.startsWith('start'))).toEqual([
    'start 1',
    'start 2',
    'start 3',
    'start 2',
  ]);
});

test('a job that waits can be cancelled meanwhile, and goes on for another asker', async () => {
  let deliver;
  const waiting = memoizeJob(() => waitFor(new Promise((resolve) => (deliver = resolve))));
  const controller = new AbortController();
  const [cancelled, patient] = [
    runInTurns(waiting(), { signal: controller.signal }),
    runInTurns(waiting()),
  ];
  controller.abort();
  await expect(cancelled).rejects.toThrow('aborted');
  deliver(7);
  expect(await patient).toBe(7);
});
