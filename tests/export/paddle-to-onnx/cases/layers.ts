import {
  at,
  channelsLast,
  f32,
  i32,
  indicesOf,
  mapped,
  mean,
  noise,
  permuted,
  reshaped,
  sumOver,
  tabulate,
} from '../../../support/arrays';
import { open, paddle, pir, stored } from '../../../support/paddle-conversion';

const X = noise([2, 4, 2, 3]);
const [Scale, Bias, Mean] = [2, 3, 4].map((seed) => noise([4], seed));
const Variance = f32([0.5, 1, 2, 4]);
const epsilon = 0.125;

/** Normalises each element among those that have the same key. */
const normalised = (keyOf) =>
  tabulate(X.shape, (...index) => {
    const peers = indicesOf(X.shape).filter(
      (other) => `${keyOf(...other)}` === `${keyOf(...index)}`,
    );
    const values = peers.map((peer) => at(X, ...peer));
    const variance = mean(values.map((value) => (value - mean(values)) ** 2));
    return (at(X, ...index) - mean(values)) / Math.sqrt(variance + epsilon);
  });

const perChannel = (x) =>
  tabulate(X.shape, (n, c, h, w) => at(x, n, c, h, w) * at(Scale, c) + at(Bias, c));

const BY_BATCH = perChannel(
  tabulate(
    X.shape,
    (n, c, h, w) => (at(X, n, c, h, w) - at(Mean, c)) / Math.sqrt(at(Variance, c) + epsilon),
  ),
);
const BY_INSTANCE = normalised((n, c) => [n, c]);
const BY_GROUP = normalised((n, c) => [n, c >> 1]);
const FLAT = noise([6], 5);

const norms = [
  paddle(
    'batch_norm',
    { X, Scale, Bias, Mean, Variance },
    { epsilon, momentum: 0.9, is_test: true },
    { Y: BY_BATCH },
  ),
  pir(
    'batch_norm_',
    [channelsLast(X), Mean, Variance, Scale, Bias],
    { epsilon, data_format: 'NHWC', is_test: false, use_global_stats: true },
    channelsLast(BY_BATCH),
    null,
  ),
  paddle('instance_norm', { X, Scale, Bias }, { epsilon }, { Y: perChannel(BY_INSTANCE) }),
  pir('instance_norm', [open(X)], { epsilon }, BY_INSTANCE),
  paddle(
    'group_norm',
    { X: open(X), Scale, Bias },
    { epsilon, groups: 2 },
    { Y: perChannel(BY_GROUP) },
  ),
  pir(
    'group_norm',
    [channelsLast(X)],
    { epsilon, groups: 2, data_format: 'NHWC' },
    channelsLast(BY_GROUP),
  ),
  paddle(
    'layer_norm',
    { X, Scale: FLAT, Bias: FLAT },
    { epsilon, begin_norm_axis: 2 },
    { Y: mapped(BY_INSTANCE, (y, i) => (y + 1) * at(FLAT, i % 6)) },
  ),
  pir(
    'layer_norm',
    [X],
    { epsilon, begin_norm_axis: 3 },
    normalised((n, c, h) => [n, c, h]),
  ),
  paddle('affine_channel', { X, Scale, Bias }, {}, perChannel(X)),
  paddle(
    'lrn',
    { X },
    { n: 3, k: 2, alpha: 0.5, beta: 0.75 },
    tabulate(X.shape, (n, c, h, w) => {
      const squares = sumOver([3], (i) => (at(X, n, c + i - 1, h, w) ?? 0) ** 2);
      return at(X, n, c, h, w) / (2 + 0.5 * squares) ** 0.75;
    }),
  ),
];

const [A, B] = [noise([2, 2, 3]), noise([3, 4], 2)];
const PRODUCT = tabulate([2, 2, 4], (n, i, j) => sumOver([3], (k) => at(A, n, i, k) * at(B, k, j)));
const [TURNED_A, TURNED_B] = [permuted(A, [0, 2, 1]), permuted(B, [1, 0])];

const products = [
  paddle('matmul_v2', { X: A, Y: stored(TURNED_B) }, { trans_y: true }, PRODUCT),
  paddle(
    'matmul',
    { X: TURNED_A, Y: B },
    { transpose_X: true, alpha: 0.5 },
    mapped(PRODUCT, (y) => y / 2),
  ),
  pir('matmul', [TURNED_A, TURNED_B], { transpose_x: true, transpose_y: true }, PRODUCT),
  paddle('matmul', { X: f32([1, 2]), Y: f32([3, 4]) }, {}, f32([11])),
  pir('matmul', [f32([1, 2]), f32([3, 4])], { transpose_y: true }, f32(11)),
  paddle('mul', { X: open(A), Y: B }, { x_num_col_dims: 2 }, PRODUCT),
  paddle(
    'mul',
    { X: reshaped(A, [4, 3, 1, 1]), Y: B },
    { x_num_col_dims: 1 },
    reshaped(PRODUCT, [4, 4]),
  ),
  paddle('einsum', { Operands: [A, B] }, { equation: 'nik,kj->nij' }, PRODUCT),
  pir('einsum', [[A, B]], { equation: 'nik,kj->nij' }, PRODUCT, null, null),
];

