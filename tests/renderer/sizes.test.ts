import { expect, test } from 'vitest';
import { withSymbol } from '../../renderer/session/sizes';

test.each([
  [{ p: 4, n: 1, t: 5 }, 'p', 9, { p: 9, n: 1, t: 10 }],
  [{ p: 4, n: 1, t: 5 }, 'p', undefined, { n: 1 }],
  [{ p: 4, n: 1, t: 5 }, 't', 7, { p: 4, n: 1, t: 7 }],
  [{ p: 4, n: 1 }, 'n', 2, { p: 4, n: 2 }],
])('in %o, with %s set to %s, a total that is set follows', (symbols, name, size, expected) => {
  const lengths = { past: 'p', new: 'n', total: 't' };
  expect(withSymbol({ inputs: {}, symbols }, name, size, lengths).symbols).toEqual(expected);
});
