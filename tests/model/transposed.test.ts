import { expect, test } from 'vitest';
import { listedTensor } from '../../electron/model/tensor/listed';
import { transposedTensor } from '../../electron/model/tensor/transposed';

test.each([1, 4, 100])('stacked matrices are transposed in bands of %i elements', (band) => {
  const header = { name: '', elementType: 'float32', shape: [2, 2, 3], storage: '' };
  const tensor = transposedTensor(listedTensor(header, [...Array(12).keys()]), band);
  expect(tensor.shape).toEqual([2, 3, 2]);
  expect([...tensor.read(0, 12)]).toEqual([0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]);
  expect([...tensor.read(3, 5)]).toEqual([4, 2, 5, 6, 9]);
});
