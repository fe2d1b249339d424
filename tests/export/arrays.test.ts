import { describe, expect, test } from 'vitest';
import { writeCsv } from '../../electron/export/csv';
import { writeNpy } from '../../electron/export/npy';
import { finish } from '../../electron/model/job';
import { counting, tensorIn, tensorOf } from '../support/tensors';

function npyOf(tensor) {
  const parts = [];
  finish(writeNpy(tensor, (bytes) => parts.push(Buffer.from(bytes))));
  const file = Buffer.concat(parts);
  const start = 10 + file.readUInt16LE(8);
  return { file, start, header: file.toString('latin1', 10, start), data: file.subarray(start) };
}

function csvOf(tensor, slice = []) {
  let text = '';
  finish(writeCsv(tensor, slice, (part) => (text += part)));
  return text;
}

describe('.npy', () => {
  test('has the header that NumPy defines, padded to 64 bytes', () => {
    const { file, start, header } = npyOf(counting(2, 3));
    expect(file.toString('latin1', 0, 8)).toBe('\x93NUMPY\x01\x00');
    expect(start % 64).toBe(0);
    expect(header).toMatch(/^\{'descr': '<f4', 'fortran_order': False, 'shape': \(2, 3\), \} *\n$/);
    expect(npyOf(counting(5)).header).toContain('(5,)');
    expect(npyOf(counting()).header).toContain('()');
  });

  test.each([
    ['bfloat16', '80 3f 20 c0', '<f4', '00 00 80 3f 00 00 20 c0'],
    ['float8_e4m3fn', '38 7e', '<f4', '00 00 80 3f 00 00 e0 43'],
    ['int4', 'f7', '|i1', '07 ff'],
    ['uint4', 'f7', '|u1', '07 0f'],
    ['bool', '01 00', '|b1', '01 00'],
    ['int64', '01 00 00 00 00 00 20 00 ff ff ff ff ff ff ff ff', '<i8', undefined],
    ['complex64', '00 00 80 3f 00 00 00 40 00 00 00 00 00 00 80 bf', '<c8', undefined],
  ])('writes two of %s exactly', (type, stored, descr, written = stored) => {
    const bytes = (hex) => Buffer.from(hex.replaceAll(' ', ''), 'hex');
    const { header, data } = npyOf(tensorIn(type, bytes(stored), [2]));
    expect(header).toContain(`'${descr}'`);
    expect(data).toEqual(bytes(written));
  });

  test('gives back every float16 that is a number, bit for bit', () => {
    const patterns = Uint16Array.from({ length: 1 << 16 }, (_, i) => i).filter(
      (bits) => (bits & 0x7fff) <= 0x7c00,
    );
    const { data } = npyOf(tensorIn('float16', patterns, [patterns.length]));
    expect(data.equals(Buffer.from(patterns.buffer))).toBe(true);
  });

  test('pads strings to the longest, at one place a character', () => {
    const { header, data } = npyOf(tensorOf('string', ['a', 'é😀']));
    expect(header).toContain("'<U2'");
    expect([...new Uint32Array(new Uint8Array(data).buffer)]).toEqual([0x61, 0, 0xe9, 0x1f600]);
  });
});

describe('CSV', () => {
  test('has the rows and columns of a slice', () => {
    expect(csvOf(counting(2, 2, 2))).toBe('0,1,2,3\n4,5,6,7\n');
    expect(csvOf(counting(2, 2, 2), [1])).toBe('4,5\n6,7\n');
    expect(csvOf(counting(3000, 3)).split('\n').at(-2)).toBe('8997,8998,8999');
  });

  test('keeps text from being taken for a formula, and numbers as they are', () => {
    expect(csvOf(tensorOf('string', ['=1+1', 'a,"b"', '@x']))).toBe(`"'=1+1"\n"a,""b"""\n"'@x"\n`);
    expect(csvOf(tensorOf('float32', [-1, Math.fround(0.1)]))).toBe('-1\n0.1\n');
  });
});
