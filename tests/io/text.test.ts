import { expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import { readJson } from '../../electron/io/json';
import { SAVINGS } from '../support/text-encodings';

test.each(Object.keys(SAVINGS).filter((name) => /mark|UTF/.test(name)))(
  'a long text with %s loses no character where it is cut into pieces',
  (name) => {
    for (const start of ['', 'a']) {
      const text = start + '😀'.repeat(150_000);
      const file = bufferSource(SAVINGS[name](JSON.stringify(text)));
      expect(readJson(file, 'it') === text).toBe(true);
    }
  },
);
