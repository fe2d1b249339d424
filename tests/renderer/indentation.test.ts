import { expect, test } from 'vitest';
import { indentOf, sharedLevels } from '../../renderer/structure/indentation';

const indents = (...levels) => levels.map((level) => indentOf(level, sharedLevels(levels)));

test('a shallow tree keeps its indentation when its root scrolls out of view', () => {
  expect(indents(3, 4, 5)).toEqual([24, 36, 48]);
});

test('rows deep in the tree move left together, and still step in', () => {
  expect(indents(59, 60, 61, 60)).toEqual([24, 36, 48, 36]);
});

test('no row moves past the left edge', () => {
  expect(indents(2, 9)).toEqual([0, 66]);
});
