import { describe, expect, test } from 'vitest';
import { verdictOf } from '../../../electron/analysis/diff/wording';
import { changesOf, compared } from '../../support/comparisons';
import { onnxBytes, onnxWithExternalWeight } from '../../support/onnx';
import { DATA_TYPES } from '../../support/onnx-notation';

/** A chain from `x` to the output, in which `@` stands for the value before. */
function chain(steps: string[], prefix = 'n') {
  const lines = steps.map(
    (step, i) => `${prefix}${i}: v${i + 1} = ${step.replaceAll('@', `v${i}`)}`,
  );
  return `input v0: float32[2]; ${lines.join('; ')}; output v${steps.length}`;
}

const repeated = (count, ...steps) => Array.from({ length: count }, () => steps).flat();
const namesOf = (operations) => operations.map(({ name }) => name);

describe('operations', () => {
  test('one change made in every layer is listed once', () => {
    const layers = (activation, alpha) =>
      chain(repeated(32, 'Neg(@)', activation, 'Abs(@)', `Elu(@, alpha=${alpha})`));
    expect(changesOf(compared(layers('Relu(@)', '1.5'), layers('Gelu(@)', '0.5')))).toEqual([
      'replaced Relu → Gelu ×32',
      'changed Elu: alpha: 1.5 → 0.5 ×32',
    ]);
  });

  test('where structure cannot tell which of two like operations is new, names do', () => {
    const before = 'input x; old: y = Relu(x); output y';
    const addedIn = (after) => namesOf(compared(before, after).unpaired[1]);
    expect(addedIn('input x; new: a = Relu(x); old: y = Relu(a); output y')).toEqual(['new']);
    expect(addedIn('input x; old: a = Relu(x); new: y = Relu(a); output y')).toEqual(['new']);
  });

  test('weights tell it where the names were renumbered', () => {
    const weights = [1, 2, 3].map((i) => `weight w${i}: float32[1, 2] = [${i}, 0]`).join('; ');
    const model = (...order) => `${weights}; ${chain(order.map((i) => `Conv(@, w${i})`))}`;
    const { unpaired, changedWeights } = compared(model(1, 3), model(1, 2, 3));
    expect([namesOf(unpaired[1]), changedWeights]).toEqual([['n1'], []]);
  });

  test('swapped operands are a change, and what only follows an insertion is none', () => {
    const model = (operands) => `input x; a = Relu(x); b = Neg(x); y = Sub(${operands}); output y`;
    expect(changesOf(compared(model('a, b'), model('b, a')))).toEqual([
      'changed Sub: A from: Relu “a” → Neg “b”; B from: Neg “b” → Relu “a”',
    ]);
    const inserted = compared(chain(['Relu(@)', 'Neg(@)']), chain(['Relu(@)', 'Abs(@)', 'Neg(@)']));
    expect(changesOf(inserted)).toEqual(['added Abs']);
  });

  test('an output that comes from another operation is a change', () => {
    const model = (name) => `input x; a = Relu(x); b = Neg(a); output ${name}`;
    expect(changesOf(compared(model('a'), model('b')))).toEqual([
      'changed Output: from: Relu “a” → Neg “b”',
    ]);
  });

  test('so is a stored value that a graph gives out, which no operation reads', () => {
    const choice = (first, second) => `input x, c
      weight u: float32[2] = [1, 2]; weight v: float32[2] = [3, 4]
      y = If(c, then_branch={ output ${first} }, else_branch={ output ${second} }); output y`;
    const changesTo = (first, second) =>
      changesOf(compared(choice('u', 'v'), choice(first, second)));
    expect(changesTo('u', 'v')).toEqual([]);
    expect(changesTo('v', 'u')).toEqual(['changed v: other values', 'changed u: other values']);
    expect(changesTo('u', 'x')).toContain('changed Output: from: f32 2 “v” → x');

    const constant = (value) => `k = Constant(value=${value}); output k`;
    expect(compared(constant('float32[] = [1]'), constant('float32[2]')).areSame).toBe(false);
  });

  test('subgraphs and renamed functions are compared inside', () => {
    const model = (name, inner) => `input x; a = local.${name}(x)
      y = If(a, then_branch={ t = ${inner}(x); output t }, else_branch={ e = Abs(a); output e })
      output y
      function local.${name}(p) { q = Neg(p); r = ${inner}(q); output r }`;
    expect(changesOf(compared(model('F1', 'Relu'), model('F2', 'Tanh')))).toEqual([
      'replaced Relu → Tanh ×2',
    ]);
  });

  test('unrelated models have nothing in common', () => {
    const comparison = compared(
      chain(repeated(10, 'Relu(@)', 'Neg(@)', 'Abs(@)'), 'a'),
      chain(repeated(10, 'Tanh(@)', 'Relu(@)', 'Exp(@)'), 'b'),
    );
    expect(verdictOf(comparison)).toEqual(['The models have nothing in common.']);
    expect(comparison.unpaired.map(({ length }) => length)).toEqual([30, 30]);
  });
});

