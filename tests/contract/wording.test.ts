import { expect, test } from 'vitest';
import {
  counted,
  formatBytes,
  formatCount,
  formatShare,
  printable,
} from '../../electron/contract/wording';

test('counts have their digits grouped and their noun inflected', () => {
  expect([0, 999, 1000, 1234567].map(formatCount)).toEqual(['0', '999', '1,000', '1,234,567']);
  expect([0, 1, 1024].map((count) => counted(count, 'byte'))).toEqual([
    '0 bytes',
    '1 byte',
    '1,024 bytes',
  ]);
  expect(counted(2, 'axis', 'axes')).toBe('2 axes');
});

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [1000, '1 kB'],
  [999_499, '999 kB'],
  [999_500, '1 MB'],
  [14_250_000_001, '14.3 GB'],
  [2e15, '2000 TB'],
])('%d bytes are %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  ['ordinary text', '模型 größe 🙂 <b>', '模型 größe 🙂 <b>'],
  ['line breaks and tabs', 'a\nb\tc\r', 'a\\nb\\tc\\u000d'],
  ["a terminal's escapes", '\x1b[2J\x9b', '\\u001b[2J\\u009b'],
  ['a change of direction', 'a\u202eb', 'a\\u202eb'],
  ['half a surrogate pair', '\ud83d', '\\ud83d'],
])('printable text, from %s', (_, text, shown) => {
  expect(printable(text)).toBe(shown);
});

test('a share is 100% only if it is all, however its parts were summed', () => {
  const tenths = Array(10)
    .fill(0.1)
    .reduce((sum, each) => sum + each);
  expect([0.999, tenths].map((part) => formatShare(part, 1))).toEqual(['>99%', '100%']);
});
