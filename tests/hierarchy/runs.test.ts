import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRuns } from '../../electron/hierarchy/runs';

const runsOf = (text: string) =>
  findRuns([...text].map((letter) => letter.charCodeAt(0))).map(
    ({ start, end, period }) => `${text.slice(start, end)}/${period}`,
  );

test('a run has its shortest period and reaches as far as it can', () => {
  expect(runsOf('xabababay')).toEqual(['abababa/2']);
  expect(runsOf('aaaaaaaa')).toEqual(['aaaaaaaa/1']);
  expect(runsOf('abbcabbc')).toEqual(['bb/1', 'bb/1', 'abbcabbc/4']);
});

test('every square lies in a run whose period divides its own', () => {
  const property = fc.property(fc.array(fc.nat(1), { maxLength: 40, size: 'max' }), (sequence) => {
    const runs = findRuns(sequence);
    for (let period = 1; 2 * period <= sequence.length; period++) {
      for (let start = 0; start + 2 * period <= sequence.length; start++) {
        const half = (from) => sequence.slice(from, from + period).join();
        const isCovered = runs.some(
          (run) => period % run.period === 0 && run.start <= start && run.end >= start + 2 * period,
        );
        expect(isCovered).toBe(half(start) === half(start + period));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