describe('attributes and types', () => {
  test('writing out a default is no change, and a default that moved with the opset is one', () => {
    expect(compared(chain(['Softmax(@)']), chain(['Softmax(@, axis=-1)'])).areSame).toBe(true);
    const older = (model) => (model.opsetImport = [{ version: 11 }]);
    expect(changesOf(compared(chain(['Softmax(@)']), chain(['Softmax(@)']), older))).toEqual([
      'changed Softmax: axis: -1 → 1',
    ]);
  });

  test('a small constant counts by its value, however it is spelled', () => {
    const model = (value) => `input x; c = Constant(${value}); y = Reshape(x, c); output y`;
    const before = model('value=int64[2] = [1, 4]');
    expect(compared(before, model('value_ints=[1, 4]')).areSame).toBe(true);
    expect(changesOf(compared(before, model('value_ints=[2, 2]')))).toEqual([
      'changed Constant of Reshape: value: int64 2 [1, 4] → int64 2 [2, 2]',
    ]);
  });

  test('a new input size is in the summary, and not repeated for each operation that passes it on', () => {
    const model = (size) => `input x: float32[${size}]; y = Relu(x); output y: float32[${size}]`;
    const resized = compared(model('2'), model('3'));
    const inputs = resized.summary.find(({ title }) => title === 'Inputs').rows;
    expect(inputs).toMatchObject([{ label: 'x', before: 'f32 2', after: 'f32 3', counts: true }]);
    expect([changesOf(resized), resized.areSame]).toEqual([[], false]);
    expect(compared(model('batch'), model('N')).areSame).toBe(true);
  });
});

