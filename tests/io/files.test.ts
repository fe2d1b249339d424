import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bufferSource, lazySource, prefixOf, sliceSource } from '../../electron/io/byte-source';
import { FileSource } from '../../electron/io/file-source';
import { DiskFolder } from '../../electron/io/folder';
import { InputError } from '../../electron/io/input-error';
import { writeAtomically } from '../../electron/export/files/drafts';
import { symlinkOrSkip } from '../support/links';
import { scratchFile, scratchFolder } from '../support/scratch';

const textOf = (source) => source.read(0, source.size).toString();

describe.each([
  ['a buffer', () => bufferSource(Buffer.from('..abcdef').subarray(2))],
  ['a slice', () => sliceSource(bufferSource(Buffer.from('..abcdef..')), 2, 6)],
  ['a lazy source', () => lazySource(6, () => Buffer.from('abcdef'))],
  ['a file', () => new FileSource(scratchFile('data', 'abcdef'))],
])('%s', (_, open) => {
  test('gives the bytes that are asked for', () => {
    const source = open();
    expect(source.read(1, 3).toString()).toBe('bcd');
    expect(source.read(6, 0)).toHaveLength(0);
    expect(prefixOf(source, 100).toString()).toBe('abcdef');
  });

  test('refuses a range that it does not hold', () => {
    const source = open();
    expect(() => source.read(4, 3)).toThrow(InputError);
    expect(() => source.read(-1, 1)).toThrow(InputError);
    expect(() => source.read(0, NaN)).toThrow(InputError);
  });
});

test('a lazy source is made once, when it is first read', () => {
  const make = vi.fn(() => Buffer.from('ab'));
  const source = lazySource(2, make);
  expect(make).not.toHaveBeenCalled();
  expect(textOf(source) + textOf(source)).toBe('abab');
  expect(make).toHaveBeenCalledOnce();
});

describe('a file on disk', () => {
  test('must exist and be a file', () => {
    const folder = scratchFolder();
    expect(() => new FileSource(path.join(folder, 'gone'))).toThrow('the file does not exist');
    expect(() => new FileSource(folder)).toThrow('the file is not a regular file');
  });

  test('gives no bytes once it was rewritten, even at the same size', () => {
    const file = scratchFile('data', 'old');
    fs.utimesSync(file, 1000, 1000);
    const source = new FileSource(file);
    fs.writeFileSync(file, 'new');
    expect(() => textOf(source)).toThrow('the file has changed since it was opened; reload it');
  });
});

describe("a model's folder", () => {
  function setUp() {
    const root = scratchFolder({
      'model/weights/a.bin': 'inside',
      'model/..odd': 'odd',
      'model-2/b.bin': 'outside',
    });
    return { root, folder: new DiskFolder(path.join(root, 'model')) };
  }

  test('opens files in it, with either kind of slash, and lists them', () => {
    const { root, folder } = setUp();
    expect(textOf(folder.open('weights/a.bin'))).toBe('inside');
    expect(folder.files).toEqual([path.join(root, 'model/weights/a.bin')]);
    expect(textOf(folder.open('.\\weights\\a.bin'))).toBe('inside');
    expect(textOf(folder.open('..odd'))).toBe('odd');
  });

  test('refuses paths that are absolute or lead out of it', () => {
    const { root, folder } = setUp();
    const absolute = path.join(root, 'model/weights/a.bin');
    for (const name of ['../model-2/b.bin', 'weights\\..\\..\\model-2\\b.bin', absolute]) {
      expect(() => folder.open(name), name).toThrow("lies outside the model's folder");
    }
    expect(folder.files).toEqual([]);
  });

  test('follows a link only into a folder that is allowed', () => {
    const { root, folder } = setUp();
    symlinkOrSkip(path.join(root, 'model-2/b.bin'), path.join(root, 'model/link'));
    expect(() => folder.open('link')).toThrow("lies outside the model's folder");
    const lenient = new DiskFolder(path.join(root, 'model'), path.join(root, 'model-2'));
    expect(textOf(lenient.open('link'))).toBe('outside');
  });
});

describe('writing atomically', () => {
  test('replaces the file and leaves nothing else', () => {
    const file = scratchFile('out.txt', 'old');
    writeAtomically(file, 'new');
    expect(fs.readFileSync(file, 'utf8')).toBe('new');
    expect(fs.readdirSync(path.dirname(file))).toEqual(['out.txt']);
  });

  test('leaves no draft when it fails', () => {
    const folder = scratchFolder({ 'taken/file': '' });
    expect(() => writeAtomically(path.join(folder, 'taken'), 'new')).toThrow();
    expect(fs.readdirSync(folder)).toEqual(['taken']);
  });
});
