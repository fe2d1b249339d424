import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf, heatMapOf } from '../../../electron/analysis/weights/slices';
import { SliceTable } from '../../../electron/contract/tensor-slice';
import { finish } from '../../../electron/model/job';
import { counting, tensorIn, tensorOf } from '../../support/tensors';

const ALL = { start: 0, count: 1000 };

const cells = (...question) => finish(cellsOf(...question));

test('the first long axis gives the rows, and the others the columns', () => {
  const table = new SliceTable([1, 2, 3, 4], []);
  expect([table.rows, table.columns, table.columnLabel(6)]).toEqual([2, 12, '1,2']);
  expect(cells(counting(2, 3, 4), [null, 1, null], ALL, { start: 1, count: 2 })).toEqual([
    ['5', '6'],
    ['17', '18'],
  ]);
  expect(cells(tensorOf('float32', [0.5], []), [], ALL, ALL)).toEqual([['0.5']]);
});

test('any slice holds, in order, just the elements at its indexes', () => {
  const axis = fc
    .integer({ min: 1, max: 4 })
    .chain((size) => fc.tuple(fc.constant(size), fc.option(fc.nat(size - 1), { freq: 2 })));
  const property = fc.property(fc.array(axis, { maxLength: 5 }), (axes) => {
    const [shape, slice] = [0, 1].map((part) => axes.map((each) => each[part]));
    const expected = axes.reduce(
      (offsets, [size, index]) =>
        offsets.flatMap((offset) =>
          (index === null ? [...Array(size).keys()] : [index]).map((i) => offset * size + i),
        ),
      [0],
    );
    const tensor = counting(...shape);
    expect(cells(tensor, slice, ALL, ALL).flat().map(Number)).toEqual(expected);
    expect([...finish(heatMapOf(tensor, slice)).cells]).toEqual(expected);
  });
  fc.assert(property, { seed: 6 });
});

test('a heat map that is smaller than its tensor keeps outliers and NaN', () => {
  const numbers = new Float32Array(1000 * 10).fill(1);
  numbers[4 * 10 + 7] = -9;
  numbers[998 * 10] = NaN;
  const map = finish(heatMapOf(tensorIn('float32', numbers, [1000, 10]), []));
  expect(map).toMatchObject({ rows: 334, columns: 10, rowsInCell: 3, columnsInCell: 1 });
  expect([map.cells[17], map.cells[3320], map.cells[0]]).toEqual([-9, NaN, 1]);
});

test('an index outside the tensor is refused', () => {
  expect(() => cells(counting(2, 2), [2], ALL, ALL)).toThrow('its axis 0 has no index 2');
});