describe('weights', () => {
  const model = (weight) => `input x; weight w: ${weight}; y = MatMul(x, w); output y`;
  const distance = (before, after) =>
    compared(model(before), model(after)).weights.pairs[0].distance;

  test('the largest difference, the cosine and the ratio of signal to noise', () => {
    const found = distance('float32[2] = [3, 4]', 'float32[2] = [4, 3]');
    expect(found).toMatchObject({ changed: 2, largest: 1 });
    expect(found.cosine).toBeCloseTo(24 / 25, 12);
    expect(found.signalToNoise).toBeCloseTo(10 * Math.log10(25 / 2), 12);
  });

  test('the same numbers in a wider type have a cosine of exactly 1', () => {
    expect(distance('float32[2] = [1, 2]', 'float64[2] = [1, 2]').cosine).toBe(1);
  });

  test('a complex number is one element, and differs by a magnitude', () => {
    const complex = (parts) =>
      onnxBytes(model(`float32[4] = [${parts}]`), ({ graph }) =>
        Object.assign(graph.initializer[0], { dataType: DATA_TYPES.complex64, dims: [2] }),
      );
    const pairOf = (after) => compared(complex([1, 2, 1, 1]), after).weights.pairs[0];
    expect(pairOf(complex([1, 2, 4, 5])).distance).toMatchObject({ changed: 1, largest: 5 });
    expect(pairOf(model('float32[2] = [1, 2]')).distance).toBeUndefined();
  });

  test('64-bit integers are told apart exactly, and zeros have no cosine', () => {
    const [large, larger] = ['9007199254740992', '9007199254740993'];
    expect(distance(`int64[1] = [${large}]`, `int64[1] = [${larger}]`)).toMatchObject({
      changed: 1,
      largest: 1,
    });
    expect(distance('float32[2]', 'float32[2] = [0, 1]')).toMatchObject({ cosine: null });
  });

  test('NaN equals NaN, and a number that became NaN is beyond any tolerance', () => {
    const half = (bits) => `float16[2] = [${bits}, 0]`;
    const [one, nan] = [0x3c00, 0x7e00];
    expect(distance(half(nan), half(nan)).changed).toBe(0);
    expect(distance(half(one), half(nan)).largest).toBe(Infinity);
  });

  test('the tolerance sets what counts, and never hides another shape', () => {
    const comparison = compared(model('float32[2] = [1, 2]'), model('float32[2] = [1, 2.25]'));
    const within = (each, tolerance) => each.withTolerance(tolerance).areSame;
    expect([within(comparison, 0.2), within(comparison, 0.25)]).toEqual([false, true]);
    expect(within(compared(model('float32[2, 1]'), model('float32[1, 2]')), 9)).toBe(false);
  });

  const FLOAT = `input x; weight u: float32[2] = [1, 2]; weight w: float32[2] = [1, 2.25]
    a = MatMul(x, u); y = MatMul(a, w); output y`;
  const errorsOf = ({ changedWeights }) =>
    changedWeights.map(({ values, distance }) => [values[0].name, distance.largest]);

  test('a quantized twin is looked through, and its weights are compared as real numbers', () => {
    const twin = compared(
      FLOAT,
      `input x; weight s: float32[] = [0.5]; weight p: int8[2] = [2, 4]; weight q: int8[2] = [2, 4]
      xq = QuantizeLinear(x, s); xd = DequantizeLinear(xq, s)
      pd = DequantizeLinear(p, s); qd = DequantizeLinear(q, s)
      a = MatMul(xd, pd); y = MatMul(a, qd); output y`,
    );
    expect([twin.unpaired.flat(), twin.edits, twin.lookedThrough]).toEqual([[], [], 4]);
    expect(errorsOf(twin)).toEqual([
      ['u', 0],
      ['w', 0.25],
    ]);
  });

  test('a weight whose operator became a quantized one is found by its role', () => {
    const twin = compared(
      FLOAT,
      `input x; weight u: float32[2] = [1, 2]; weight w_quantized: int8[2] = [2, 4]
      weight s: float32[] = [0.5]; weight z: int8[]
      a = MatMul(x, u); y = QLinearMatMul(a, s, z, w_quantized, s, z, s, z); output y`,
    );
    expect(errorsOf(twin)).toEqual([['w', 0.25]]);
  });
});

test('weights of any shapes that were cast alike are one change', () => {
  const model = (type) => `
    input x; weight v: ${type}[2, 3]; weight w: ${type}[3, 4]
    a = MatMul(x, v); y = MatMul(a, w); output y`;
  expect(changesOf(compared(model('float32'), model('float16')))).toEqual([
    'changed MatMul: B: f32 → f16 ×2',
  ]);
});

test('a model that has lost a weight’s data is the same as no other', () => {
  const whole = onnxBytes('weight w: float32[2]; y = Relu(w); output y');
  const lacking = onnxWithExternalWeight({ location: 'gone.bin' });
  expect(compared(whole, lacking).areSame).toBe(false);
  expect(compared(lacking, lacking).areSame).toBe(false);
});
