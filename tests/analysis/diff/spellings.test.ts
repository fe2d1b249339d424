// Two exporters may spell one computation differently. Each case has a near miss, which must count.
import { expect, test } from 'vitest';
import { verdictOf } from '../../../electron/analysis/diff/wording';
import { changesOf, compared } from '../../support/comparisons';

const model = (body) => `input x: float32[N, 2, 6]; ${body}; output y`;
const ints = (name, items) => `weight ${name}: int64[${items.length}] = [${items}]`;
const CONV = 'weight w: float32[2, 2, 1] = [1, 2, 3, 4]; y = Conv(x, w';
const SQUARE = 'weight w: float32[2, 2] = [1, 2, 3, 4]; m = Flatten(x)';
const TRANSPOSED = 'weight w: float32[2, 2] = [1, 3, 2, 4]; m = Flatten(x)';
const BY_BATCH = `s = Shape(x, end=1); ${ints('k', [3, 4])}; t = Concat(s, k, axis=0)`;

const CASES = [
  ['an implied kernel', `${CONV})`, `${CONV}, kernel_shape=[1])`, `${CONV}, kernel_shape=[2])`],
  [
    'implied strides and pads',
    `${CONV})`,
    `${CONV}, strides=[1], pads=[0, 0], dilations=[1])`,
    `${CONV}, strides=[1], pads=[0, 1])`,
  ],
  ['an axis from the end', 'y = Softmax(x)', 'y = Softmax(x, axis=2)', 'y = Softmax(x, axis=1)'],
  [
    'swapped operands',
    'a = Relu(x); b = Neg(x); y = Mul(a, b)',
    'a = Relu(x); b = Neg(x); y = Mul(b, a)',
    'a = Relu(x); b = Neg(x); y = Mul(b, b)',
  ],
  [
    'a bias that comes first',
    'weight b: float32[1] = [2]; y = Add(x, b)',
    'weight b: float32[1] = [2]; y = Add(b, x)',
    'weight b: float32[1] = [3]; y = Add(b, x)',
  ],
  [
    'a Constant turned initializer',
    'c = Constant(value=float32[] = [2]); y = Pow(x, c)',
    'weight c: float32[] = [2]; y = Pow(x, c)',
    'weight c: float32[] = [3]; y = Pow(x, c)',
  ],
  [
    'shape arithmetic',
    `${BY_BATCH}; y = Reshape(x, t)`,
    `${ints('t', [-1, 3, 4])}; y = Reshape(x, t, allowzero=1)`,
    `${ints('t', [-1, 4, 3])}; y = Reshape(x, t)`,
  ],
  [
    'a batch that is copied, not fixed',
    `${BY_BATCH}; y = Reshape(x, t)`,
    `${ints('t', [0, 3, 4])}; y = Reshape(x, t)`,
    `${ints('t', [1, 3, 4])}; y = Reshape(x, t)`,
  ],
  [
    'a size that was folded into a constant',
    `s = Shape(x, start=1, end=2); ${ints('k', [2])}; y = Slice(x, s, k, k)`,
    `${ints('s', [2])}; ${ints('k', [2])}; y = Slice(x, s, k, k)`,
    `${ints('s', [1])}; ${ints('k', [2])}; y = Slice(x, s, k, k)`,
  ],
  [
    'another operator for the same shape',
    'y = Flatten(x)',
    `${ints('t', [-1, 12])}; y = Reshape(x, t)`,
    `${ints('t', [-1, 6])}; y = Reshape(x, t)`,
  ],
  [
    'equal parts',
    'y, z = Split(x, axis=2, num_outputs=2)',
    `${ints('t', [3, 3])}; y, z = Split(x, t, axis=2)`,
    `${ints('t', [2, 4])}; y, z = Split(x, t, axis=2)`,
  ],
  [
    'a weight that is stored transposed',
    `${SQUARE}; y = Gemm(m, w)`,
    `${TRANSPOSED}; y = Gemm(m, w, transB=1)`,
    `${SQUARE}; y = Gemm(m, w, transB=1)`,
  ],
  [
    'a transposition that was folded into its weight',
    `${SQUARE}; t = Transpose(w); y = MatMul(m, t)`,
    `${TRANSPOSED}; y = MatMul(m, w)`,
    `${SQUARE}; y = MatMul(m, w)`,
  ],
];

