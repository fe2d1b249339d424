import { conv, gatedMlp, gelu, halvesOf, itself, linear, mixture } from '../../support/blocks';
import { mlp, route, silu } from '../../support/blocks';
import { OPERATORS, input, operatorsOf, weight } from '../../support/expressions';
import { recognises, rejects } from './outline';

const { Add, Dropout, Gather, Gelu, Gemm, MatMul, Mul, Relu, Sigmoid, Tanh } = OPERATORS;
const { MoE } = operatorsOf('com.microsoft.');

const x = input(1, 5, 32);
const image = input(1, 32, 6, 6);

/** Layers of these widths, with a ReLU between each two. */
const chain = (...widths) =>
  widths.slice(1).reduce((value, to, i) => linear(i > 0 ? Relu(value) : value, widths[i], to), x);
const transposedGemm = (value, from, to) => Gemm(value, weight(to, from), { transB: 1 });

recognises('mlp', [
  ['with a spelled-out activation', mlp(x, 32, 128), 'MLP (32 → 128 · GELU)'],
  ['with an operator for it', mlp(x, 32, 128, Gelu), 'MLP (32 → 128 · GELU)'],
  ['with dropout', mlp(x, 32, 64, (each) => Dropout(Relu(each))), 'MLP (32 → 64 · ReLU)'],
  [
    'of transposed weights',
    transposedGemm(Relu(transposedGemm(input(5, 32), 32, 64)), 64, 32),
    'MLP (32 → 64 · ReLU)',
  ],
  ['of 1×1 convolutions', conv(gelu(conv(image, 32, 128)), 128, 32), 'MLP (32 → 128 · GELU)'],
  ['that ends in another width', chain(32, 64, 10), 'MLP (32 → 64 → 10 · ReLU)'],
  ['of three layers', chain(32, 32, 32, 4), 'MLP (32 → 32 → 32 → 4 · ReLU)'],
  ['without its residual sum', Add(x, mlp(x, 32, 128)), 'MLP (32 → 128 · GELU)', ['Add']],
]);

const hidden = Relu(linear(x, 32, 64));

rejects(
  ['mlp'],
  [
    ['no activation', mlp(x, 32, 128, itself)],
    ['narrowing first, as an adapter does', mlp(x, 32, 8)],
    ['the end of a chain that narrows first', chain(32, 8, 16, 4)],
    ['a hidden value that is read elsewhere', [linear(hidden, 64, 32), Tanh(hidden)]],
    ['1×1 convolutions with a ReLU', conv(Relu(conv(image, 32, 128)), 128, 32)],
    ['a 3×3 convolution', conv(gelu(conv(image, 32, 128, 3)), 128, 32)],
    ['weights that are inputs', MatMul(Relu(MatMul(x, input(32, 64))), input(64, 32))],
  ],
);

const up = (from = x) => linear(from, 32, 96);
const down = (value) => linear(value, 96, 32);
const both = up();
const [gateHalf, upHalf] = halvesOf(linear(x, 32, 192), 192);

recognises('gated-mlp', [
  ['SwiGLU', gatedMlp(x, 32, 96), 'Gated MLP (32 → 96 · SiLU)'],
  ['GEGLU', gatedMlp(x, 32, 96, gelu), 'Gated MLP (32 → 96 · GELU)'],
  ['with the gate second', down(Mul(up(), Relu(up()))), 'Gated MLP (32 → 96 · ReLU)'],
  ['from halves of one layer', down(Mul(silu(gateHalf), upHalf)), 'Gated MLP (32 → 96 · SiLU)'],
  ['without its residual sum', Add(x, gatedMlp(x, 32, 96)), 'Gated MLP (32 → 96 · SiLU)', ['Add']],
]);

rejects(
  ['gated-mlp'],
  [
    ['a gate without activation', gatedMlp(x, 32, 96, itself)],
    ['a sigmoid gate', gatedMlp(x, 32, 96, Sigmoid)],
    ['an activation on both sides', down(Mul(silu(up()), silu(up())))],
    ['a gate from another value', down(Mul(silu(up(input(1, 5, 32))), up()))],
    ['a sum for the product', down(Add(silu(up()), up()))],
    ['no layer after the product', Mul(silu(up()), up())],
    ['a squared ReLU', down(Mul(Relu(both), both))],
    ['one gate for all features', down(Mul(silu(linear(x, 32, 1)), up()))],
  ],
);

const router = MatMul(x, weight(32, 8));

recognises('moe', [
  ['of gated MLPs', mixture(x, 32, 4, 2), 'Mixture of experts (2 of 4 experts)'],
  ['of plain MLPs', mixture(x, 32, 3, 1, mlp), 'Mixture of experts (1 of 3 experts)'],
  [
    'fused',
    MoE(x, router, weight(8, 32, 64), weight(8, 64), weight(8, 64, 32), { k: 2 }),
    'Mixture of experts (2 of 8 experts)',
  ],
  [
    'without its residual sum',
    Add(x, mixture(x, 32, 4, 2)),
    'Mixture of experts (2 of 4 experts)',
    ['Add'],
  ],
]);

const [best, picks] = route(x, 32, 80, 5);
const head = () => mlp(x, 32, 64);

rejects(
  ['moe'],
  [
    ['the best classes of a classifier', best],
    ['one expert', Mul(head(), best)],
    ['a classifier beside two other heads', [best, head(), head()]],
    ['a detector that picks from two heads', [best, Gather(head(), picks), Gather(head(), picks)]],
    ['experts without a router', Add(head(), head())],
  ],
);
