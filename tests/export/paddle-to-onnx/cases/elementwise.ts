import { at, bool, f32, i32, i64, mapped, noise, tabulate } from '../../../support/arrays';
import { paddle, pir, stored } from '../../../support/paddle-conversion';

const X = f32([-7, -2.5, -0.5, 0, 0.25, 1, 4, 30]);
const POSITIVE = f32([0.25, 1, 9]);

const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const softplus = (x) => Math.log1p(Math.exp(x));

/** The names in both forms, with a space between them if they differ. */
function inBothForms(names: string, slots: object, attributes: object, result) {
  const [name, pirName = name] = names.split(' ');
  return [
    paddle(name, slots, attributes, result),
    pir(pirName, Object.values(slots), attributes, result),
  ];
}

const unary = (names: string, definition, attributes = {}, x = X) =>
  inBothForms(names, { X: x }, attributes, mapped(x, definition));

function binary(names: string, definition, x, y, type = x.type) {
  const result = mapped(x, (value, i) => definition(value, y.values[i]), type);
  return inBothForms(names, { X: x, Y: y }, {}, result);
}

const [A, B] = [f32([7, -7, 7, -7, 2, 6]), f32([2, 2, -2, -2, 2, -3])];
const [I, J] = [A, B].map(({ values }) => i64(values));
const [P, Q] = [bool([0, 0, 1, 1]), bool([0, 1, 0, 1])];
const IMAGE = noise([2, 3, 2, 3]);
const SLOPES = f32([0.1, 0.2, 0.3]);
const SMALL = f32([-1, 0, 0.5, 2]);
const ROWS = f32([
  [0, Math.log(3)],
  [Math.log(4), 0],
]);

const prelu = (slopeAt) =>
  tabulate(IMAGE.shape, (...index) => {
    const x = at(IMAGE, ...index);
    return x < 0 ? x * slopeAt(...index) : x;
  });

const activations = [
  unary('relu', (x) => Math.max(x, 0)),
  unary('sigmoid', sigmoid),
  unary('tanh', Math.tanh),
  unary('softsign', (x) => x / (1 + Math.abs(x))),
  paddle(
    'leaky_relu',
    { X },
    {},
    mapped(X, (x) => (x < 0 ? 0.02 * x : x)),
  ),
  pir(
    'leaky_relu',
    [X],
    { negative_slope: 0.1 },
    mapped(X, (x) => (x < 0 ? 0.1 * x : x)),
  ),
  unary('elu', (x) => (x < 0 ? 0.5 * Math.expm1(x) : x), { alpha: 0.5 }),
  unary('selu', (x) => 1.5 * (x < 0 ? 0.5 * Math.expm1(x) : x), { alpha: 0.5, scale: 1.5 }),
  unary('hard_sigmoid hardsigmoid', (x) => clamp(x / 8 + 0.4, 0, 1), { slope: 0.125, offset: 0.4 }),
  unary('relu6', (x) => clamp(x, 0, 6)),
  paddle(
    'relu6',
    { X },
    { threshold: 3 },
    mapped(X, (x) => clamp(x, 0, 3)),
  ),
  unary('brelu hardtanh', (x) => clamp(x, -1, 2), { t_min: -1, t_max: 2 }),
  unary('softplus', (x) => (2 * x > 1 ? x : softplus(2 * x) / 2), { beta: 2, threshold: 1 }),
  unary('mish', (x) => x * Math.tanh(softplus(x))),
  unary('hard_swish hardswish', (x) => (x * clamp(x + 3, 0, 6)) / 6),
  unary('hard_swish hardswish', (x) => (x * clamp(x + 2, 0, 5)) / 4, {
    offset: 2,
    threshold: 5,
    scale: 4,
  }),
  unary('silu', (x) => x * sigmoid(x)),
  unary('swish', (x) => x * sigmoid(2 * x), { beta: 2 }),
  // x times the normal distribution's 0.158655, 0.5, 0.691462 and 0.977250.
  inBothForms('gelu', { X: SMALL }, {}, f32([-0.158655, 0, 0.345731, 1.9545])),
  unary('gelu', (x) => (x / 2) * (1 + Math.tanh(0.797885 * (x + 0.044715 * x ** 3))), {
    approximate: true,
  }),
  inBothForms(
    'softmax',
    { X: ROWS },
    {},
    f32([
      [0.25, 0.75],
      [0.8, 0.2],
    ]),
  ),
  inBothForms(
    'softmax',
    { X: ROWS },
    { axis: 0 },
    f32([
      [0.2, 0.75],
      [0.8, 0.25],
    ]),
  ),
  inBothForms(
    'log_softmax',
    { X: ROWS },
    { axis: 0 },
    mapped(
      f32([
        [0.2, 0.75],
        [0.8, 0.25],
      ]),
      Math.log,
    ),
  ),
  inBothForms(
    'prelu',
    { X: IMAGE, Alpha: f32([0.1]) },
    { mode: 'all' },
    prelu(() => 0.1),
  ),
  inBothForms(
    'prelu',
    { X: IMAGE, Alpha: SLOPES },
    { mode: 'channel' },
    prelu((n, c) => at(SLOPES, c)),
  ),
  paddle(
    'prelu',
    { X: IMAGE, Alpha: SLOPES },
    { mode: 'channel', data_format: 'NHWC' },
    prelu((n, h, w, c) => at(SLOPES, c)),
  ),
  paddle(
    'prelu',
    { X: IMAGE, Alpha: noise([1, 3, 2, 3], 5) },
    { mode: 'element' },
    prelu((n, ...place) => at(noise([3, 2, 3], 5), ...place)),
  ),
  paddle(
    'dropout',
    { X },
    { dropout_prob: 0.25, is_test: true },
    mapped(X, (x) => 0.75 * x),
  ),
  pir('dropout', [X, null, stored(f32([0.25]))], { mode: 'upscale_in_train', seed: 7 }, X, null),
];

