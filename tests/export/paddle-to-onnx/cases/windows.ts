import {
  at,
  channelsLast,
  f32,
  i32,
  i64,
  indicesOf,
  mean,
  noise,
  sum,
  sumOver,
  tabulate,
  mapped,
} from '../../../support/arrays';
import { floats, open, paddle, pir, stored } from '../../../support/paddle-conversion';

const X = noise([2, 2, 5, 6]);
const FILTER = noise([4, 2, 3, 3], 2);

/** Each element of the result is a window of the input times a filter. `before` is the padding. */
function convolved(filter, sizes, { before = [0, 0], strides = [1, 1], dilation = 1 } = {}) {
  const [filters, depth, ...kernel] = filter.shape;
  const perGroup = filters / (X.shape[1] / depth);
  return tabulate([2, filters, ...sizes], (n, f, ...place) =>
    sumOver([depth, ...kernel], (c, ...tap) => {
      const source = place.map(
        (i, axis) => i * strides[axis] + tap[axis] * dilation - before[axis],
      );
      const channel = Math.floor(f / perGroup) * depth + c;
      return (at(X, n, channel, ...source) ?? 0) * at(filter, f, c, ...tap);
    }),
  );
}

const conv = (attributes, result, x = open(X), filter = FILTER) =>
  paddle('conv2d', { Input: x, Filter: stored(filter) }, attributes, { Output: result });

const SAME = { padding_algorithm: 'SAME', paddings: [9, 9] };
const [POINT, DEPTHWISE, SPREAD] = [
  [3, 2, 1, 1],
  [4, 1, 3, 3],
  [2, 3, 3, 3],
].map((shape) => noise(shape, 3));

const convolutions = [
  conv(
    { paddings: [1, 0], strides: [2, 1] },
    convolved(FILTER, [3, 4], { before: [1, 0], strides: [2, 1] }),
  ),
  conv({ paddings: [0, 1, 2, 0] }, convolved(FILTER, [4, 6], { before: [0, 2] })),
  conv(
    { paddings: [1, 1], dilations: [2, 2] },
    convolved(FILTER, [3, 4], { before: [1, 1], dilation: 2 }),
  ),
  conv({ paddings: [1, 1], padding_algorithm: 'VALID' }, convolved(FILTER, [3, 4])),
  conv({ ...SAME, dilations: [2, 2] }, convolved(FILTER, [5, 6], { before: [1, 1] })),
  conv(
    { ...SAME, strides: [2, 2] },
    convolved(FILTER, [3, 3], { before: [1, 0], strides: [2, 2] }),
  ),
  conv(
    { ...SAME, strides: [4, 6] },
    convolved(FILTER, [2, 1], { before: [1, 0], strides: [4, 6] }),
    X,
  ),
  conv({ ...SAME, strides: [3, 3] }, convolved(POINT, [2, 2], { strides: [3, 3] }), open(X), POINT),
  conv({ data_format: 'NHWC' }, channelsLast(convolved(FILTER, [3, 4])), channelsLast(X)),
  paddle(
    'conv2d',
    { Input: X, Filter: FILTER, Bias: f32([1, 1, 1, 1]) },
    { fuse_activation: 'relu' },
    { Output: mapped(convolved(FILTER, [3, 4]), (y) => Math.max(y + 1, 0)) },
  ),
  pir('depthwise_conv2d', [X, DEPTHWISE], { groups: 2 }, convolved(DEPTHWISE, [3, 4])),
  pir(
    'conv3d',
    [f32([[[[[1]], [[2]], [[3]]]]]), f32([[[[[1]], [[10]]]]])],
    { paddings: [1, 0, 0], data_format: 'NCDHW' },
    f32([[[[[10]], [[21]], [[32]], [[3]]]]]),
  ),
];

/** Each element of the input adds a filter to the result, at a stride of 2 and less a padding of 1. */
const spread = (sizes) =>
  tabulate([2, 3, ...sizes], (n, f, h, w) =>
    sumOver(
      [2, 5, 6],
      (c, i, j) => at(X, n, c, i, j) * (at(SPREAD, c, f, h + 1 - 2 * i, w + 1 - 2 * j) ?? 0),
    ),
  );
