import { expect, test } from 'vitest';
import { fittingColumns } from '../../renderer/controls/columns';

const COLUMNS = [
  { key: 'name', title: '', width: 'minmax(88px, 2fr)' },
  { key: 'type', title: '', width: '88px' },
  { key: 'mean', title: '', width: '88px', isNumeric: true, priority: 0 },
  { key: 'min', title: '', width: '88px', isNumeric: true },
  { key: 'max', title: '', width: '88px', isNumeric: true },
];

test.each([
  [524, 'name', 'name type mean min max'],
  [523, 'name', 'name type min max'],
  [330, 'name', 'name min max'],
  [230, 'name', 'name min'],
  [0, 'mean', 'name mean'],
])('a table of %i pixels that is sorted by %s has %s', (width, sortedBy, keys) => {
  expect(fittingColumns(COLUMNS, sortedBy, width).map(({ key }) => key)).toEqual(keys.split(' '));
});
