import { expect, test } from 'vitest';
import { bottleneck, conv, depthwise, invertedResidual, linear } from '../../support/blocks';
import { silu, squeezeExcite } from '../../support/blocks';
import { OPERATORS, input, resultsOf } from '../../support/expressions';
import { innerKindsOf, recognises, rejects } from './outline';

const { Add, AveragePool, Concat, GlobalAveragePool, GlobalMaxPool, HardSigmoid } = OPERATORS;
const { MaxPool, Mul, ReduceMean, Relu, Reshape, Sigmoid, Tanh } = OPERATORS;

const x = input(1, 16, 8, 8);
const other = input(1, 16, 8, 8);

const unit = (value, from, to, size = 1) => Relu(conv(value, from, to, size));
const window = (size) => ({ kernel_shape: [size, size], pads: Array(4).fill((size - 1) / 2) });
const join = (...values) => Concat(...values, { axis: 1 });

function excitedByMatrices() {
  const squeezed = Relu(linear(ReduceMean(x, [2, 3], { keepdims: 0 }), 16, 4));
  return Mul(Reshape(Sigmoid(linear(squeezed, 4, 16)), [1, 16, 1, 1]), x);
}

recognises('squeeze-excite', [
  ['by convolutions', squeezeExcite(x, 16), 'Squeeze-excite (16 → 4)'],
  ['by matrices', excitedByMatrices(), 'Squeeze-excite (16 → 4)'],
  ['with a hard sigmoid', squeezeExcite(x, 16, { gate: HardSigmoid }), 'Squeeze-excite (16 → 4)'],
]);

rejects(
  ['squeeze-excite'],
  [
    ['the mean of another value', squeezeExcite(x, 16, { pooled: GlobalAveragePool(other) })],
    ['the maximum', squeezeExcite(x, 16, { pooled: GlobalMaxPool(x) })],
    ['no pooling', squeezeExcite(x, 16, { pooled: x })],
    ['tanh for the gate', squeezeExcite(x, 16, { gate: Tanh })],
    ['one layer', Mul(x, Sigmoid(conv(GlobalAveragePool(x), 16, 16)))],
    ['a gate for each pixel', Mul(x, Sigmoid(conv(unit(ReduceMean(x, [1]), 1, 4), 4, 1)))],
  ],
);

const filtered = Relu(depthwise(x, 16, 3, 2));

recognises('separable', [
  ['as in MobileNetV1', unit(filtered, 16, 32), 'Depthwise separable conv (16 → 32 · 3×3 /2)'],
  [
    'with squeeze-excite',
    conv(squeezeExcite(filtered, 16), 16, 32),
    'Depthwise separable conv (16 → 32 · 3×3 /2 · SE)',
  ],
  [
    'rescaled after each activation',
    Mul(unit(Mul(filtered, 2), 16, 32), 2),
    'Depthwise separable conv (16 → 32 · 3×3 /2)',
  ],
]);

rejects(
  ['separable'],
  [
    ['a full convolution first', unit(unit(x, 16, 16, 3), 16, 32)],
    ['a window last', unit(filtered, 16, 32, 3)],
    ['a sum between the two', unit(Add(filtered, input(1, 16, 4, 4)), 16, 32)],
    ['the end of an inverted residual', invertedResidual(x, 16, 96, 16)],
  ],
);

const excited = invertedResidual(x, 16, 64, 24, { excite: squeezeExcite });

recognises('inverted-residual', [
  [
    'with a skip',
    Add(x, invertedResidual(x, 16, 96, 16)),
    'Inverted residual (16 → 96 → 16 · 3×3)',
  ],
  [
    'with a stride',
    invertedResidual(x, 16, 96, 24, { stride: 2 }),
    'Inverted residual (16 → 96 → 24 · 3×3 /2)',
  ],
  ['with squeeze-excite', excited, 'Inverted residual (16 → 64 → 24 · 3×3 · SE)'],
  [
    'without a sum with another value',
    Add(other, invertedResidual(x, 16, 96, 16)),
    'Inverted residual (16 → 96 → 16 · 3×3)',
    ['Add'],
  ],
]);

test('an inverted residual holds its layers as blocks', () => {
  const layers = Array(3).fill('convolution');
  expect(innerKindsOf(excited).toSorted()).toEqual([...layers, 'squeeze-excite']);
});

rejects(
  ['inverted-residual'],
  [
    ['an activation at the end, as in MobileNetV1', Relu(invertedResidual(x, 16, 96, 16))],
    ['not widening', invertedResidual(x, 16, 16, 8)],
    ['not narrowing again', invertedResidual(x, 16, 32, 64)],
    ['a full convolution in the middle', conv(unit(unit(x, 16, 96), 96, 96, 3), 96, 16)],
    ['a window in the first layer', conv(Relu(depthwise(unit(x, 16, 96, 3), 96)), 96, 16)],
  ],
);