const DOUBLING = { strides: [2, 2], paddings: [1, 1] };

const transposed = [
  paddle(
    'conv2d_transpose',
    { Input: open(X), Filter: stored(SPREAD) },
    { ...DOUBLING, output_padding: [1, 0] },
    { Output: spread([10, 11]) },
  ),
  pir('conv2d_transpose', [X, SPREAD, stored(i64([9, 12]))], DOUBLING, spread([9, 12])),
];

const max = (values) => Math.max(...values);

/** Combines the elements of each window that lie within the input. */
const pooled = (combine, sizes, width, stride, before = [0, 0]) =>
  tabulate([2, 2, ...sizes], (n, c, h, w) => {
    const [top, left] = [h * stride - before[0], w * stride - before[1]];
    const window = indicesOf([width, width]).map(([i, j]) => at(X, n, c, top + i, left + j));
    return combine(window.filter((value) => value !== undefined));
  });

const adapted = (combine, counts) =>
  tabulate([2, 2, ...counts], (n, c, ...window) => {
    const holds = (place, axis) => {
      const [start, end] = [0, 1].map(
        (i) => ((window[axis] + i) * X.shape[axis + 2]) / counts[axis],
      );
      return place >= Math.floor(start) && place < Math.ceil(end);
    };
    const places = indicesOf([5, 6]).filter((place) => place.every(holds));
    return combine(places.map((place) => at(X, n, c, ...place)));
  });

const pool = (kind, width, attributes, result, x = open(X)) =>
  paddle(
    'pool2d',
    { X: x },
    { pooling_type: kind, ksize: [width, width], strides: [2, 2], ...attributes },
    result,
  );

const pools = [
  pool('max', 3, { paddings: [1, 1] }, pooled(max, [3, 3], 3, 2, [1, 1])),
  pool('max', 3, { ceil_mode: true }, pooled(max, [2, 3], 3, 2)),
  pool('max', 3, SAME, pooled(max, [3, 3], 3, 2, [1, 0])),
  pool('max', 2, { ...SAME, strides: [1, 1], ceil_mode: true }, pooled(max, [5, 6], 2, 1)),
  pool('avg', 2, { ceil_mode: true }, pooled(mean, [3, 3], 2, 2)),
  pool('avg', 2, { ceil_mode: true, exclusive: false }, pooled(mean, [3, 3], 2, 2)),
  pool('avg', 3, { paddings: [1, 1], ceil_mode: true }, pooled(mean, [3, 4], 3, 2, [1, 1])),
  pool(
    'avg',
    3,
    { paddings: [1, 1], exclusive: false },
    pooled((all) => sum(all) / 9, [3, 3], 3, 2, [1, 1]),
  ),
  pool('avg', 3, SAME, pooled(mean, [3, 3], 3, 2, [1, 0])),
  pool(
    'avg',
    2,
    { data_format: 'NHWC' },
    channelsLast(pooled(mean, [2, 3], 2, 2)),
    channelsLast(X),
  ),
  // Windows that are larger than the 5 × 6 input, by less than a stride, and so are cut.
  [X, open(X)].map((x) => [
    pool('max', 6, {}, pooled(max, [1, 1], 6, 2), x),
    pool('avg', 7, { strides: [3, 3] }, pooled(mean, [1, 1], 7, 3), x),
    pool('avg', 7, { ceil_mode: true, exclusive: false }, pooled(mean, [1, 1], 7, 2), x),
    pool('avg', 8, { paddings: [1, 1] }, pooled(mean, [1, 1], 8, 2, [1, 1]), x),
    pool(
      'avg',
      8,
      { paddings: [1, 1], exclusive: false },
      pooled((all) => sum(all) / (7 * 8), [1, 1], 8, 2, [1, 1]),
      x,
    ),
  ]),
  pool('max', 7, { global_pooling: true }, adapted(max, [1, 1])),
  [
    [1, 1],
    [1, 3],
    [3, 4],
    [7, 2],
  ].map((counts) => [
    pir(
      'pool2d',
      [X, stored(i64(counts))],
      { pooling_type: 'avg', adaptive: true },
      adapted(mean, counts),
    ),
    pir(
      'max_pool2d_with_index',
      [open(X)],
      { kernel_size: counts, adaptive: true },
      adapted(max, counts),
      null,
    ),
  ]),
];

