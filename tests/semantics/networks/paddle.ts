import { feed, fetch, op, programBytes, variable, weight } from '../../support/paddle';
import { modelOf } from '../../support/paddle-conversion';

const open = (rank: number) => (name: string) => variable(name, Array(rank).fill(-1));

const vars = [
  variable('x', [-1, 3, 16, 16]),
  ...[weight('filters', [8, 3, 3, 3]), weight('shifts', [8])],
  ...[weight('matrix', [128, 10]), weight('biases', [10])],
  ...['filtered', 'conv', 'relu', 'pool'].map(open(4)),
  ...['flat', 'product', 'dense', 'y'].map(open(2)),
];

const window = { strides: [2, 2], paddings: [1, 1], dilations: [1, 1], groups: 1 };
const pooling = { pooling_type: 'max', ksize: [2, 2], strides: [2, 2], paddings: [0, 0] };

const ops = [
  feed('x'),
  op('conv2d', { Input: 'x', Filter: 'filters' }, { Output: 'filtered' }, window),
  op('elementwise_add', { X: 'filtered', Y: 'shifts' }, { Out: 'conv' }, { axis: 1 }),
  op('relu', { X: 'conv' }, { Out: 'relu' }),
  op('pool2d', { X: 'relu' }, { Out: 'pool' }, pooling),
  op('flatten_contiguous_range', { X: 'pool' }, { Out: 'flat' }, { start_axis: 1, stop_axis: 3 }),
  op('matmul_v2', { X: 'flat', Y: 'matrix' }, { Out: 'product' }),
  op('elementwise_add', { X: 'product', Y: 'biases' }, { Out: 'dense' }, { axis: -1 }),
  op('softmax', { X: 'dense' }, { Out: 'y' }, { axis: -1 }),
  fetch('y'),
];

export const model = () => modelOf({ __model__: programBytes({ vars, ops }) });
