import { describe, expect, test } from 'vitest';
import { withCarriedSizes } from '../../../electron/analysis/cost/carried-sizes';
import { typesOf } from '../../../electron/analysis/types';
import { plainOperator } from '../../../electron/formats/operator-table';
import { finish } from '../../../electron/model/job';
import { sizesIn } from '../../../electron/model/value-type';
import { oneOperation } from '../../support/operations';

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
