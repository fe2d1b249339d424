import { expect, test } from 'vitest';
import { searchCommands } from '../../renderer/commands/palette-search';

const found = (text, isEnabled: (id: string) => boolean = () => true) =>
  searchCommands(text, isEnabled).map(({ id }) => id);

test.each([
  ['diff', 'compare'],
  ['extract', 'cut-out'],
  ['subgraph', 'cut-out'],
  ['png', 'export-picture'],
  ['FLOPs', 'show-cost'],
  ['memory', 'show-memory'],
  ['help', 'show-keys'],
  ['copy png', 'copy-picture'],
])('“%s” leads to %s', (text, id) => {
  expect(found(text)[0]).toBe(id);
});

test('a label comes before a keyword, and a command that can run before both', () => {
  expect(found('export')).toEqual(['export-picture', 'convert']);
  expect(found('export', (id) => id === 'convert')).toEqual(['convert', 'export-picture']);
});