const [STEPS, BATCH, HIDDEN] = [3, 2, 2];
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** One unit's next states, from each gate's share of the input and of the hidden state. */
const CELLS = {
  LSTM(fromInput, fromState, [, cell]) {
    const [input, forget, candidate, output] = fromInput.map((each, i) => each + fromState[i]);
    const next = sigmoid(forget) * cell + sigmoid(input) * Math.tanh(candidate);
    return [sigmoid(output) * Math.tanh(next), next];
  },
  GRU(fromInput, fromState, [hidden]) {
    const [reset, update] = fromInput.map((each, i) => sigmoid(each + fromState[i]));
    return [update * hidden + (1 - update) * Math.tanh(fromInput[2] + reset * fromState[2])];
  },
  RNN_TANH: ([fromInput], [fromState]) => [Math.tanh(fromInput + fromState)],
};
const count = (length) => [...Array(length).keys()];

/** A recurrent network's arguments and results. A pass is one direction of one layer. */
function network(mode, layers, directions, lengths = [STEPS, STEPS]) {
  const gates = { LSTM: 4, GRU: 3, RNN_TANH: 1 }[mode];
  const [passes, width] = [layers * directions, directions * HIDDEN];
  const input = noise([STEPS, BATCH, width]);
  const matrices = count(2 * passes).map((i) =>
    noise([gates * HIDDEN, i % 2 ? HIDDEN : width], i + 2),
  );
  const biases = count(2 * passes).map((i) => noise([gates * HIDDEN], i + 20));
  const initial = count(mode === 'LSTM' ? 2 : 1).map((i) => noise([passes, BATCH, HIDDEN], i + 40));

  const shares = (which, vector, unit) =>
    count(gates).map((gate) => {
      const row = gate * HIDDEN + unit;
      return (
        sumOver([vector.length], (k) => at(matrices[which], row, k) * vector[k]) +
        at(biases[which], row)
      );
    });
  const runPass = (x, pass, n) => {
    const times = count(lengths[n]);
    const history = [];
    let units = count(HIDDEN).map((unit) => initial.map((state) => at(state, pass, n, unit)));
    for (const time of pass % directions ? times.reverse() : times) {
      const [row, hidden] = [count(width).map((k) => at(x, time, n, k)), units.map(([h]) => h)];
      units = history[time] = units.map((states, unit) =>
        CELLS[mode](shares(2 * pass, row, unit), shares(2 * pass + 1, hidden, unit), states),
      );
    }
    return { history, units };
  };

  const runs = [];
  const output = count(layers).reduce((x, layer) => {
    const own = count(directions).map((i) =>
      count(BATCH).map((n) => runPass(x, layer * directions + i, n)),
    );
    runs.push(...own);
    return tabulate(
      x.shape,
      (time, n, k) => own[Math.floor(k / HIDDEN)][n].history[time]?.[k % HIDDEN][0] ?? 0,
    );
  }, input);
  const final = initial.map(({ shape }, i) =>
    tabulate(shape, (pass, n, unit) => runs[pass][n].units[unit][i]),
  );
  const attributes = {
    mode,
    num_layers: layers,
    is_bidirec: directions === 2,
    hidden_size: HIDDEN,
    input_size: width,
  };
  return {
    input,
    initial,
    weights: [...matrices, ...biases],
    lengths: i32(lengths),
    attributes,
    output,
    final,
  };
}

const recurrent = [
  network('LSTM', 2, 2),
  network('GRU', 1, 2, [3, 2]),
  network('RNN_TANH', 2, 1),
].map(({ input, initial, weights, lengths, attributes, output, final }) => {
  const given = attributes.mode === 'GRU' ? [lengths] : [];
  const slots = {
    Input: open(input),
    PreState: initial,
    WeightList: weights.map(stored),
    SequenceLength: given,
  };
  return [
    paddle('rnn', slots, attributes, { Out: output, State: final }),
    pir('rnn', [input, initial, weights, given[0], f32(0)], attributes, output, null, final, null),
  ];
});

export default [norms, products, recurrent].flat(Infinity);
