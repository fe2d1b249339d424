import { gelu, silu } from '../../support/blocks';
import { OPERATORS, input, weight } from '../../support/expressions';
import { recognises, rejects } from './outline';

const { Add, Cast, Clip, Div, Erf, HardSigmoid, Min, Mul, Pow, Sigmoid } = OPERATORS;
const { Softplus, Tanh } = OPERATORS;
const { Neg, Relu } = OPERATORS;

const x = input(1, 8);

const tanhGelu = (cube, factor = 0.044715) =>
  Mul(Mul(x, 0.5), Add(Tanh(Mul(Add(x, Mul(cube, factor)), Math.sqrt(2 / Math.PI))), 1));
const sigmoid = Sigmoid(x);

recognises('activation', [
  ['by erf', gelu(x), 'GELU'],
  ['by erf, halved first', Mul(Mul(0.5, x), Add(1, Erf(Mul(x, Math.SQRT1_2)))), 'GELU'],
  ['by tanh and a power', tanhGelu(Pow(x, 3)), 'GELU'],
  ['by tanh and x·x·x', tanhGelu(Mul(Mul(x, x), x)), 'GELU'],
  ['x·σ(x)', silu(x), 'SiLU'],
  ['x·σ(x) in another type', Mul(x, Cast(Sigmoid(Cast(x, { to: 11 })), { to: 1 })), 'SiLU'],
  ['x·σ(1.702 x)', Mul(x, Sigmoid(Mul(x, 1.702))), 'Quick GELU'],
  ['x·clip(x + 3) / 6', Div(Mul(x, Clip(Add(x, 3), 0, 6)), 6), 'Hard swish'],
  ['x times a hard sigmoid', Mul(x, HardSigmoid(x, { alpha: 1 / 6 })), 'Hard swish'],
  ['clip(x + 3) / 6', Div(Clip(Add(x, 3), 0, 6), 6), 'Hard sigmoid'],
  ['−max(−relu x, −6)', Neg(Clip(Neg(Relu(x)), -6)), 'ReLU6'],
  ['min(clip(x), 6)', Min(Clip(x, 0), 6), 'ReLU6'],
  ['x·tanh(softplus x)', Mul(x, Tanh(Softplus(x))), 'Mish'],
  ['without the scaling around it', Mul(silu(Mul(x, 3)), 2), 'SiLU', ['Mul', 'Mul']],
  ['without another reader of its sigmoid', [Mul(x, sigmoid), Tanh(sigmoid)], 'SiLU', ['Tanh']],
]);

rejects(
  ['activation'],
  [
    ['erf without the root of 2', Mul(Mul(x, Add(Erf(x), 1)), 0.5)],
    ['erf without the half', Mul(x, Add(Erf(Div(x, Math.SQRT2)), 1))],
    ['tanh with ten times the cube', tanhGelu(Pow(x, 3), 0.44715)],
    ['x·σ(3 x)', Mul(x, Sigmoid(Mul(x, 3)))],
    ['a slope for each channel', Mul(x, Sigmoid(Mul(x, weight(8))))],
    ['a gate from another value', Mul(x, Sigmoid(input(1, 8)))],
    ['a sum for the product', Add(x, Sigmoid(x))],
    ['a hard sigmoid with the slope 0.2', Mul(x, HardSigmoid(x))],
    ['a sigmoid alone', Sigmoid(x)],
  ],
);
