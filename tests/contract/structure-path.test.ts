import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PathSyntaxError, parsePath, printPath } from '../../electron/contract/structure-path';

const step = (name, more = {}) => ({ name, isValue: false, occurrence: 1, ...more });

test.each([
  ['', []],
  ['main / /layer1/conv/Conv', [step('main'), step('/layer1/conv/Conv')]],
  ['main / %input:0', [step('main'), step('input:0', { isValue: true })]],
  ['Relu#2', [step('Relu', { occurrence: 2 })]],
  ['"Relu#2"', [step('Relu#2')]],
  ['%"a / b"#3', [step('a / b', { isValue: true, occurrence: 3 })]],
  ['"" / "/" / "%x" / "a\\n"', [step(''), step('/'), step('%x'), step('a\n')]],
])('%j is read and written alike', (text, path) => {
  expect(parsePath(text)).toEqual(path);
  expect(printPath(path)).toBe(text);
});

test('space around steps does not matter', () => {
  expect(parsePath('  a   /\tb\n')).toEqual([step('a'), step('b')]);
});

test.each(['main / two words', 'main / "open', 'main / "\\q"'])('%j is refused', (text) => {
  expect(() => parsePath(text)).toThrow(PathSyntaxError);
  expect(() => parsePath(text)).toThrow('Step 2 of the path cannot be read');
});

test('any path survives being written and read', () => {
  const name = fc.oneof(
    fc.string({ unit: fc.constantFrom(...'a2#%/"\\ \n[') }),
    fc.string({ unit: 'binary' }),
  );
  const anyStep = fc.record({
    name,
    isValue: fc.boolean(),
    occurrence: fc.integer({ min: 1, max: 3 }),
  });
  const survives = fc.property(fc.array(anyStep, { maxLength: 4 }), (path) => {
    expect(parsePath(printPath(path))).toEqual(path);
  });
  fc.assert(survives, { seed: 1, numRuns: 1000 });
});