test.each(CASES)('%s', (_, original, equivalent, nearMiss) => {
  for (const order of [(pair) => pair, (pair) => pair.toReversed()]) {
    const against = (other) => compared(...order([model(original), model(other)]));
    expect([changesOf(against(equivalent)), against(equivalent).areSame]).toEqual([[], true]);
    expect(against(nearMiss).areDifferent).toBe(true);
    expect(changesOf(against(nearMiss))).not.toEqual([]);
  }
});

test('what is set apart is counted and listed', () => {
  const comparison = compared(
    model(`${BY_BATCH}; a = Reshape(x, t); b = Neg(a); y = Add(a, b)`),
    model(`${ints('t', [-1, 3, 4])}; a = Reshape(x, t); b = Neg(a); y = Add(b, a)`),
  );
  expect(verdictOf(comparison)).toEqual([
    'The models compute the same.',
    'Not counted: 4 differences without effect.',
  ]);
  const { rows } = comparison.summary.find(({ title }) => title === 'Without effect');
  expect(rows.map(({ label, before, after }) => [label, before, after])).toEqual([
    ['Arithmetic on shapes and weights', '2 operations', '0 operations'],
    ['Reshape: shape from', 'Concat “t”', 'int64 3 “t”'],
    ['Add: order of operands', 'A, B', 'B, A'],
  ]);
});

test('a changed shape is a setting of its reader, and no weight', () => {
  const reshaped = (shape) => model(`${ints('t', shape)}; y = Reshape(x, t)`);
  expect(changesOf(compared(reshaped([-1, 4]), reshaped([-1, 3])))).toEqual([
    'changed Reshape: shape: int64 2 [-1, 4] → int64 2 [-1, 3]',
  ]);
});

test('shape arithmetic counts if it also reaches data', () => {
  const scaled = (sizes) =>
    model(`s = Shape(x, end=1); ${ints('k', sizes)}; t = Concat(s, k, axis=0)
      a = Reshape(x, t); f = Cast(t, to=1); m = ReduceSum(f); y = Mul(a, m)`);
  expect(compared(scaled([3, 4]), scaled([-1, 4])).areDifferent).toBe(true);
});

test('the shapes that a file stores prove nothing', () => {
  const reshaped = (shape) =>
    `input x: float32[12]; a = custom.Op(x); ${ints('t', shape)}; y = Reshape(a, t); output y: float32[3, 4]`;
  expect(compared(reshaped([3, -1]), reshaped([-1, 4])).areDifferent).toBe(true);
});

test('an attribute that no role covers counts, and so does another operator of one meaning', () => {
  const changesTo = (body) => changesOf(compared(model('y = Gelu(x)'), model(body)));
  expect(changesTo('y = Gelu(x, approximate="tanh")')).toEqual([
    'changed Gelu: approximate: none → tanh',
  ]);
  expect(changesTo('y = com.microsoft.FastGelu(x)')).toEqual(['replaced Gelu → FastGelu']);
  expect(changesOf(compared(model('y = Acos(x)'), model('y = Asin(x)')))).toEqual([
    'replaced Acos → Asin',
  ]);
});

test('operands that an attribute may weigh do not commute', () => {
  const sum = (operands) => model(`a = Relu(x); b = Neg(x); y = Add(${operands}, alpha=2.0)`);
  expect(compared(sum('a, b'), sum('b, a')).areDifferent).toBe(true);
});

test('a constant that callers may now override is a difference', () => {
  const listed = ({ graph }) => graph.input.push({ name: 'c' });
  const text = model('weight c: float32[] = [2]; y = Pow(x, c)');
  expect(compared(text, text, listed).areDifferent).toBe(true);
});

test('a rewiring names both sources, and stands once for all layers', () => {
  const layers = (source) => {
    const layer = (i) =>
      `first${i}: a${i} = Relu(v${i}); second${i}: b${i} = Relu(a${i}); c${i} = Neg(b${i})
       v${i + 1} = Sub(c${i}, ${source}${i})`;
    return `input v0; ${layer(0)}; ${layer(1)}; output v2`;
  };
  expect(changesOf(compared(layers('a'), layers('b')))).toEqual([
    'changed Sub: B from: Relu “first0” → Relu “second0” ×2',
  ]);
});
