import { expect, test } from 'vitest';
import { conv, depthwise, gelu, linear, silu } from '../../support/blocks';
import { OPERATORS, indices, input, integers, operatorsOf } from '../../support/expressions';
import { bytes, resultsOf, weight } from '../../support/expressions';
import { outlineOf, recognises, rejects } from './outline';

const { Add, BatchNormalization, Clip, Conv, ConvTranspose, Einsum, Gather, Gemm } = OPERATORS;
const { Cast, GatherND, Less, MatMul, MatMulInteger, Mul, Pad, Relu, Tanh, Where } = OPERATORS;
const { FusedConv } = operatorsOf('com.microsoft.');

const image = input(1, 8, 16, 16);
const x = input(5, 32);

const batchNorm = (value) => BatchNormalization(value, ...[0, 1, 2, 3].map(() => weight(16)));
const widened = () => conv(image, 8, 16, 3);
const forked = widened();

recognises('convolution', [
  ['alone', widened(), 'Conv 3×3 → 16'],
  ['with a stride', Relu(conv(image, 8, 64, 7, { stride: 2 })), 'Conv 7×7 /2 → 64 · ReLU'],
  [
    'with uneven strides',
    Conv(image, weight(4, 8, 1, 3), { strides: [1, 2] }),
    'Conv 1×3 /1×2 → 4',
  ],
  ['with a batch norm', Relu(batchNorm(widened())), 'Conv 3×3 → 16 · BN · ReLU'],
  [
    'with a scale and a shift, which the file does not call a batch norm',
    Relu(Add(Mul(widened(), weight(16, 1, 1)), weight(16, 1, 1))),
    'Conv 3×3 → 16 · ReLU',
  ],
  ['with a spelled-out activation', silu(widened()), 'Conv 3×3 → 16 · SiLU'],
  ['clipped from 0 to 6', Clip(widened(), 0, 6), 'Conv 3×3 → 16 · ReLU6'],
  ['clipped otherwise', Clip(widened(), -1, 6), 'Conv 3×3 → 16', ['Clip']],
  [
    'with a fused activation',
    FusedConv(image, weight(16, 8, 3, 3), { activation: 'Relu' }),
    'Conv 3×3 → 16 · ReLU',
  ],
  ['padded', conv(Pad(image, [0, 0, 1, 1, 0, 0, 1, 1]), 8, 16, 3), 'Conv 3×3 → 16'],
  ['depthwise', depthwise(image, 8, 5), 'Depthwise conv 5×5 → 8'],
  ['in two groups', conv(image, 8, 16, 3, { group: 2 }), 'Conv 3×3 → 16'],
  ['of a single channel', conv(input(1, 1, 9, 9), 1, 16, 3), 'Conv 3×3 → 16'],
  [
    'transposed',
    ConvTranspose(image, weight(8, 4, 2, 2), { strides: [2, 2] }),
    'Transposed conv 2×2 /2 → 4',
  ],
  [
    'read before its activation too',
    [Relu(forked), Tanh(forked)],
    'Conv 3×3 → 16',
    ['Relu', 'Tanh'],
  ],
  ['activated after a sum', Relu(Add(widened(), input())), 'Conv 3×3 → 16', ['Add', 'Relu']],
]);

/** As ONNX Runtime's dynamic quantizer writes it. */
function dynamicallyQuantized() {
  const [codes, scale, zero] = resultsOf(3, 'DynamicQuantizeLinear', x);
  const product = Cast(MatMulInteger(codes, bytes(32, 10), zero), { to: 1 });
  return Relu(Add(Mul(product, Mul(scale, 0.1)), weight(10)));
}

test('a dynamically quantized layer is one block', () => {
  expect(outlineOf([dynamicallyQuantized()], 'linear')).toEqual({
    labels: ['Linear (32 → 10 · ReLU)'],
    outside: [],
  });
});

recognises('linear', [
  ['with a bias', linear(x, 32, 10), 'Linear (32 → 10)'],
  ['with an activation', gelu(linear(x, 32, 10)), 'Linear (32 → 10 · GELU)'],
  ['with a transposed weight', Gemm(x, weight(10, 32), { transB: 1 }), 'Linear (32 → 10)'],
  ['with the weight first', MatMul(weight(10, 32), input(32, 5)), 'Linear (32 → 10)'],
  ['by Einsum', Einsum(x, weight(32, 4, 3), { equation: 'td,dhk->thk' }), 'Linear (32 → 12)'],
]);

rejects(
  ['linear', 'convolution'],
  [
    ['a product of two inputs', MatMul(x, input(32, 10))],
    ['a correlation of two inputs', Conv(image, input(1, 8, 3, 3))],
  ],
);

const ids = indices(1, 5);

recognises('embedding', [
  ['rows of a table', Gather(weight(100, 32), ids), 'Embedding (100 × 32)'],
  [
    'with negative indices wrapped around',
    Gather(weight(100, 32), Where(Less(ids, 0), Add(ids, 100), ids)),
    'Embedding (100 × 32)',
  ],
  ['by coordinates', GatherND(weight(100, 32), indices(5, 1)), 'Embedding (100 × 32)'],
  ['scaled', Mul(Gather(weight(100, 32), ids), Math.sqrt(32)), 'Embedding (100 × 32)'],
]);

rejects(
  ['embedding'],
  [
    ['rows of data', Gather(x, ids)],
    ['columns of a table', Gather(weight(100, 32), ids, { axis: 1 })],
    ['a table of indices', Gather(integers(100, 32), ids)],
    ['single elements', GatherND(weight(100, 32), indices(5, 2))],
    ['a list', Gather(weight(100), ids)],
  ],
);
