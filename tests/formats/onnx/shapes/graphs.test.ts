import { describe, expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../../electron/contract/assumptions';
import { formatType } from '../../../../electron/model/value-type';
import { inferTypes } from '../../../../electron/semantics/shapes/infer';
import { onnxModel, operationNamed, valueNamed } from '../../../support/onnx';
import { inferSketch } from '../../../support/shapes';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const STEP = 'input i, c, v; c2 = Identity(c)';

describe('a graph', () => {
  test('may be very deep and listed backwards, and reports progress on the way', () => {
    const model = onnxModel(
      `input v20000: float32[n]\n${lines(20_000, (i) => `v${i} = Relu(v${i + 1})`)}`,
    );
    const job = inferTypes(model, NO_ASSUMPTIONS);
    const progress = [];
    let step = job.next();
    for (; !step.done; step = job.next()) progress.push(step.value);
    expect(formatType(step.value.typeOf(valueNamed(model, 'v0').id))).toBe('float32 n');
    expect(progress.length).toBeGreaterThan(20);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toBeLessThanOrEqual(1);
  });

  test('with a cycle has types outside it', () => {
    const { type } = inferSketch('a = Add(f32[n], y); y = Relu(a); z = Neg(f32[h])');
    expect([type('a'), type('z')]).toEqual(['float32 [*]', 'float32 h']);
  });

  test('with two Constants of one name reads the last, as onnxruntime does', () => {
    const sketch =
      't = Constant(value_ints=[5]); y = Reshape(f32[2,3], t); t = Constant(value_ints=[6])';
    expect(inferSketch(sketch).type()).toBe('float32 6');
  });
});

describe('If', () => {
  const branches =
    'then_branch={ t = Squeeze(x, <0>); output t }, else_branch={ e = Neg(x); output e }';

  test('with a known condition is its branch, and the other need not fit', () => {
    const found = inferSketch(`x = Relu(f32[3,n]); y = If(b#0, ${branches})`);
    expect([found.type(), found.conflicts]).toEqual(['float32 3×n', []]);
  });

  test('otherwise is what both branches agree on', () => {
    const found = inferSketch(`x = Relu(f32[1,n]); y = If(b[], ${branches})`);
    expect(['y', 't', 'e'].map((name) => found.type(name))).toEqual([
      'float32 [*]',
      'float32 n',
      'float32 1×n',
    ]);
  });

  test('has the conflicts of a branch that may be taken', () => {
    expect(inferSketch(`x = Relu(f32[3,n]); y = If(b[], ${branches})`).conflicts).toEqual([
      'Squeeze: axis 0 of 3×n cannot be removed, as it is not 1',
    ]);
  });
});

describe('Loop', () => {
  test('gives its body only what holds in every step', () => {
    const { type } = inferSketch(
      `Loop(i64[], _, f32[n,1], body={ ${STEP}; u = Concat(v, v, axis=1); output c2, u })`,
    );
    expect([type('v'), type('u'), type()]).toEqual(Array(3).fill('float32 n×?'));
  });

  test('does not take a counter for its first value', () => {
    const { type } = inferSketch(
      `
      Loop(#5, _, <1>, body={ ${STEP}; u = Add(v, <1>); z = ConstantOfShape(v); output c2, u })`.trim(),
    );
    expect(type('z')).toBe('float32 ?');
  });

  test('follows a change that takes several steps to arrive', () => {
    const { type } = inferSketch(`
      y, z = Loop(i64[], _, f32[2], f32[2], body={ input i, c, v, w; u = Concat(w, w, axis=0); output c, w, u })`);
    expect(type()).toBe('float32 ?');
  });

  test('has the conflicts of its first step', () => {
    const { conflicts } = inferSketch(
      `Loop(#5, _, f32[3], body={ ${STEP}; u = Add(v, f32[4]); output c2, u })`,
    );
    expect(conflicts).toEqual(['Add: 3 and 4 cannot be broadcast: 3 is not 4']);
  });

  test('ends when nested so deeply that each level doubles the work', () => {
    let body = 'u0 = Identity(v0)';
    for (let i = 0; i < 30; i++) {
      body = `u${i + 1} = Loop(k, _, f32[1], body={ input i, c, v${i}; ${body}; w = Concat(v${i}, v${i}, axis=0); output c, w })`;
    }
    expect(inferSketch(`input k: int64[]; ${body}`).type('u30')).toMatch(/^float32/);
  });
});

describe('a function', () => {
  const PAD =
    'function local.Grow(p, by=[0, 1]) { a = Constant(value_ints=@by); q = Pad(p, a); output q }';

  test('has types for each call, and in itself what holds for all', () => {
    const { model, inference, type } = inferSketch(`${PAD}
      one: y = local.Grow(f32[3]); two: z = local.Grow(f32[3], by=[2, 2])`);
    const inside = (call) =>
      formatType(
        inference.inside(operationNamed(model, call).id).typeOf(valueNamed(model, 'q').id),
      );
    expect([type('y'), type('z')]).toEqual(['float32 4', 'float32 7']);
    expect([inside('one'), inside('two')]).toEqual(['float32 4', 'float32 7']);
    expect([type('p'), type('q')]).toEqual(['float32 3', 'float32 ?']);
  });

  test('hands on an attribute, and an input that is left out', () => {
    const { type } = inferSketch(`
      function local.Inner(p, axes) { q = ReduceSum(p, axes, keepdims=@keep); output q }
      function local.Outer(p, axes) { q = local.Inner(p, axes, keep=@k); output q }
      y = local.Outer(f32[n,h], k=0); z = local.Outer(f32[n,h], <0>)`);
    expect([type('y'), type('z')]).toEqual(['float32 scalar', 'float32 1×h']);
  });

  test('does not make the data-dependent sizes of two calls equal', () => {
    const { type } = inferSketch(`
      function local.Find(p) { q = NonZero(p); output q }
      a = local.Find(f32[n]); c = local.Find(f32[n]); s = Shape(a); t = Shape(c)
      d = Sub(s, t); y = ConstantOfShape(d)`);
    expect(type()).toBe('float32 0×?');
  });

  test('that calls itself ends, and claims only what holds for all calls', () => {
    const { type } = inferSketch(`
      function local.Again(p) { q = Concat(p, p, axis=0); r = local.Again(q); output r }
      y = local.Again(f32[2])`);
    expect([type(), type('q')]).toEqual(['unknown', 'float32 ?']);
  });

  test('that is never called has what its own body tells', () => {
    expect(inferSketch('function local.Idle(p) { y = Size(p); output y }').type()).toBe(
      'int64 scalar',
    );
  });

  test('is followed through a billion equal calls', () => {
    const level = (i) =>
      `function local.F${i + 1}(p) { q = local.F${i}(p); r = local.F${i}(q); output r }`;
    const sketch = `function local.F0(p) { r = Relu(p); output r }\n${lines(30, level)}\ny = local.F30(f32[n])`;
    expect(inferSketch(sketch).type()).toBe('float32 n');
  });

  test('is given up in a billion different calls, or thousands of levels deep', () => {
    const twice = (i) =>
      `function local.F${i + 1}(p) { q = local.F${i}(p); r = local.F${i}(q); output r }`;
    const once = (i) => `function local.F${i + 1}(p) { r = local.F${i}(p); output r }`;
    const first =
      'function local.F0(p) { t = Constant(value_ints=[0, 1]); r = Pad(p, t); output r }';
    expect(inferSketch(`${first}\n${lines(30, twice)}\ny = local.F30(f32[1])`).type()).toBe(
      'unknown',
    );
    expect(inferSketch(`${first}\n${lines(3000, once)}\ny = local.F3000(f32[1])`).type()).toBe(
      'unknown',
    );
  });
});