const strided = conv(x, 16, 32, 1, { stride: 2 });
const pooled = conv(AveragePool(x, { kernel_shape: [2, 2], strides: [2, 2] }), 16, 32);

recognises('bottleneck', [
  ['with its input for the shortcut', bottleneck(x, 16, 4, 16), 'Bottleneck (16 → 4 → 16 · 3×3)'],
  [
    'with a projection',
    bottleneck(x, 16, 8, 32, { stride: 2, shortcut: strided }),
    'Bottleneck (16 → 8 → 32 · 3×3 /2)',
  ],
  [
    'with a pooled projection',
    bottleneck(x, 16, 8, 32, { stride: 2, shortcut: pooled }),
    'Bottleneck (16 → 8 → 32 · 3×3 /2)',
  ],
]);

const basic = (value, size = 3) => Add(value, conv(unit(value, 16, 16, size), 16, 16, 3));

recognises('residual', [
  ['of ResNet-18', Relu(basic(x)), 'Residual block (16 → 16 · 3×3)'],
  ['of Darknet', basic(x, 1), 'Residual block (16 → 16 · 3×3)'],
]);

rejects(
  ['bottleneck', 'residual'],
  [
    ['a sum with another value', bottleneck(x, 16, 4, 16, { shortcut: other })],
    ['a window in the shortcut', bottleneck(x, 16, 4, 16, { shortcut: conv(x, 16, 16, 3) })],
    ['one convolution', Add(x, unit(x, 16, 16, 3))],
    ['no window', Add(x, conv(unit(unit(x, 16, 4), 4, 4), 4, 16))],
    ['no activation', Add(x, conv(conv(x, 16, 16, 3), 16, 16, 3))],
    ['a depthwise convolution', Add(x, invertedResidual(x, 16, 4, 16))],
    ['a product for the sum', Mul(x, conv(unit(x, 16, 16, 3), 16, 16, 3))],
  ],
);

const tower = (size) => unit(unit(x, 16, 8), 8, 8, size);
const pooling = (from = x) => unit(MaxPool(from, window(3)), 16, 8);

recognises('inception', [
  [
    'of GoogLeNet',
    join(unit(x, 16, 8), tower(3), tower(5), pooling()),
    'Inception module (4 branches)',
  ],
  [
    'with a bare pooling',
    join(tower(3), tower(5), MaxPool(x, window(3))),
    'Inception module (3 branches)',
  ],
]);

rejects(
  ['inception'],
  [
    ['two branches', join(tower(3), pooling())],
    ['no pooling', join(unit(x, 16, 8), tower(3), tower(5))],
    ['no window', join(unit(x, 16, 8), tower(1), pooling())],
    ['the input among the branches', join(x, tower(3), tower(5), pooling())],
    ['a branch from another value', join(tower(3), tower(5), pooling(other))],
  ],
);

function inSeries(value, pool = MaxPool) {
  const once = pool(value, window(5));
  const twice = pool(once, window(5));
  return join(value, once, twice, pool(twice, window(5)));
}

const pools = [5, 9, 13].map((size) => MaxPool(x, window(size)));

recognises('pyramid-pooling', [
  ['side by side', join(x, ...pools), 'Spatial pyramid pooling'],
  ['in series, between layers', unit(inSeries(unit(x, 16, 8)), 32, 16), 'Spatial pyramid pooling'],
]);

rejects(
  ['pyramid-pooling'],
  [
    ['one pooling', join(x, pools[0])],
    ['without the value itself', join(...pools)],
    ['means', inSeries(x, AveragePool)],
  ],
);

const halves = resultsOf(2, 'Split', silu(conv(x, 16, 32)), { axis: 1, num_outputs: 2 });
const twins = (bypass = unit(x, 16, 16)) => join(basic(unit(x, 16, 16), 1), bypass);

recognises('cross-stage-partial', [
  ['C2f', silu(conv(join(...halves, basic(halves[1])), 48, 24)), 'CSP block (16 → 24)'],
  ['C3', unit(twins(), 32, 24), 'CSP block (16 → 24)'],
]);

rejects(
  ['cross-stage-partial'],
  [
    ['halves that are only joined again', unit(join(...halves), 32, 24)],
    ['no layer after the join', twins()],
    ['a window after the join', unit(twins(), 32, 24, 3)],
    ['a bypass from another value', unit(twins(unit(other, 16, 16)), 32, 24)],
  ],
);
