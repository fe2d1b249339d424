import { expect, test } from 'vitest';
import { bufferSource, prefixOf } from '../../electron/io/byte-source';
import { isTar, openTar } from '../../electron/io/tar';
import { tarEntry, tarOf } from '../support/tar';

const LONG = `${'folder/'.repeat(50)}w.bin`;

function contentsOf(bytes: Buffer) {
  const archive = openTar(bufferSource(bytes));
  const textOf = (name) => prefixOf(archive.open(name), Infinity).toString();
  return Object.fromEntries(archive.paths.map((name) => [name, textOf(name)]));
}

test('files are listed by their whole names, and folders are not', () => {
  const files = { 'a/模型': 'x'.repeat(512), [LONG]: 'long', empty: '' };
  const folder = tarEntry({ path: './', type: 'Directory' });
  expect(contentsOf(tarOf(files, folder, tarEntry({ path: './b' }, 'b')))).toEqual({
    ...files,
    b: 'b',
  });
});

test('a long name in GNU’s form is that of the next file only', () => {
  const name = tarEntry({ path: '././@LongLink', type: 'NextFileHasLongPath' }, `${LONG}\0`);
  const archive = tarOf({}, name, tarEntry({ path: 'cut' }, '1'), tarEntry({ path: 'b' }, '2'));
  expect(contentsOf(archive)).toEqual({ [LONG]: '1', b: '2' });
});

test('links lead to files of the archive, and nowhere else', () => {
  const link = (path, linkpath) => tarEntry({ path, linkpath, type: 'SymbolicLink' });
  const archive = tarOf(
    { 'blobs/1': 'data' },
    link('snapshot/soft', '../hard'),
    tarEntry({ path: 'hard', linkpath: 'blobs/1', type: 'Link' }),
    link('absolute', '/blobs/1'),
    link('outside', '../blobs/1'),
    link('circle', 'circle'),
  );
  expect(contentsOf(archive)).toEqual({ 'blobs/1': 'data', 'snapshot/soft': 'data', hard: 'data' });
});

const SOUND = tarOf({ a: 'first', b: 'second' });
const SPARSE = tarEntry({ path: 'x', type: 'ExtendedHeader' }, '22 GNU.sparse.major=1\n');

test.each([
  ['the tar archive ends early', SOUND.subarray(0, 515)],
  ['the tar archive ends early', SOUND.subarray(0, 1024)],
  ['the tar archive is damaged at byte 1,024', Buffer.from(SOUND).fill('c', 1024, 1025)],
  ['its entry “../a” points outside the archive', tarOf({ '../a': '' })],
  ['holds a sparse file', tarOf({}, SPARSE, tarEntry({ path: 'a' }))],
  ['holds a sparse file', tarOf({}, tarEntry({ path: 'a', type: 'SparseFile' }))],
])('a fault is named: %s', (reason, bytes) => {
  expect(() => contentsOf(bytes)).toThrow(reason);
});

test('its mark alone does not make a file an archive', () => {
  expect(isTar(bufferSource(SOUND))).toBe(true);
  expect(isTar(bufferSource(Buffer.from(SOUND).fill(8, 0, 257)))).toBe(false);
});