const functions = [
  ['abs', 'floor', 'ceil', 'sin', 'cos', 'tan', 'sign'].map((name) => unary(name, Math[name])),
  ['log', 'sqrt'].map((name) => unary(name, Math[name], {}, POSITIVE)),
  unary('exp', Math.exp, {}, SMALL),
  inBothForms('erf', { X: SMALL }, {}, f32([-0.842701, 0, 0.5205, 0.995322])),
  unary('reciprocal', (x) => 1 / x, {}, POSITIVE),
  unary('rsqrt', (x) => x ** -0.5, {}, POSITIVE),
  unary('square', (x) => x * x),
  paddle('pow', { X: POSITIVE }, { factor: 1.5 }, f32([0.125, 1, 27])),
  pir('pow', [POSITIVE], { y: 2 }, f32([0.0625, 1, 81])),
  paddle(
    'scale',
    { X },
    { scale: 2, bias: 1 },
    mapped(X, (x) => 2 * x + 1),
  ),
  paddle(
    'scale',
    { X: I },
    { scale: 2, bias: 1, bias_after_scale: false },
    mapped(I, (x) => 2 * (x + 1)),
  ),
  paddle(
    'scale',
    { X, ScaleTensor: f32([3]) },
    { scale: 1 },
    mapped(X, (x) => 3 * x),
  ),
  pir('scale', [X, stored(f32([1]))], { bias: 0, bias_after_scale: true }, X),
  paddle('increment', { X: i64([4]) }, { step: 2 }, i64([6])),
  paddle(
    'clip',
    { X, Max: f32([2]) },
    { min: -1, max: 9 },
    mapped(X, (x) => clamp(x, -1, 2)),
  ),
  pir(
    'clip',
    [I, stored(f32([0])), stored(f32([3.4e38]))],
    {},
    mapped(I, (x) => Math.max(x, 0)),
  ),
  inBothForms('cast', { X }, {}, mapped(X, Math.trunc, 'int32')),
  inBothForms('assign', { X }, {}, X),
];

const pairs = [
  binary('elementwise_add add', (a, b) => a + b, A, B),
  binary('elementwise_add add', (a, b) => a + b, A, J),
  binary('elementwise_sub subtract', (a, b) => a - b, A, B),
  binary('elementwise_mul multiply', (a, b) => a * b, A, B),
  binary('elementwise_div divide', (a, b) => a / b, A, B),
  binary('elementwise_pow', Math.pow, A, B),
  binary('elementwise_max maximum', Math.max, A, B),
  binary('elementwise_min minimum', Math.min, A, B),
  [
    [A, B],
    [I, J],
  ].map((pair) => [
    binary('elementwise_mod remainder', (a, b) => a - b * Math.floor(a / b), ...pair),
    binary('elementwise_floordiv floor_divide', (a, b) => Math.floor(a / b), ...pair),
  ]),
  binary('equal', (a, b) => a === b, A, B, 'bool'),
  binary('not_equal', (a, b) => a !== b, I, J, 'bool'),
  binary('less_than', (a, b) => a < b, A, B, 'bool'),
  binary('less_equal', (a, b) => a <= b, A, B, 'bool'),
  binary('greater_than', (a, b) => a > b, A, B, 'bool'),
  binary('greater_equal', (a, b) => a >= b, A, B, 'bool'),
  ['logical', 'bitwise'].map((kind) => [
    binary(`${kind}_and`, (a, b) => a & b, P, Q),
    binary(`${kind}_or`, (a, b) => a | b, P, Q),
    binary(`${kind}_xor`, (a, b) => a ^ b, P, Q),
    unary(`${kind}_not`, (a) => !a, {}, P),
  ]),
  binary('logical_and', (a, b) => a !== 0 && b !== 0, f32([0.5, 0]), f32([2, 2]), 'bool'),
  binary('bitwise_and', (a, b) => a & b, i32([6, -1]), i32([3, 5])).map((each) => ({
    ...each,
    since: 18,
  })),
  paddle(
    'elementwise_add',
    { X: IMAGE, Y: SLOPES },
    { axis: 1 },
    tabulate(IMAGE.shape, (n, c, h, w) => at(IMAGE, n, c, h, w) + at(SLOPES, c)),
  ),
  paddle(
    'elementwise_sub',
    {
      X: f32([10, 20]),
      Y: f32([
        [1, 2],
        [3, 4],
      ]),
    },
    { axis: 0 },
    f32([
      [9, 8],
      [17, 16],
    ]),
  ),
  paddle(
    'sum',
    { X: [I, J, J] },
    {},
    mapped(I, (x, i) => x + 2 * J.values[i]),
  ),
  pir(
    'add_n',
    [[A, B]],
    {},
    mapped(A, (x, i) => x + B.values[i]),
  ),
  inBothForms(
    'where',
    { Condition: bool([1, 0]), X: f32([1, 2]), Y: f32([3, 4]) },
    {},
    f32([1, 4]),
  ),
];

export default [activations, functions, pairs].flat(Infinity);
