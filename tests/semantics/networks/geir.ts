import { Document } from '../../../electron/document/document';
import { airBytes, constant, data, desc, modelOf, netOutput, op } from '../../support/geir';
import { scratchFile } from '../../support/scratch';

const UNKNOWN_RANK = { outputDesc: [desc([-2])] };
const step = (head: string, inputs: string[], attributes = {}) =>
  op(head, inputs, attributes, UNKNOWN_RANK);
const weight = (name: string, dims: number[]) =>
  constant(name, desc(dims), new Float32Array(dims.reduce((a, b) => a * b)));

/** A result is named after its operation and port, as `conv:0` is. */
export const model = async () => {
  const network = modelOf(
    data('x', [-1, 3, 16, 16]),
    weight('filter', [8, 3, 3, 3]),
    weight('filter_bias', [8]),
    weight('matrix', [10, 128]),
    weight('matrix_bias', [10]),
    step('conv = Conv2D', ['x:0', 'filter:0', 'filter_bias:0'], {
      strides: [1, 1, 2, 2],
      pads: [1, 1, 1, 1],
    }),
    step('relu = Relu', ['conv:0']),
    step('pool = MaxPool', ['relu:0'], {
      ksize: [1, 1, 2, 2],
      strides: [1, 1, 2, 2],
      padding: 'VALID',
    }),
    step('flat = Flatten', ['pool:0']),
    step('dense = MatMulV2', ['flat:0', 'matrix:0', 'matrix_bias:0'], { transpose_x2: true }),
    step('y = SoftmaxV2', ['dense:0'], { axes: [-1] }),
    netOutput('y:0'),
  );
  return (await Document.open(scratchFile('network.air', airBytes(network)))).model;
};
