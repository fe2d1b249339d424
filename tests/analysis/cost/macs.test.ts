// Each format's table of formulas, on one operation with stated shapes.
import { describe, expect, test } from 'vitest';
import { withCarriedSizes } from '../../../electron/analysis/cost/carried-sizes';
import { typesOf } from '../../../electron/analysis/types';
import { countMacs as geIr } from '../../../electron/formats/geir/cost-rules';
import { countMacs as mindIr } from '../../../electron/formats/mindir/cost-rules';
import { plainOperator } from '../../../electron/formats/operator-table';
import { finish } from '../../../electron/model/job';
import { sizesIn } from '../../../electron/model/value-type';
import { oneOperation } from '../../support/operations';

const layer = (name: string) => ({ ...plainOperator(name), kind: 'layer' });

function checkTable(countMacs, rows, operatorOf = layer) {
  test.each(rows)('%s(%s)', (name, signature, expected, attributes = undefined) => {
    const { model, operation } = oneOperation(operatorOf(name), signature, attributes);
    expect(countMacs(model, operation, (id) => sizesIn(model.values[id].type))).toBe(expected);
  });
}

describe('MindIR', () => {
  const sizes = { input_size: 3, hidden_size: 4, num_layers: 2, bidirectional: true };
  checkTable(mindIr, [
    ['PrimFunc_MatMul', '3x4, 5x4 -> 3x5', 3 * 4 * 5],
    ['LSTM', '5x1x3 -> ?', 5 * 2 * 16 * (3 + 4 + (8 + 4)), sizes],
  ]);
});

describe('GE IR', () => {
  checkTable(geIr, [
    ['Conv2D', '1x8x8x2, 3x3x2x6 HWCN -> 1x8x8x6', 64 * 6 * 9 * 2],
    ['DepthwiseConv2D', '1x8x8x4, 3x3x4x1 HWCN -> 1x8x8x4', 64 * 4 * 9],
    ['Conv2D', '1x1x8x8x16 NC1HWC0, 9x1x16x16 FRACTAL_Z -> 1x1x8x8x16 NC1HWC0', undefined],
    ['MatMulV2', '1x1x16x16 FRACTAL_NZ, 1x1x16x16 FRACTAL_NZ -> 1x1x16x16 FRACTAL_NZ', undefined],
  ]);
});

describe('an unknown size of a stored result', () => {
  test.each([
    ['conv2d', 'layer', 'x:?x3x8x8 -> ?x4x6x6', [5, 3, 8, 8], [5, 4, 6, 6]],
    ['conv2d', 'layer', 'x:1x3x?x8 -> 1x4x?x6', [1, 3, 8, 8], undefined],
    ['linear', 'layer', 'x:1x?x8 -> 1x?x4', [1, 5, 8], [1, 5, 4]],
    ['relu', 'activation', 'x:?x? -> ?x?', [2, 3], undefined],
    ['reshape2', 'reshaping', 'x:?x3x8 -> ?x8', [5, 3, 8], [15, 8]],
    ['concat', 'reshaping', 'x:?x3, 1x3 -> ?x3', [5, 3], undefined],
    ['split', 'reshaping', 'x:?x4 -> ?x2', [5, 4], [5, 2]],
    ['nms', 'other', 'x:?x4 -> ?x4', [5, 4], undefined],
  ])('after %s (%s), %s', (name, kind, signature, x, expected) => {
    const { model, operation } = oneOperation({ ...plainOperator(name), kind }, signature);
    const stored = finish(typesOf(model, { inputs: { x }, symbols: {} }));
    const typing = finish(withCarriedSizes(model, stored));
    expect(sizesIn(typing.typeOf(operation.outputs[0]))).toEqual(expected);
  });
});
