import { expect, test } from 'vitest';
import { subJob } from '../../electron/model/job';

test('a part of a job reports its share, and cleans up when it is cancelled', () => {
  let isClean = false;
  function* inner() {
    try {
      yield 0.5;
    } finally {
      isClean = true;
    }
  }
  const job = subJob(inner(), 0.5, 1);
  expect(job.next().value).toBe(0.75);
  expect(() => job.throw(new Error('cancelled'))).toThrow('cancelled');
  expect(isClean).toBe(true);
});
