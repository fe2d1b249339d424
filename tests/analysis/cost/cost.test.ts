import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { finish } from '../../../electron/model/job';
import { onnxModel, operationNamed } from '../../support/onnx';

function costFor(source: string, given = {}) {
  const model = onnxModel(source);
  const cost = finish(costOf(model, { inputs: {}, symbols: {}, ...given }));
  const at = (amounts, ...names: string[]) =>
    names.map((name) => amounts[operationNamed(model, name).id]);
  return { ...cost, at };
}

const zeros = (count: number) => `[${new Array(count).fill('0.0')}]`;

describe('weights', () => {
  test('count at their first reader, behind whatever prepares them', () => {
    const { figures, sharedParameters, totals, at } = costFor(`
      input x: float32[1, 4]; weight w: int8[4, 4]; weight s: float32[]; weight spare: float32[3]
      first: a = MatMul(x, t)
      turn: t = Transpose(d)
      d = DequantizeLinear(w, s)
      second: y = MatMul(a, d)
      output y`);
    expect(at(figures.parameters.byLeaf, 'first', 'turn', 'second')).toEqual([16, 0, 0]);
    expect(at(figures.weightBytes.byLeaf, 'first', 'turn', 'second')).toEqual([20, 0, 0]);
    expect(at(sharedParameters, 'first', 'second')).toEqual([0, 16]);
    expect(totals).toEqual({
      parameters: 19,
      weightBytes: 32,
      macs: 32,
      activationBytes: 32,
      unestimated: 0,
    });
  });

  test('are not applied by an operation that only reads their shape', () => {
    const { figures, at } = costFor(`
      input x: float32[4]; weight w: float32[2, 2]
      s = Shape(w); fold: r = Reshape(x, s); use: y = Mul(r, w); output y`);
    expect(at(figures.parameters.byLeaf, 'fold', 'use')).toEqual([0, 4]);
  });

  test('leave out constants, however large, where the layers have weights', () => {
    const { totals } = costFor(`
      input x: float32[20, 2]; weight w: float32[2, 2]
      mask = Constant(value=float32[20, 2] = ${zeros(40)})
      p = MatMul(x, w); y = Add(p, mask); output y`);
    expect(totals).toMatchObject({ parameters: 4, weightBytes: 176 });
  });

  test('are the constants where the layers read those, but not shapes or single numbers', () => {
    const { totals } = costFor(`
      input x: float32[1, 2]
      w = Constant(value=float32[2, 3] = ${zeros(6)}); b = Constant(value=float32[3] = ${zeros(3)})
      half = Constant(value_float=0.5); shape = Constant(value_ints=[3, 1])
      p = Gemm(x, w, b); q = Mul(p, half); y = Reshape(q, shape); output y`);
    expect(totals.parameters).toBe(9);
  });
});

describe('open sizes', () => {
  const source = `
    input x: float32[batch, ?, 4]; weight w: float32[4, 2]; y = MatMul(x, w); output y`;

  test('are taken as 1, and named', () => {
    expect(costFor(source)).toMatchObject({ assumed: ['batch', 'x[1]'], totals: { macs: 8 } });
  });

  test('are not assumed where they follow from one that was', () => {
    const cache = `input old: float32[past], now: float32[new], mask: float32["past + new"]
      y = Relu(now); output y`;
    expect(costFor(cache, { inputs: { mask: [5] } })).toMatchObject({
      assumed: ['past'],
      totals: { activationBytes: 4 * 4 },
    });
  });

  test('can be set by symbol or by input', () => {
    expect(costFor(source, { symbols: { batch: 3 } })).toMatchObject({
      assumed: ['x[1]'],
      totals: { macs: 24 },
    });
    expect(costFor(source, { inputs: { x: [3, 5, 4] } })).toMatchObject({
      assumed: [],
      totals: { macs: 120 },
    });
  });

  test('leave an unknown operator, and the layer after it, unestimated', () => {
    const cost = costFor(`
      input x: float32[1, 4]; weight w: float32[4, 2]
      a = com.example.MatMul(x, w); r = Relu(a); y = MatMul(r, w); output y`);
    expect(cost).toMatchObject({ totals: { macs: 0, unestimated: 2 }, unsized: 3 });
  });
});

describe('inner graphs', () => {
  test('each call has its own work, and the first has the function’s weights', () => {
    const { figures, sharedParameters, macsByOperator, at } = costFor(`
      input a: float32[1, 2]; input b: float32[5, 2]
      one: p = local.Dense(a); five: q = local.Dense(b); output p; output q
      function local.Dense(v) {
        w = Constant(value=float32[2, 3] = ${zeros(6)}); inner: r = MatMul(v, w); output r
      }`);
    expect(at(figures.macs.byLeaf, 'one', 'five', 'inner')).toEqual([6, 30, 6]);
    expect(at(figures.parameters.byLeaf, 'one', 'five', 'inner')).toEqual([6, 0, 6]);
    expect(at(sharedParameters, 'one', 'five')).toEqual([0, 6]);
    expect([...macsByOperator]).toEqual([['MatMul', { amount: 36, bound: 0 }]]);
  });

  test('the costliest branch counts for work, and all of them for weights', () => {
    const { figures, hasBranches, at } = costFor(`
      input c: bool[]; input x: float32[1, 2]; weight u: float32[2, 3]; weight v: float32[2, 5]
      choice: y = If(c, then_branch={ p = MatMul(x, u); output p },
        else_branch={ q = MatMul(x, v); output q })
      output y`);
    expect([at(figures.macs.byLeaf, 'choice'), at(figures.parameters.byLeaf, 'choice')]).toEqual([
      [10],
      [16],
    ]);
    expect(hasBranches).toBe(true);
  });

  test('a branch that no run takes does not count', () => {
    const { totals } = costFor(`
      weight c: bool[] = [1]; input x: float32[1, 2]; weight u: float32[2, 3]; weight v: float32[2, 5]
      y = If(c, then_branch={ p = MatMul(x, u); output p }, else_branch={ q = MatMul(x, v); output q })
      output y`);
    expect(totals.macs).toBe(6);
  });

  test('a function that calls itself is unestimated from there on', () => {
    const { totals } = costFor(`
      input x: float32[2]; y = local.F(x); output y
      function local.F(v) { r = local.F(v); output r }`);
    expect(totals.unestimated).toBe(1);
  });
});
