import {
  at,
  bool,
  channelsLast,
  f32,
  i32,
  i64,
  noise,
  permuted,
  reshaped,
  tabulate,
} from '../../../support/arrays';
import { floats, open, paddle, pir, stored } from '../../../support/paddle-conversion';

const X = f32([
  [1, 2, 3],
  [4, 5, 6],
]);
const IMAGE = noise([2, 8, 2, 3]);
const THIN = noise([1, 3, 1]);
const ints = (...values) => stored(i64(values));
const filled = (shape, value, type?) => tabulate(shape, () => value, type);

const constants = [
  paddle(
    'fill_constant',
    {},
    { shape: [2], value: 16777216, str_value: '16777217' },
    i64([16777217, 16777217]),
  ),
  paddle('fill_constant', {}, { shape: [40, 40], value: 0.5 }, filled([40, 40], 0.5)),
  paddle(
    'fill_constant',
    { ShapeTensorList: [i32([2]), i32([1])] },
    { shape: [-1, -1], value: 3, str_value: '3.0' },
    open(i32([[3], [3]])),
  ),
  paddle('fill_constant', { ValueTensor: f32([7]) }, { shape: [2], value: 0 }, f32([7, 7])),
  pir('full', [], { shape: [], value: 1, dtype: 'bool' }, bool(1)),
  pir('full_with_tensor', [f32([2]), i64([1, 2])], { dtype: 'int32' }, open(i32([[2, 2]]))),
  paddle('fill_any_like', { X: open(X) }, { value: 4, dtype: 3 }, filled([2, 3], 4, 'int64')),
  paddle('fill_zeros_like', { X }, {}, filled([2, 3], 0)),
  pir('full_like', [X, stored(f32([1.5]))], {}, filled([2, 3], 1.5)),
  paddle(
    'fill_constant_batch_size_like',
    { Input: open(X) },
    { shape: [4, -1, 1], value: 2, input_dim_idx: 0, output_dim_idx: 1 },
    open(filled([4, 2, 1], 2)),
  ),
  paddle('assign_value', {}, { shape: [2, 1], fp32_values: floats(1.5, 2) }, f32([[1.5], [2]])),
  pir('assign_value_', [f32([0, 0])], { shape: [2], values: [3, 4] }, i64([3, 4])),
  paddle('range', { Start: i64([1]), End: i64([6]), Step: i64([2]) }, {}, open(i64([1, 3, 5]))),
  pir('arange', [stored(f32([1])), f32([0]), stored(f32([-0.5]))], {}, open(f32([1, 0.5]))),
  paddle(
    'eye',
    {},
    { num_rows: 2, num_columns: -1 },
    i32([
      [1, 0],
      [0, 1],
    ]),
  ),
  pir('eye', [ints(1), ints(2)], {}, f32([[1, 0]])),
];

const layouts = [
  paddle('shape', { Input: open(X) }, {}, i32([2, 3])),
  pir('shape64', [open(X)], {}, i64([2, 3])),
  paddle('reshape2', { X: IMAGE }, { shape: [0, -1, 3] }, reshaped(IMAGE, [2, 16, 3])),
  paddle(
    'reshape2',
    { X, ShapeTensor: [i32([3]), i32([-1])], Shape: i32([6, 1]) },
    { shape: [-1, -1] },
    open(reshaped(X, [3, 2])),
  ),
  pir('reshape', [X, [i64(1), stored(i64(6))]], {}, open(reshaped(X, [1, 6]))),
  paddle(
    'transpose2',
    { X: IMAGE },
    { axis: [0, 2, 3, 1], data_format: 'AnyLayout' },
    channelsLast(IMAGE),
  ),
  pir('transpose', [X], { perm: [1, 0] }, permuted(X, [1, 0])),
  paddle(
    'flatten_contiguous_range',
    { X: open(IMAGE) },
    { start_axis: 1, stop_axis: -1 },
    reshaped(IMAGE, [2, 48]),
  ),
  pir('flatten', [open(IMAGE)], { start_axis: 0, stop_axis: 1 }, reshaped(IMAGE, [16, 2, 3])),
  pir('flatten', [open(IMAGE)], { start_axis: 2, stop_axis: 3 }, reshaped(IMAGE, [2, 8, 6])),
  paddle('flatten2', { X: IMAGE }, { axis: 2 }, reshaped(IMAGE, [16, 6])),
  paddle('squeeze2', { X: THIN }, { axes: [1, -1] }, reshaped(THIN, [1, 3])),
  paddle('squeeze2', { X: THIN }, { axes: [] }, reshaped(THIN, [3])),
  paddle('squeeze2', { X: f32([[7]]) }, { axes: [] }, f32([7])),
  pir('squeeze', [open(THIN), ints(2)], {}, open(reshaped(THIN, [1, 3]))),
  paddle('unsqueeze2', { X }, { axes: [0, 2] }, reshaped(X, [1, 2, 1, 3])),
  pir('unsqueeze', [X, ints(1, 0, -1)], {}, reshaped(X, [1, 2, 1, 3, 1])),
  paddle(
    'expand_v2',
    { X: f32([[1], [2]]) },
    { shape: [1, -1, 2] },
    f32([
      [
        [1, 1],
        [2, 2],
      ],
    ]),
  ),
  pir(
    'expand',
    [f32([1, 2]), i64([2, -1])],
    {},
    open(
      f32([
        [1, 2],
        [1, 2],
      ]),
    ),
  ),
  paddle('expand_as_v2', { X: f32([7]) }, { target_shape: [2, 3] }, filled([2, 3], 7)),
  pir('expand_as', [f32([7]), open(X)], { target_shape: [-1, -1] }, filled([2, 3], 7)),
  paddle(
    'expand',
    { X: f32([[1, 2]]) },
    { expand_times: [2, 2] },
    f32([
      [1, 2, 1, 2],
      [1, 2, 1, 2],
    ]),
  ),
  paddle(
    'tile',
    { X: f32([[1], [2]]) },
    { repeat_times: [2] },
    f32([
      [1, 1],
      [2, 2],
    ]),
  ),
  pir(
    'tile',
    [f32([1, 2]), i64([2, 1])],
    {},
    open(
      f32([
        [1, 2],
        [1, 2],
      ]),
    ),
  ),
  paddle(
    'pixel_shuffle',
    { X: IMAGE },
    { upscale_factor: 2 },
    tabulate([2, 2, 4, 6], (n, c, h, w) =>
      at(IMAGE, n, 4 * c + 2 * (h % 2) + (w % 2), h >> 1, w >> 1),
    ),
  ),
  pir(
    'channel_shuffle',
    [open(IMAGE)],
    { groups: 2 },
    tabulate(IMAGE.shape, (n, c, h, w) => at(IMAGE, n, 4 * (c % 2) + (c >> 1), h, w)),
  ),
];

