import { expect, test } from 'vitest';
import { attention, columns, conv, dotProductAttention, joinHeads } from '../../support/blocks';
import { linear, rmsNorm, rotary, splitHeads } from '../../support/blocks';
import { OPERATORS, input, operatorsOf, resultsOf, weight } from '../../support/expressions';
import { innerKindsOf, recognises, rejects } from './outline';

const { Add, Attention, Concat, Div, Einsum, Exp, MatMul, Mul, ReduceSum, Relu } = OPERATORS;
const { Reshape, Sigmoid, Softmax, Tanh, Transpose, Where } = OPERATORS;
const { Expand, IsInf, ReduceMax } = OPERATORS;
const { GroupQueryAttention, MultiHeadAttention } = operatorsOf('com.microsoft.');

const x = input(1, 5, 32);
const memory = input(1, 7, 32);
const mask = input(1, 1, 5, 5);

const SELF = 'Self-attention (4 heads × 8)';
const GROUPED = 'Grouped-query attention (4 q / 2 kv heads × 8)';

const project = (width = 32, from = x) => linear(from, 32, width);
const heads = (from = x) => splitHeads(project(32, from), 4, 8);
const output = (result) => linear(joinHeads(result, 32), 32, 32);
const scores = () => MatMul(heads(), Transpose(heads(), { perm: [0, 1, 3, 2] }));

const cached = (tensor) => Concat(input(1, 2, 'past', 8), tensor, { axis: 2 });
const rotated = (tensor) => rotary(rmsNorm(tensor, 8), 8, [input(), input()]);

/** One projection gives queries, keys and values side by side. */
function packed(kvHeads) {
  const all = project(32 + 2 * kvHeads * 8);
  const parts = resultsOf(3, 'Split', all, [32, kvHeads * 8, kvHeads * 8], { axis: -1 });
  const [query, key, value] = parts.map((part, i) => splitHeads(part, i === 0 ? 4 : kvHeads, 8));
  return output(dotProductAttention(query, key, value));
}

function fusedWithRepeatedKeys() {
  const repeated = () =>
    Reshape(
      Expand(Reshape(splitHeads(project(16), 2, 8), [1, 2, 1, 5, 8]), [1, 2, 2, 5, 8]),
      [1, 4, 5, 8],
    );
  return output(Attention(heads(), repeated(), repeated(), { q_num_heads: 4, kv_num_heads: 4 }));
}

function withHeadsInBatch() {
  const [query, key, value] = [heads(), heads(), heads()].map((each) => Reshape(each, [4, 5, 8]));
  const weights = Softmax(MatMul(query, Transpose(key, { perm: [0, 2, 1] })));
  return output(Reshape(MatMul(weights, value), [1, 4, 5, 8]));
}

function withSafeSoftmax() {
  const products = scores();
  const weights = Where(IsInf(ReduceMax(products, [-1])), 0, Softmax(products));
  return output(MatMul(Expand(weights, [1, 4, 5, 5]), heads()));
}

function byEinsum() {
  const [query, key, value] = [0, 1, 2].map(() => Reshape(project(), [1, 5, 4, 8]));
  const weights = Softmax(Einsum(query, key, { equation: 'bqhd,bkhd->bhqk' }));
  const result = Einsum(weights, value, { equation: 'bhqk,bkhd->bqhd' });
  return linear(Reshape(result, [1, 5, 32]), 32, 32);
}

function withSpelledSoftmax() {
  const powers = Exp(scores());
  return output(MatMul(Div(powers, ReduceSum(powers, [-1])), heads()));
}

/** As for the Neural Engine: channels first, with a softmax for each head. */
function splitByHead() {
  const tokens = input(1, 32, 1, 5);
  const [queries, keys, values] = [0, 1, 2].map(() =>
    resultsOf(4, 'Split', conv(tokens, 32, 32), { axis: 1, num_outputs: 4 }),
  );
  const results = queries.map((query, head) => {
    const products = Einsum(query, keys[head], { equation: 'bchq,bchk->bkhq' });
    return Einsum(Softmax(products, { axis: 1 }), values[head], { equation: 'bkhq,bchk->bchq' });
  });
  return conv(Concat(...results, { axis: 1 }), 32, 32);
}

/** Half of the queries' projection is a gate, so its width does not count the heads. */
function withGateInQueries() {
  const query = splitHeads(columns(project(64), 0, 32), 4, 8);
  return output(dotProductAttention(query, heads(), heads()));
}

