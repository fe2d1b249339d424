import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { add, multiply, subtract } from '../../../electron/model/sizes/arithmetic';
import { differ, isAtMost, max, min } from '../../../electron/model/sizes/comparison';
import { ceilDivide, floorDivide, modulo } from '../../../electron/model/sizes/division';
import {
  lowerBoundOf,
  upperBoundOf,
  symbol,
  toDimension,
} from '../../../electron/model/sizes/expression';
import { unknown } from '../../../electron/model/sizes/expression';
import { parseSize, symbolsIn } from '../../../electron/model/sizes/parse';
import { evaluate } from '../../support/shapes';

/** `p` may be 0, and the others are at least 1. */
const named = (name) => symbol(name, name === 'p' ? 0 : 1);
const parse = (text) => parseSize(text, named);

describe('the canonical form', () => {
  test.each([
    ['b + a + b - 1', 'a + 2*b - 1'],
    ['(a + 1)*(a - 1)', 'a*a - 1'],
    ['8 - a', '8 - a'],
    ['a - a', 0],
    ['(12*a*b)//(4*b)', '3*a'],
    ['(a*b + a*p)//(b + p)', 'a'],
    ['(6*a*b)//(4*a*p)', 'floor(3*b/(2*p))'],
    ['(a - 1)//2 + 1', 'floor((a + 1)/2)'],
    ['((a + 1)//2 + 1)//2', 'floor((a + 3)/4)'],
    ['(2*a + 1)//4', 'floor(a/2)'],
    ['a + (7 - a%7)%7', '7*floor((a + 6)/7)'],
    ['(a + a%2)//2', 'floor((a + 1)/2)'],
    ['max(a, min(a, 512))', 'a'],
    ['max(2*(a//2), a)', 'a'],
    ['min(a + p, a)', 'a'],
    ['min(a, 1)', 1],
    ['min(p, 1)', 'min(p, 1)'],
    ['max(b, 3, a, 5)', 'max(a, b, 5)'],
  ])('of %s is %s', (text, canonical) => {
    expect(toDimension(parse(text))).toBe(canonical);
  });

  test('is given up where it would be too long to read, or inexact', () => {
    expect(parse('(a + b + c + d)**4')).toBeNull();
    expect(multiply(2 ** 40, 2 ** 40)).toBeNull();
  });

  test('hides an unknown, which still cancels', () => {
    const count = unknown();
    expect(toDimension(multiply(count, 4))).toBeNull();
    expect(floorDivide(multiply(count, 4), count)).toBe(4);
    expect(subtract(count, unknown())).not.toBe(0);
  });
});

describe('what files write for a size', () => {
  test.each([
    ['past_sequence_length + sequence_length', 'past_sequence_length + sequence_length'],
    ['Max(1, s0//2)', 'max(floor(s0/2), 1)'],
    ['floor(height/2 - 1/2) + 1', 'floor((height + 1)/2)'],
    ['ceiling(s0/4)', 'floor((s0 + 3)/4)'],
    ['s0**2', 's0*s0'],
    ['Mod(s0, 3)', 's0 - 3*floor(s0/3)'],
    ['16', 16],
  ])('%s is the formula %s', (text, canonical) => {
    expect(toDimension(parse(text))).toBe(canonical);
  });

  test.each(['batch size', 'batch-size', 'height/8', 'p2o.Dim.0', 'Addoutput:0_dim', 'f(x)', '批'])(
    '%s is a name, also inside a formula',
    (name) => {
      expect(toDimension(parse(name))).toBe(name);
      expect(symbolsIn(toDimension(add(parse(name), 1)) as string)).toEqual([name]);
    },
  );

  test.each(['?', 'None', '-1', ' '])('“%s” is no symbol', (text) => {
    expect(parse(text)).toBeNull();
  });
});

describe('any formula', () => {
  const OPERATIONS = [
    [add, (a, b) => a + b],
    [subtract, (a, b) => a - b],
    [multiply, (a, b) => a * b],
    [min, Math.min],
    [max, Math.max],
    [floorDivide, (a, b) => (b ? Math.floor(a / b) : NaN)],
    [ceilDivide, (a, b) => (b ? Math.ceil(a / b) : NaN)],
    [modulo, (a, b) => (b ? a - b * Math.floor(a / b) : NaN)],
  ];

  /** Our size, and the same steps done on plain numbers. */
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc.oneof(
        fc.integer({ min: -3, max: 9 }).map((size) => ({ size, at: () => size })),
        fc
          .constantFrom('a', 'b', 'p')
          .map((name) => ({ size: named(name), at: (all) => all[name] })),
      ),
      {
        weight: 3,
        arbitrary: fc
          .tuple(fc.constantFrom(...OPERATIONS), tie('formula'), tie('formula'))
          .map(([[ours, plain], a, b]) => ({
            size: ours(a.size, b.size),
            at: (all) => plain(a.at(all), b.at(all)),
          })),
      },
    ),
  }));
  const from = (lower) => fc.integer({ min: lower, max: 12 });
  const symbols = fc.record({ a: from(1), b: from(1), p: from(0) });
  const check = (property) => fc.assert(property, { seed: 1, numRuns: 500 });

  test('has the value of the steps that made it, within its bounds, also once read back', () => {
    check(
      fc.property(formula, symbols, ({ size, at }, all) => {
        const value = at(all) + 0;
        fc.pre(size !== null && !Number.isNaN(value));
        const text = String(toDimension(size));
        expect(evaluate(text, all)).toBe(value);
        expect(lowerBoundOf(size) <= value && value <= upperBoundOf(size)).toBe(true);
        if (text !== '-1') expect(parseSize(text, (name) => all[name]) + 0).toBe(value);
      }),
    );
  });

  test('is only ever proved to be what it is', () => {
    check(
      fc.property(formula, formula, symbols, (one, other, all) => {
        const [a, b] = [one.at(all), other.at(all)];
        fc.pre(!Number.isNaN(a + b));
        if (isAtMost(one.size, other.size)) expect(a <= b).toBe(true);
        if (differ(one.size, other.size)) expect(a !== b).toBe(true);
      }),
    );
  });
});
