import { Opsets } from '../../../electron/formats/onnx/operators';
import { checkMacs } from '../../support/operations';

const operatorOf = (name: string) =>
  new Opsets([]).operator(name[0] === '.' ? 'com.microsoft' : 'ai.onnx', name.replace('.', ''));
const attention = (heads, queries, keys, size) => 2 * heads * queries * keys * size;
checkMacs(operatorOf, [
  ['Conv', '1x4x8x8, 6x2x3x3 -> 1x6x6x6', 6 * 36 * 2 * 9],
  ['Conv', '1x4x?x8, 6x2x3x3 -> 1x6x?x6', undefined],
  ['ConvTranspose', '1x4x5x5, 4x3x2x2 -> 1x3x10x10', 4 * 25 * 3 * 4],
  ['QLinearConv', '1x2x4x4, 1, 1, 5x2x1x1 -> 1x5x4x4', 5 * 16 * 2],
  ['MatMul', '3x4, 7x4x5 -> 7x3x5', 7 * 3 * 4 * 5],
  ['Gemm', '4x3, 5x4 -> 3x5', 3 * 4 * 5, { transA: 1, transB: 1 }],
  ['.MatMulNBits', '2x32, 8x1x16 -> 2x8', 2 * 32 * 8],
  ['.FusedMatMul', '2x4x3, 2x4x5 -> 2x3x5', 2 * 3 * 4 * 5, { transA: 1 }],
  ['Einsum', '2x1x3x4, 6x4x5 -> 2x6x3x5', 2 * 6 * 3 * 4 * 5, { equation: '...ij,...jk' }],
  ['Einsum', '3x4 -> 4x3', 0, { equation: 'ij->ji' }],
  ['Einsum', '2x2, 2x2, 2x2 -> 2x2', undefined, { equation: 'ij,jk,kl' }],
  ['LSTM', '5x2x3, 2x16x3, 2x16x4 -> 5x2x2x4', 5 * 2 * 2 * 4 * 4 * (3 + 4)],
  ['Attention', '1x4x3x8, 1x2x3x8, 1x2x3x8, _, 1x2x7x8 -> 1x4x3x8', attention(4, 3, 10, 8)],
  ['.MultiHeadAttention', '1x3x16, 1x5x16, 1x5x16 -> 1x3x16', attention(2, 3, 5, 8)],
  ['.MultiHeadAttention', '1x3x2x3x8 -> 1x3x16', attention(2, 3, 3, 8)],
  ['.Attention', '1x3x16, 16x48 -> 1x3x16', 3 * 16 * 48 + attention(2, 3, 3, 8)],
  ['.GroupQueryAttention', '1x1x32, _, _, 1x1x6x8 -> 1x1x16, 1x1x7x8', attention(2, 1, 7, 8)],
  ['.MoE', '3x4, 3x8, 8x4x6, _, 8x6x4 -> 3x4', 3 * 2 * (24 + 24), { k: 2 }],
  ['.EPContext', '1 -> 1', undefined],
  ['Relu', '? -> ?', 0],
]);
