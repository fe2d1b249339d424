import { inferSketch } from '../../support/shapes';

const NETWORK = `input x: float32[batch,3,16,16]
  weight filters: float32[8,3,3,3], shifts: float32[8], matrix: float32[10,128], biases: float32[10]
  conv = Conv(x, filters, shifts, strides=[2,2], pads=[1,1,1,1])
  relu = Relu(conv)
  pool = MaxPool(relu, kernel_shape=[2,2], strides=[2,2])
  flat = Flatten(pool)
  dense = Gemm(flat, matrix, biases, transB=1)
  y = Softmax(dense)
  output y`;

export const model = () => inferSketch(NETWORK).model;
