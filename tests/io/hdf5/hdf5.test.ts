import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tensorOf } from '../../../electron/formats/keras/datasets';
import { bufferSource } from '../../../electron/io/byte-source';
import { openHdf5 } from '../../../electron/io/hdf5/hdf5';
import { elementCount } from '../../../electron/model/tensor/tensor';
import { allOf } from '../../support/tensors';
import { upTo } from '../../support/weight-files';

describe.each(['earliest', 'latest'])('a file from h5py with the %s structures', (version) => {
  const bytes = fs.readFileSync(new URL(`fixtures/${version}.h5`, import.meta.url));
  const open = (content = bytes) => openHdf5(bufferSource(content));
  const tensorAt = (path: string, file = open()) =>
    tensorOf({ path, dataset: file.datasets.get(path), fileName: 'f.h5' }, path);

  test.each([
    ['plain/scalar', 'float32', []],
    ['plain/empty', 'float32', [0, 3]],
    ['plain/f2', 'float16', [2, 3]],
    ['plain/f8', 'float64', [2, 3]],
    ['plain/i2', 'int16', [2, 3]],
    ['plain/u8', 'uint64', [2, 3]],
    ['plain/compact', 'float32', [5]],
    ...['edges', 'single', 'filtered', 'unlimited', 'appendable', 'resizable'].map((name) => [
      `chunked/${name}`,
      'float32',
      [5, 7, 3],
    ]),
    ['chunked/many', 'int16', [version === 'latest' ? 1100 : 100]],
    ['chunked/growing', 'int16', [version === 'latest' ? 366 : 33]],
  ])('has %s', (path, elementType, shape) => {
    const tensor = tensorAt(path);
    expect(tensor).toMatchObject({ elementType, shape });
    expect(allOf(tensor).map(Number)).toEqual(upTo(elementCount(shape)));
  });

  test('is read from any element of a chunked dataset', () => {
    expect([...tensorAt('chunked/edges').read(40, 4)]).toEqual([40, 41, 42, 43]);
  });

  test('has flags and strings', () => {
    const values = ['flags', 'words', 'bytes'].map((name) => allOf(tensorAt(`other/${name}`)));
    expect(values).toEqual([
      [1, 0],
      ['é', ''],
      ['ab', 'c'],
    ]);
  });

  test.each([
    ['lzf', 'the filter “lzf”'],
    ['records', 'compound, 8 bytes'],
    ['unwritten', 'never written'],
    ['outside', 'other files, which are never opened'],
  ])('names why “%s” is not read', (name, reason) => {
    expect(tensorAt(`unread/${name}`).error).toContain(reason);
  });

  test('has links that are not followed, and a cycle that ends', () => {
    const { links, groups } = open();
    expect(links.toSorted()).toEqual(['links/external', 'links/soft']);
    expect([...groups.keys()].filter((path) => path.startsWith('links'))).toEqual(['links']);
  });

  test('has a group with many members and attributes', () => {
    const { groups, datasets } = open();
    const members = [...datasets.keys()].filter((path) => path.startsWith('crowded/'));
    expect(members.sort()).toEqual(
      upTo(120)
        .map((i) => `crowded/a member with the number ${i}`)
        .sort(),
    );
    expect(Object.fromEntries(groups.get('crowded').attributes())).toEqual({
      ...Object.fromEntries(upTo(12).map((i) => [`note${i}`, [`text ${i}`]])),
      names: upTo(500).map((i) => `name ${String(i).padStart(4, '0')}`),
    });
  });

  test.each([20, 1000, -1])('is refused if it is cut off at %i', (end) => {
    expect(() => open(bytes.subarray(0, end))).toThrow(
      'the download or export may not have finished',
    );
  });
});
