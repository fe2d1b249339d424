import { TYPE, openTfLite, operator, options, tensor, tfLiteBytes } from '../../support/tflite';

const WEIGHTS = { filters: [8, 3, 3, 3], shifts: [8], matrix: [10, 128], biases: [10] };
const strides = { stride_w: 2, stride_h: 2 };

const tensors = [
  tensor('x', [1, 16, 16, 3], { signature: [-1, 16, 16, 3] }),
  ...Object.entries(WEIGHTS).map(([name, shape], i) => tensor(name, shape, { buffer: i + 1 })),
  tensor('sizes', [2], { type: TYPE.int32, buffer: 5 }),
  ...['conv', 'pool', 'flat', 'dense', 'y'].map((name) => tensor(name, [])),
];

const buffers = [
  ...Object.values(WEIGHTS).map((shape) => new Float32Array(shape.reduce((a, b) => a * b))),
  Int32Array.of(-1, 128),
];

const filtering = { ...strides, padding: 'SAME', fused_activation_function: 'RELU' };
const pooling = { ...strides, padding: 'VALID', filter_width: 2, filter_height: 2 };

const operators = [
  operator('CONV_2D', [0, 1, 2], [6], options('Conv2D', filtering)),
  operator('MAX_POOL_2D', [6], [7], options('Pool2D', pooling)),
  operator('RESHAPE', [7, 5], [8]),
  operator('FULLY_CONNECTED', [8, 3, 4], [9], options('FullyConnected', {})),
  operator('SOFTMAX', [9], [10], options('Softmax', { beta: 1 })),
];

const bytes = tfLiteBytes([{ tensors, inputs: [0], outputs: [10], operators }], { buffers });

export const model = async () => (await openTfLite(bytes)).model;
