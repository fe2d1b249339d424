import { bool, f32, i32, i64 } from '../../../support/arrays';
import { open, paddle, pir, stored } from '../../../support/paddle-conversion';

const X = f32([
  [1, 5, 3],
  [4, 2, 6],
]);
const TRUTHS = bool([
  [1, 0],
  [1, 1],
  [0, 0],
]);
const ints = (...values) => stored(i64(values));

export default [
  paddle('reduce_mean', { X }, { dim: [-1], keep_dim: true }, f32([[3], [4]])),
  paddle('mean', { X }, {}, f32([3.5])),
  pir('mean', [X], { axis: [0], keepdim: false }, f32([2.5, 3.5, 4.5])),
  pir('mean', [X, ints(0, 1)], { keepdim: true }, f32([[3.5]])),
  paddle('reduce_sum', { X }, { dim: [0], reduce_all: true }, f32([21])),
  pir('sum', [X, ints()], { keepdim: false }, f32(21)),
  pir('sum', [TRUTHS, ints(1)], { keepdim: false }, i64([1, 2, 0])),
  paddle('reduce_prod', { X }, { dim: [1] }, f32([15, 48])),
  paddle('reduce_max', { X }, { dim: [0] }, f32([4, 5, 6])),
  pir('min', [X, ints(1)], { keepdim: true }, f32([[1], [2]])),
  paddle('reduce_any', { X: TRUTHS }, { dim: [1] }, bool([1, 1, 0])),
  pir('any', [f32([0, 0.5])], { axis: [] }, bool(1)),
  pir('all', [TRUTHS], { axis: [1] }, bool([0, 1, 0])),
  paddle(
    'p_norm',
    {
      X: f32([
        [3, -4],
        [5, 12],
      ]),
    },
    { porder: 2, axis: 1, keepdim: true, epsilon: 1e-12 },
    f32([[5], [13]]),
  ),
  pir(
    'p_norm',
    [
      f32([
        [3, -4],
        [5, 12],
      ]),
    ],
    { porder: 1, axis: -1, asvector: true },
    f32(24),
  ),

  paddle('arg_max', { X }, { axis: 1, keepdims: false, dtype: 2 }, i32([1, 2])),
  pir('argmax', [X, ints(0)], { flatten: true }, i64(5)),
  pir('argmin', [X, ints(0)], { keepdims: true }, i64([[0, 1, 0]])),
  paddle(
    'top_k_v2',
    { X },
    { k: 2, sorted: true },
    {
      Out: f32([
        [5, 3],
        [6, 4],
      ]),
      Indices: i64([
        [1, 2],
        [2, 0],
      ]),
    },
  ),
  pir(
    'topk',
    [X, i32(1)],
    { axis: 0, largest: false },
    open(f32([[1, 2, 3]])),
    open(i64([[0, 1, 0]])),
  ),
  paddle(
    'argsort',
    { X: open(X) },
    { axis: -1 },
    {
      Out: f32([
        [1, 3, 5],
        [2, 4, 6],
      ]),
      Indices: i64([
        [0, 2, 1],
        [1, 0, 2],
      ]),
    },
  ),
  pir(
    'argsort',
    [X],
    { axis: 0, descending: true },
    null,
    i64([
      [1, 0, 1],
      [0, 1, 0],
    ]),
  ),
  paddle(
    'cumsum',
    { X },
    { axis: 1, exclusive: true, reverse: true },
    f32([
      [8, 3, 0],
      [8, 6, 0],
    ]),
  ),
  pir('cumsum', [X, ints(-1)], { flatten: true }, f32([1, 6, 9, 13, 15, 21])),
];
