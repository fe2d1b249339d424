import fc from 'fast-check';
import { expect, test } from 'vitest';
import { channelRangesOf } from '../../../electron/analysis/weights/channel-ranges';
import { statisticsOf } from '../../../electron/analysis/weights/statistics';
import { finish } from '../../../electron/model/job';
import { CHUNK } from '../../../electron/model/tensor/chunks';
import { counting, tensorIn, tensorOf } from '../../support/tensors';

const statistics = (tensor) => finish(statisticsOf(tensor));

test('counts zeros, NaN and infinities, and measures only what is finite', () => {
  const numbers = [NaN, 2, 4, 4, Infinity, 4, 5, 5, -Infinity, 7, 9];
  expect(statistics(tensorOf('float32', numbers))).toMatchObject({
    count: 11,
    zeros: 0,
    nans: 1,
    infinities: 2,
    distribution: { min: 2, max: 9, mean: 5, deviation: 2 },
  });
  expect(statistics(tensorOf('float32', [0, -0, 1])).zeros).toBe(2);
});

test.each([
  ['empty', tensorOf('float32', [], [0, 3])],
  ['all NaN', tensorOf('float32', [NaN, NaN])],
  ['text', tensorOf('string', ['a'])],
])('a tensor that is %s has no statistics', (_, tensor) => {
  expect(statistics(tensor).distribution).toBeNull();
});

test('the extremes of 64-bit integers keep every digit', () => {
  const { distribution } = statistics(tensorOf('int64', [-1n, 2n ** 53n + 1n, 1n - 2n ** 63n]));
  expect([distribution.min, distribution.max]).toEqual([1n - 2n ** 63n, 2n ** 53n + 1n]);
});

test('complex numbers are measured by their magnitudes', () => {
  const tensor = tensorIn('complex64', Float32Array.of(3, -4, 0, 1), [2]);
  expect(statistics(tensor).distribution).toMatchObject({ min: 1, max: 5, mean: 3 });
});

test('a small spread far from zero survives, over many chunks', () => {
  const numbers = Float64Array.from({ length: 3 * CHUNK }, (_, i) => 1e9 + (i % 2));
  const { distribution } = statistics(tensorIn('float64', numbers, [numbers.length]));
  expect(distribution.mean).toBe(1e9 + 0.5);
  expect(distribution.deviation).toBeCloseTo(0.5, 9);
});

test('a sum beyond the largest float is unknown, not infinite', () => {
  const { distribution } = statistics(tensorOf('float64', [-1.7e308, 1.7e308]));
  expect(distribution).toMatchObject({ max: 1.7e308, deviation: null });
  expect(distribution.histogram.counts.reduce((sum, count) => sum + count)).toBe(2);
});

test('small integers get a bin each', () => {
  const { histogram } = statistics(tensorOf('int8', [-2, 0, 0, 1])).distribution;
  expect(histogram).toEqual({ start: -2, width: 1, counts: [1, 0, 2, 1], isOfIntegers: true });
});

test('every value is counted in the bin that holds it, however the range grows', () => {
  const runs = fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(runs, (values) => {
    const run = CHUNK / 2;
    const numbers = new Float32Array(values.length * run);
    values.forEach((value, i) => numbers.fill(value, i * run, (i + 1) * run));
    const { histogram } = statistics(tensorIn('float32', numbers, [numbers.length])).distribution;
    const { start, width, counts } = histogram;
    const isIn = (bin) => (value) =>
      value >= start + bin * width && value < start + (bin + 1) * width;
    expect(counts).toEqual(counts.map((_, bin) => run * values.filter(isIn(bin)).length));
    expect(counts.reduce((sum, count) => sum + count)).toBe(numbers.length);
  });
  fc.assert(property, { seed: 6, numRuns: 60 });
});

test('a long read reports rising progress', () => {
  const fractions = [];
  finish(statisticsOf(counting(4 * CHUNK)), (fraction) => fractions.push(fraction));
  expect(fractions).toEqual([0.25, 0.5, 0.75]);
});

test.each([
  [0, [0, 12], [11, 23]],
  [1, [0, 4, 8], [15, 19, 23]],
  [2, [0, 1, 2, 3], [20, 21, 22, 23]],
])('channel ranges along axis %i', (axis, min, max) => {
  const ranges = finish(channelRangesOf(counting(2, 3, 4), axis));
  expect([[...ranges.min], [...ranges.max]]).toEqual([min, max]);
});

test('channels share bands when they are many, and one with nothing finite has no range', () => {
  const ranges = finish(channelRangesOf(counting(3000, 30), 0));
  expect([ranges.channelsInBand, ranges.min[999], ranges.max[999]]).toEqual([3, 89_910, 89_999]);
  const spoilt = finish(
    channelRangesOf(tensorOf('float32', [NaN, Infinity, 1, -Infinity], [2, 2]), 0),
  );
  expect([[...spoilt.min], [...spoilt.max]]).toEqual([
    [NaN, 1],
    [NaN, 1],
  ]);
});
