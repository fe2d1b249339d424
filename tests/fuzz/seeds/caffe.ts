import { binaryLayer, binaryNet, blob, input, layer } from '../../support/caffe';
import type { Seed } from './seed';

const NET = [
  input('x', 1, 2, 4, 4),
  layer('Convolution', 'x -> conv', 'convolution_param { num_output: 2 kernel_size: 1 group: 1 }'),
  layer('ReLU', 'conv -> conv', 'include { phase: TEST }'),
  layer('Pooling', 'conv -> pool', 'pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 0 }'),
  layer('Slice', 'pool -> a b', 'slice_param { axis: 1 slice_point: 1 }'),
  layer('Concat', 'a b -> all', 'concat_param { axis: 1 }'),
  layer('Reshape', 'all -> flat', 'reshape_param { shape { dim: [0, -1] } num_axes: -1 }'),
  layer('InnerProduct', 'flat -> fc', 'inner_product_param { num_output: 3 } my_param { k: 1 }'),
].join('');

const WEIGHTS = binaryNet(
  binaryLayer('conv', 'Convolution', [blob([2, 2, 1, 1], [1, 2, 3, 4]), blob([2], [5, 6])]),
);

export const CAFFE_SEEDS: Seed[] = [
  { name: 'Caffe text', files: { 'net.prototxt': NET, 'net.caffemodel': WEIGHTS } },
  { name: 'Caffe', files: { model: WEIGHTS } },
  {
    name: 'Caffe solver',
    files: { 'solver.prototxt': 'net: "net.prototxt" base_lr: 0.1', 'net.prototxt': NET },
  },
];
