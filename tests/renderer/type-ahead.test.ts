import { expect, test } from 'vitest';
import { rowsOf } from '../../renderer/controls/rows';
import { TypeAhead } from '../../renderer/structure/type-ahead';

const fillers = Array.from({ length: 1200 }, () => 'relu');
const source = rowsOf(['Add', 'conv', 'concat', ...fillers, 'zero'].map((label) => ({ label })));

test('letters in quick succession narrow the match, and after a pause start anew', async () => {
  const typeAhead = new TypeAhead();
  const found = [];
  for (const [key, timeStamp] of [
    ['c', 0],
    ['o', 90],
    ['n', 180],
    ['c', 270],
    ['a', 5000],
  ]) {
    found.push(await typeAhead.find({ key, timeStamp }, source, found.at(-1) ?? 0));
  }
  expect(found).toEqual([1, 1, 1, 2, 0]);
});

test('it reaches rows far below, and gives nothing where no row matches', async () => {
  expect(await new TypeAhead().find({ key: 'z', timeStamp: 0 }, source, 0)).toBe(1203);
  expect(await new TypeAhead().find({ key: 'q', timeStamp: 0 }, source, 0)).toBeUndefined();
});
