import { f32, i32, i64 } from '../../../support/arrays';
import { floats, open, paddle, pir, stored } from '../../../support/paddle-conversion';

const X = f32([
  [1, 2, 3],
  [4, 5, 6],
]);
const ints = (...values) => stored(i64(values));
const INDEX = { axes: [1], decrease_axis: [1], infer_flags: [-1] };

const slices = [
  paddle(
    'slice',
    { Input: X },
    { axes: [1], starts: [-2], ends: [2 ** 31 - 1] },
    f32([
      [2, 3],
      [5, 6],
    ]),
  ),
  paddle('slice', { Input: X }, { ...INDEX, starts: [-1], ends: [0] }, f32([3, 6])),
  paddle(
    'slice',
    { Input: X, StartsTensorList: i32([1]), EndsTensor: i32([2]) },
    { ...INDEX, starts: [-1], ends: [-1] },
    f32([2, 5]),
  ),
  pir('slice', [X, i64([-1]), i64([0])], INDEX, f32([3, 6])),
  paddle(
    'slice',
    { Input: i32([7, 8]) },
    { axes: [0], starts: [1], ends: [2], decrease_axis: [0] },
    i32([8]),
  ),
  pir('slice', [i32([7, 8]), ints(1), ints(2)], { axes: [0], decrease_axis: [0] }, i32(8)),
  paddle(
    'strided_slice',
    { Input: X },
    { axes: [1], starts: [0], ends: [3], strides: [2] },
    f32([
      [1, 3],
      [4, 6],
    ]),
  ),
  pir(
    'strided_slice',
    [X, ints(2), ints(0), ints(-1)],
    { axes: [1] },
    f32([
      [3, 2],
      [6, 5],
    ]),
  ),
  paddle(
    'set_value',
    { Input: X, ValueTensor: f32([8, 9]), StartsTensorList: i64([1]), EndsTensorList: i64([2]) },
    { axes: [1], steps: [1], decrease_axes: [1] },
    f32([
      [1, 8, 3],
      [4, 9, 6],
    ]),
  ),
  paddle(
    'set_value',
    { Input: X },
    { axes: [1], starts: [0], ends: [3], steps: [2], shape: [1], fp32_values: floats(0) },
    f32([
      [0, 2, 0],
      [0, 5, 0],
    ]),
  ),
  pir(
    'set_value_with_tensor_',
    [X, f32([7, 8, 9]), ints(-1), ints(0), ints(1)],
    { axes: [0], decrease_axes: [0] },
    f32([
      [1, 2, 3],
      [7, 8, 9],
    ]),
  ),
  pir(
    'set_value_',
    [X, ints(1), ints(3), ints(1)],
    { axes: [1], shape: [2], values: [8, 9] },
    f32([
      [1, 8, 9],
      [4, 8, 9],
    ]),
  ),
  paddle(
    'flip',
    { X },
    { axis: [0, -1] },
    f32([
      [6, 5, 4],
      [3, 2, 1],
    ]),
  ),
  paddle(
    'roll',
    { X: open(X) },
    { axis: [0, -1], shifts: [3, -1] },
    f32([
      [5, 6, 4],
      [2, 3, 1],
    ]),
  ),
  pir(
    'roll',
    [X, ints(1)],
    { axis: [] },
    f32([
      [6, 1, 2],
      [3, 4, 5],
    ]),
  ),
];

const PUT = { Input: X, Index: i64([[2], [0]]), Value: f32([[10], [20]]) };

const lookups = [
  paddle(
    'gather',
    { X, Index: i32([[1], [1]]) },
    { overwrite: true },
    f32([
      [4, 5, 6],
      [4, 5, 6],
    ]),
  ),
  pir('gather', [X, i64(2), ints(1)], {}, f32([3, 6])),
  paddle(
    'index_select',
    { X, Index: i64([2, 0]) },
    { dim: 1 },
    f32([
      [3, 1],
      [6, 4],
    ]),
  ),
  paddle(
    'gather_nd',
    {
      X,
      Index: i32([
        [1, 0],
        [0, 2],
      ]),
    },
    {},
    f32([4, 3]),
  ),
  paddle(
    'take_along_axis',
    { Input: X, Index: PUT.Index },
    { Axis: 1 },
    { Result: f32([[3], [4]]) },
  ),
  paddle(
    'put_along_axis',
    PUT,
    { Axis: 1, Reduce: 'assign' },
    {
      Result: f32([
        [1, 2, 10],
        [20, 5, 6],
      ]),
    },
  ),
  {
    ...pir(
      'put_along_axis',
      Object.values(PUT),
      { axis: 1, reduce: 'add' },
      f32([
        [1, 2, 13],
        [24, 5, 6],
      ]),
    ),
    since: 16,
  },
  paddle(
    'lookup_table',
    { Ids: i64([[1], [0]]), W: stored(X) },
    { padding_idx: -1, is_sparse: true },
    f32([
      [4, 5, 6],
      [1, 2, 3],
    ]),
  ),
  pir(
    'embedding',
    [i64([[1, 0]]), X],
    { padding_idx: 0 },
    f32([
      [
        [4, 5, 6],
        [0, 0, 0],
      ],
    ]),
  ),
  paddle(
    'one_hot_v2',
    { X: i32([2, 0]) },
    { depth: 3 },
    f32([
      [0, 0, 1],
      [1, 0, 0],
    ]),
  ),
  pir('one_hot', [i64([1]), i32([2])], {}, open(f32([[0, 1]]))),
];

const triangles = [
  paddle(
    'tril_triu',
    { X },
    { diagonal: 1, lower: false },
    f32([
      [0, 2, 3],
      [0, 0, 6],
    ]),
  ),
  pir(
    'tril',
    [X],
    { diagonal: 0 },
    f32([
      [1, 0, 0],
      [4, 5, 0],
    ]),
  ),
  pir(
    'triu',
    [X],
    { diagonal: 0 },
    f32([
      [1, 2, 3],
      [0, 5, 6],
    ]),
  ),
].map((each) => ({ ...each, since: 14 }));

export default [slices, lookups, triangles].flat();