const weights = Softmax(scores());
const placed = Add(x, input(1, 5, 32));
const unknown = input();

recognises('attention', [
  ['plain', attention(x), SELF],
  ['of unknown shape', attention(unknown), SELF],
  ['with an open batch and length', attention(input('batch', 'length', 32)), SELF],
  ['with one head', attention(x, { heads: 1, size: 32 }), 'Self-attention (1 head × 32)'],
  ['wider than its input', attention(x, { heads: 6 }), 'Self-attention (6 heads × 8)'],
  ['with values wider than its keys', attention(x, { valueSize: 16 }), SELF],
  ['with an added mask', attention(x, { onScores: (each) => Add(each, mask) }), SELF],
  ['with a selecting mask', attention(x, { onScores: (each) => Where(mask, each, -1e9) }), SELF],
  ['with a soft cap', attention(x, { onScores: (each) => Mul(Tanh(Div(each, 50)), 50) }), SELF],
  ['with heads folded into the batch', withHeadsInBatch(), SELF],
  ['with one projection', packed(4), SELF],
  ['by Einsum', byEinsum(), SELF],
  ['with rows that are all masked set to 0', withSafeSoftmax(), SELF],
  ['with its softmax spelled out', withSpelledSoftmax(), SELF],
  ['split by head', splitByHead(), SELF],
  [
    'whose weights are read elsewhere',
    [output(MatMul(weights, heads())), Relu(weights)],
    SELF,
    ['Relu'],
  ],
  ['without its residual sum', Add(x, attention(x)), SELF, ['Add']],
  [
    'with positions on queries and keys',
    output(dotProductAttention(heads(placed), heads(placed), heads())),
    SELF,
    ['Add'],
  ],

  ['on another sequence', attention(x, { memory }), 'Cross-attention (4 heads × 8)'],
  ['with shared keys', attention(x, { kvHeads: 2 }), GROUPED],
  ['with a cache', attention(x, { kvHeads: 2, onKeysAndValues: cached }), GROUPED],
  ['with norms and rotation', attention(x, { kvHeads: 2, onQueriesAndKeys: rotated }), GROUPED],
  ['with one key', attention(x, { kvHeads: 1 }), 'Multi-query attention (4 q / 1 kv heads × 8)'],
  ['with one key from one projection', packed(1), 'Multi-query attention (4 q / 1 kv heads × 8)'],

  ['as ONNX’s operator, on heads', output(Attention(heads(), heads(), heads())), SELF],
  ['fused, with keys that are repeated before it', fusedWithRepeatedKeys(), GROUPED],
  [
    'as MultiHeadAttention',
    linear(MultiHeadAttention(project(), project(), project(), { num_heads: 4 }), 32, 32),
    SELF,
  ],
  [
    'as GroupQueryAttention',
    linear(
      GroupQueryAttention(project(), project(16), project(16), { num_heads: 4, kv_num_heads: 2 }),
      32,
      32,
    ),
    GROUPED,
  ],

  ['of which nothing is known', dotProductAttention(input(), input(), input()), 'Attention'],
  [
    'without projections',
    dotProductAttention(input(1, 4, 5, 8), input(1, 4, 5, 8), input(1, 4, 5, 8)),
    'Attention (heads of 8)',
  ],
  ['whose projections disagree on the heads', withGateInQueries(), 'Self-attention (heads of 8)'],
]);

test('an attention holds its norms and rotations as blocks', () => {
  const kinds = innerKindsOf(attention(x, { onQueriesAndKeys: rotated }));
  expect(kinds.toSorted()).toEqual(['rms-norm', 'rms-norm', 'rotary', 'rotary']);
});

const transposed = (tensor) => Transpose(tensor, { perm: [0, 2, 1] });

rejects(
  ['attention'],
  [
    ['a classifier', Softmax(linear(x, 32, 10))],
    ['the similarities of two encoders', Softmax(MatMul(project(), transposed(memory)))],
    ['a codebook', MatMul(Softmax(MatMul(x, weight(32, 16))), weight(16, 32))],
    ['weighted pooling', MatMul(transposed(Softmax(linear(x, 32, 1), { axis: 1 })), x)],
    ['similarities that weigh a stored table', MatMul(Softmax(scores()), weight(5, 8))],
    ['a sigmoid for the softmax', output(MatMul(Sigmoid(scores()), heads()))],
    ['exponentials that are not normalized', output(MatMul(Exp(scores()), heads()))],
    ['a layer between product and softmax', MatMul(Softmax(linear(scores(), 5, 5)), heads())],
  ],
);
