import { input, layer, openNet } from '../../support/caffe';

const NET = [
  input('x', 1, 3, 16, 16),
  layer(
    'Convolution',
    'x -> conv',
    'convolution_param { num_output: 8 kernel_size: 3 stride: 2 pad: 1 }',
  ),
  layer('ReLU', 'conv -> relu'),
  layer('Pooling', 'relu -> pool', 'pooling_param { pool: MAX kernel_size: 2 stride: 2 }'),
  layer('Flatten', 'pool -> flat'),
  layer('InnerProduct', 'flat -> dense', 'inner_product_param { num_output: 10 }'),
  layer('Softmax', 'dense -> y'),
];

export const model = async () => (await openNet(...NET)).model;
