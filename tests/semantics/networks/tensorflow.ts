import { FLOAT, attributes, constant, integers, node } from '../../support/tensorflow';
import { openGraph, placeholder } from '../../support/tensorflow';

const weight = (name: string, ...sizes: number[]) => constant(name, 'DT_FLOAT', sizes);
const op = (text: string, plain = {}) => node(text, attributes({ T: FLOAT, ...plain }));
const strides = [1, 2, 2, 1];

const nodes = [
  placeholder('x', -1, 16, 16, 3),
  ...[weight('filters', 3, 3, 3, 8), weight('shifts', 8), integers('sizes', [-1, 128])],
  ...[weight('matrix', 128, 10), weight('biases', 10)],
  op('filtered = Conv2D(x, filters)', { strides, padding: 'SAME' }),
  op('conv = BiasAdd(filtered, shifts)'),
  op('relu = Relu(conv)'),
  op('pool = MaxPool(relu)', { ksize: [1, 2, 2, 1], strides, padding: 'VALID' }),
  op('flat = Reshape(pool, sizes)'),
  op('product = MatMul(flat, matrix)'),
  op('dense = BiasAdd(product, biases)'),
  op('y = Softmax(dense)'),
];

export const model = async () => (await openGraph(nodes)).model;