/** `sourceOf` gives a pixel's place in the input, from its own place and the two sizes. */
const resized = (sizes, sourceOf) =>
  tabulate([2, 2, ...sizes], (n, c, ...place) => {
    const [y, x] = place.map((i, axis) => {
      const size = X.shape[axis + 2];
      return Math.min(Math.max(sourceOf(i, size, sizes[axis]), 0), size - 1);
    });
    const share = (distance) => Math.max(1 - Math.abs(distance), 0);
    return sumOver([5, 6], (i, j) => at(X, n, c, i, j) * share(y - i) * share(x - j));
  });

const byRatio = (i, from, to) => (i * from) / to;
const byCorners = (i, from, to) => (i * (from - 1)) / (to - 1);
const byCentres = (i, from, to) => (to > 1 ? ((i + 0.5) * from) / to - 0.5 : 0);
const floored = (...place) => Math.floor(byRatio(...place));
const LOOSE = { align_corners: false, out_h: -1, out_w: -1, out_d: -1 };

const resizings = [
  paddle(
    'nearest_interp_v2',
    { X: open(X) },
    { ...LOOSE, scale: floats(2, 3) },
    resized([10, 18], floored),
  ),
  paddle(
    'nearest_interp_v2',
    { X },
    { ...LOOSE, scale: floats(1.5, 1.5) },
    resized([7, 9], (i) => Math.floor(i / 1.5)),
  ),
  paddle('nearest_interp', { X: open(X) }, { ...LOOSE, scale: 1.5 }, resized([7, 9], floored)),
  paddle('nearest_interp_v2', { X, OutSize: i32([8, 4]) }, LOOSE, open(resized([8, 4], floored))),
  paddle(
    'nearest_interp',
    { X },
    { align_corners: true, out_h: 9, out_w: 3 },
    resized([9, 3], (...place) => Math.round(byCorners(...place))),
  ),
  pir(
    'nearest_interp',
    [X, null, [i64(10), stored(i64(3))], null],
    LOOSE,
    open(resized([10, 3], floored)),
  ),
  paddle(
    'bilinear_interp_v2',
    { X },
    { align_corners: true, scale: floats(1.5, 1.5) },
    resized([7, 9], byCorners),
  ),
  paddle(
    'bilinear_interp_v2',
    { X },
    { ...LOOSE, align_mode: 1, out_h: 8, out_w: 4 },
    resized([8, 4], byRatio),
  ),
  pir(
    'bilinear_interp',
    [X, i32([1, 9])],
    { ...LOOSE, align_mode: 0 },
    open(resized([1, 9], byCentres)),
  ),
  pir(
    'bilinear_interp',
    [channelsLast(X)],
    { ...LOOSE, align_mode: 0, scale: [2, 2], data_format: 'NHWC' },
    channelsLast(resized([10, 12], byCentres)),
  ),
];

const SQUARE = f32([
  [
    [
      [1, 2],
      [3, 4],
    ],
  ],
]);
const GRID = f32([
  [
    [
      [0, 0],
      [1, -1],
      [3, 1],
    ],
  ],
]);

const samplings = [
  paddle(
    'grid_sampler',
    { X: SQUARE, Grid: GRID },
    { align_corners: true },
    { Output: f32([[[[2.5, 2, 0]]]]) },
  ),
  pir(
    'grid_sample',
    [SQUARE, GRID],
    { align_corners: false, padding_mode: 'border' },
    f32([[[[2.5, 2, 4]]]]),
  ),
].map((each) => ({ ...each, since: 16 }));

export default [convolutions, transposed, pools, resizings, samplings].flat(Infinity);
