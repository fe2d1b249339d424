// The standard blocks, spelled out as PyTorch's exporter does. Tokens are [1, 5, width].
import { OPERATORS, resultsOf, weight } from './expressions';

const { Add, Concat, Conv, Div, Erf, Expand, Gather, GlobalAveragePool, MatMul, Mul } = OPERATORS;
const { Neg, Pow, ReduceMean, Relu, Reshape, Sigmoid, Slice, Softmax, Sqrt, Sub } = OPERATORS;
const { Transpose, Unsqueeze } = OPERATORS;

export const itself = (x) => x;

export const silu = (x) => Mul(x, Sigmoid(x));
export const gelu = (x) => Mul(Mul(x, Add(Erf(Div(x, Math.SQRT2)), 1)), 0.5);

export const linear = (x, from, to) => Add(MatMul(x, weight(from, to)), weight(to));

export function conv(x, from, to, size = 1, { stride = 1, group = 1 } = {}) {
  const settings = { strides: [stride, stride], pads: Array(4).fill((size - 1) / 2), group };
  return Conv(x, weight(to, from / group, size, size), settings);
}

export const depthwise = (x, channels, size = 3, stride = 1) =>
  conv(x, channels, channels, size, { stride, group: channels });

export const rootMeanSquare = (x, axes = [-1]) => Sqrt(Add(ReduceMean(Pow(x, 2), axes), 1e-5));

export const rmsNorm = (x, width) => Mul(weight(width), Mul(x, Div(1, rootMeanSquare(x))));

export function standardized(x, axes = [-1]) {
  const centred = Sub(x, ReduceMean(x, axes));
  return Div(centred, rootMeanSquare(centred, axes));
}

export const layerNorm = (x, width) => Add(Mul(standardized(x), weight(width)), weight(width));

export const columns = (x, start, end) => Slice(x, [start], [end], [-1]);
export const halvesOf = (x, size) => [columns(x, 0, size / 2), columns(x, size / 2, size)];

export function rotary(x, size, [cos, sin]) {
  const [first, second] = halvesOf(x, size);
  return Add(Mul(x, cos), Mul(Concat(Neg(second), first, { axis: -1 }), sin));
}

export const splitHeads = (x, heads, size) =>
  Transpose(Reshape(x, [0, 0, heads, size]), { perm: [0, 2, 1, 3] });
export const joinHeads = (x, width) => Reshape(Transpose(x, { perm: [0, 2, 1, 3] }), [0, 0, width]);

export function dotProductAttention(query, key, value, onScores = itself) {
  const scores = Mul(MatMul(query, Transpose(key, { perm: [0, 1, 3, 2] })), 0.35);
  return MatMul(Softmax(onScores(scores), { axis: -1 }), value);
}

/** By default, self-attention of width 32 with 4 heads of 8. */
export function attention(x, options = {}) {
  const { width = 32, heads = 4, kvHeads = heads, size = 8, valueSize = size } = options;
  const { memory = x, onQueriesAndKeys = itself, onKeysAndValues = itself, onScores } = options;
  const project = (from, count, each) => splitHeads(linear(from, width, count * each), count, each);
  const repeat = (tensor, each) => {
    if (kvHeads === heads) return tensor;
    const copies = Expand(Unsqueeze(tensor, [2]), [1, 1, heads / kvHeads, 1, 1]);
    return Reshape(copies, [1, heads, -1, each]);
  };
  const query = onQueriesAndKeys(project(x, heads, size));
  const key = repeat(onKeysAndValues(onQueriesAndKeys(project(memory, kvHeads, size))), size);
  const value = repeat(onKeysAndValues(project(memory, kvHeads, valueSize)), valueSize);
  const joined = joinHeads(dotProductAttention(query, key, value, onScores), heads * valueSize);
  return linear(joined, heads * valueSize, width);
}

export const mlp = (x, width, hidden, activation = gelu) =>
  linear(activation(linear(x, width, hidden)), hidden, width);

export const gatedMlp = (x, width, hidden, activation = silu) =>
  linear(Mul(activation(linear(x, width, hidden)), linear(x, width, hidden)), hidden, width);

/** The best scores, and their indices. */
export const route = (x, width, count, chosen) =>
  resultsOf(2, 'TopK', Softmax(MatMul(x, weight(width, count))), [chosen]);

/** Each expert takes the tokens that the router picks for it, and is weighted by their scores. */
export function mixture(x, width, count, chosen, expert = gatedMlp) {
  const [scores, picks] = route(x, width, count, chosen);
  const term = (_, i) =>
    Mul(expert(Gather(x, columns(picks, i, i + 1)), width, 2 * width), columns(scores, i, i + 1));
  return Array.from({ length: count }, term).reduce((sum, each) => Add(sum, each));
}

export function squeezeExcite(x, channels, { pooled = GlobalAveragePool(x), gate = Sigmoid } = {}) {
  const squeezed = Relu(conv(pooled, channels, channels / 4));
  return Mul(x, gate(conv(squeezed, channels / 4, channels)));
}

/** Without the skip connection. */
export function invertedResidual(x, from, hidden, to, { stride = 1, excite = itself } = {}) {
  const filtered = Relu(depthwise(Relu(conv(x, from, hidden)), hidden, 3, stride));
  return conv(excite(filtered, hidden), hidden, to);
}

export function bottleneck(x, from, hidden, to, { stride = 1, shortcut = x } = {}) {
  const filtered = Relu(conv(Relu(conv(x, from, hidden)), hidden, hidden, 3, { stride }));
  return Relu(Add(conv(filtered, hidden, to), shortcut));
}