const ROW = f32([[[[[1, 2, 3]]]]]);

const paddings = [
  paddle(
    'pad',
    { X },
    { paddings: [1, 0, 0, 1], pad_value: 9 },
    f32([
      [9, 9, 9, 9],
      [1, 2, 3, 9],
      [4, 5, 6, 9],
    ]),
  ),
  pir('pad', [f32([1]), stored(f32([7]))], { paddings: [0, 2] }, f32([1, 7, 7])),
  paddle(
    'pad2d',
    { X: f32([[[[1, 2]]]]) },
    { paddings: [1, 0, 0, 1], mode: 'edge' },
    f32([
      [
        [
          [1, 2, 2],
          [1, 2, 2],
        ],
      ],
    ]),
  ),
  paddle(
    'pad3d',
    { X: ROW },
    { paddings: [1, 0, 0, 1, 0, 0], value: 9, data_format: 'NCDHW' },
    f32([
      [
        [
          [
            [9, 1, 2, 3],
            [9, 9, 9, 9],
          ],
        ],
      ],
    ]),
  ),
  paddle(
    'pad3d',
    { X: ROW },
    { paddings: [0, 0, 0, 0, 1, 0], mode: 'replicate', data_format: 'NDHWC' },
    f32([[[[[1, 2, 3]]], [[[1, 2, 3]]]]]),
  ),
  pir(
    'pad3d',
    [ROW, i32([2, 1, 0, 0, 0, 0])],
    { mode: 'reflect', pad_value: 0 },
    open(f32([[[[[3, 2, 1, 2, 3, 2]]]]])),
  ),
  {
    ...pir('pad3d', [ROW, ints(1, 0, 0, 0, 0, 0)], { mode: 'circular' }, f32([[[[[3, 1, 2, 3]]]]])),
    since: 19,
  },
];

const COLUMNS = [f32([[1], [4]]), f32([[2], [5]]), f32([[3], [6]])];
const ROWS = [f32([1, 2, 3]), f32([4, 5, 6])];

const joinings = [
  paddle('concat', { X: COLUMNS }, { axis: 1 }, X),
  pir('concat', [COLUMNS, ints(-1)], {}, X),
  paddle('stack', { X: ROWS }, { axis: 0 }, { Y: X }),
  pir('stack', [ROWS], { axis: -1 }, permuted(X, [1, 0])),
  paddle('split', { X }, { axis: 1, num: 3, sections: [] }, { Out: COLUMNS }),
  paddle('split', { X }, { axis: 1, num: 0, sections: [1, 1, 1] }, { Out: COLUMNS }),
  pir('split', [open(X), ints(1, -1), ints(-1)], {}, [
    COLUMNS[0],
    f32([
      [2, 3],
      [5, 6],
    ]),
  ]),
  pir('split_with_num', [X, ints(1)], { num: 3 }, COLUMNS),
  paddle('unstack', { X: open(X) }, { axis: 0, num: 2 }, { Y: ROWS }),
  pir('unbind', [X], { axis: 0 }, ROWS),
  pir('meshgrid', [[f32([1, 2]), f32([3, 4, 5])]], {}, [
    f32([
      [1, 1, 1],
      [2, 2, 2],
    ]),
    f32([
      [3, 4, 5],
      [3, 4, 5],
    ]),
  ]),
];

export default [constants, layouts, paddings, joinings].flat();
