import { expect, test } from 'vitest';
import { bufferSource, prefixOf } from '../../electron/io/byte-source';
import { decodeText, textPrefixOf, utf8Source } from '../../electron/io/text';
import { SAVINGS } from '../support/text-encodings';

const UNICODE = Object.keys(SAVINGS).filter((name) => /mark|UTF/.test(name));

test.each(UNICODE)('a long text with %s loses no character where it is cut', (name) => {
  for (const start of ['', 'a']) {
    const text = `"${start}` + '😀\ufeff'.repeat(300_000);
    const bytes = SAVINGS[name](text);
    expect(prefixOf(utf8Source(bufferSource(bytes)), Infinity).toString() === text).toBe(true);
    expect(decodeText(bytes) === text).toBe(true);
  }
});

test.each(UNICODE)('a text with %s may start with a comment in Russian or Chinese', (name) => {
  for (const text of ['# Свёрточная сеть\nname: "a"\n', '# 卷积神经网络\nname: "a"\n']) {
    expect(textPrefixOf(bufferSource(SAVINGS[name](text)), 1000)?.toString()).toBe(text);
  }
});

test('Windows-1252 has its own signs, however late the first one comes', () => {
  const rows = 'conv,1\n'.repeat(50_000);
  const text = decodeText(Buffer.from(`${rows}gr\xf6\xdfe,\x96 2 \x80`, 'latin1'));
  expect(text.slice(rows.length)).toBe('größe,– 2 €');
});

test('the text of a model keeps bytes that are not UTF-8', () => {
  const bytes = Buffer.from('name: "\xbe\xed\xbb\xfd"', 'latin1');
  expect(prefixOf(utf8Source(bufferSource(bytes)), Infinity)).toEqual(bytes);
});

test.each(UNICODE)('a text with %s may be short, and nearly all digits', (name) => {
  for (const text of ['a,1', `[${'1024, '.repeat(1000)}]`]) {
    expect(decodeText(SAVINGS[name](text))).toBe(text);
  }
});

test.each(['conv,1\0', 'conv,12\0'])('a stray zero does not make %j UTF-16', (text) => {
  expect(decodeText(Buffer.from(text))).toBe(text);
});
