import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { finish } from '../../../electron/model/job';
import { binaryLayer, binaryNet, blob, input, layer, openFiles } from '../../support/caffe';
import { elementsOf, factsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { bytesField, bytesOf, floatField, intField, packedInts } from '../../support/protobuf';
import { zipOf } from '../../support/zip';

const openBlob = (bytes: Buffer) =>
  openFiles({ download: binaryNet(binaryLayer('y', 'PReLU', [bytes])) });
const counting = (length: number) => Array.from({ length }, (_, i) => i);

describe('a blob', () => {
  const shaped = (size, ...data) => Buffer.concat([bytesField(7, packedInts(1, [size])), ...data]);

  test.each([2, 2000])('of %i numbers may be packed, unpacked or of doubles', async (size) => {
    const values = counting(size);
    const unpacked = shaped(size, ...values.map((value) => floatField(5, value)));
    const doubles = shaped(size, bytesField(8, bytesOf(new Float64Array(values))));
    for (const bytes of [blob([size], values), unpacked, doubles]) {
      expect(elementsOf(await openBlob(bytes), 'y:0')).toEqual(values);
    }
  });

  test('may have the four sizes of old files', async () => {
    const sizes = [1, 1, 1, 2].map((size, i) => intField(i + 1, size));
    const document = await openBlob(Buffer.concat([...sizes, floatField(5, 1), floatField(5, 2)]));
    expect(tensorNamed(document, 'y:0').shape).toEqual([1, 1, 1, 2]);
  });

  test('that does not fill its shape costs a warning', async () => {
    expect(warningsOf(await openBlob(blob([3], [1])))).toEqual([
      expect.stringMatching(/^The data of “y:0” cannot be read/),
    ]);
  });

  test('that layers share counts once', async () => {
    const twin = (name) =>
      binaryLayer(name, 'PReLU', [blob([2], [1, 2])], bytesField(6, bytesField(1, 'slope')));
    const { model } = await openFiles({ download: binaryNet(twin('a'), twin('b')) });
    expect(finish(costOf(model, NO_ASSUMPTIONS)).totals.parameters).toBe(2);
  });
});

describe('a pair', () => {
  const dense = (name, outputs) =>
    layer('InnerProduct', `x -> ${name}`, `inner_product_param { num_output: ${outputs} }`);
  const text = input('x', 1, 1) + dense('fc', 2);
  const weights = binaryNet(
    binaryLayer('fc', 'InnerProduct', [blob([2, 1], [5, 6])]),
    binaryLayer('loss', 'EuclideanLoss', []),
  );
  const pair = { 'a.caffemodel': weights, 'a.prototxt': text };

  test.each([
    ['its text', pair, 'a.prototxt'],
    ['its folder', pair, ''],
    ['its archive', { 'a.zip': zipOf(pair) }, 'a.zip'],
    [
      'a deploy text',
      { 'A_deploy.prototxt': text, 'a.caffemodel': weights, 'b.caffemodel': '' },
      undefined,
    ],
    ['any text beside the only weights', { 'deploy.prototxt': text, 'b.caffemodel': weights }, ''],
  ])('is one model by %s', async (_, files, target) => {
    const document = await openFiles(files, target);
    expect(listing(document)).toEqual(['fc = InnerProduct(input: x, weight: fc:0)']);
    expect(elementsOf(document, 'fc:0')).toEqual([5, 6]);
    expect(warningsOf(document)).toEqual([]);
  });

  test('shows the trained net by its weights', async () => {
    expect(listing(await openFiles(pair, 'a.caffemodel'))).toHaveLength(2);
  });

  test('names the layers whose weights are missing', async () => {
    const document = await openFiles(
      { ...pair, 'a.prototxt': text + dense('new', 3) },
      'a.prototxt',
    );
    expect(elementsOf(document, 'fc:0')).toEqual([5, 6]);
    expect(warningsOf(document)).toEqual([
      '“a.caffemodel” has no weights that fit 1 layer: “new”.',
    ]);
  });

  test('is not made with weights of another name that fit only in part', async () => {
    const document = await openFiles({
      'a.prototxt': text + dense('new', 3),
      'b.caffemodel': weights,
    });
    expect(document.model.graphs[0].weights).toEqual([]);
    expect(factsOf(document).Net.Weights).toBe('none; “b.caffemodel” belongs to another net');
  });

  test.each([
    [{ 'a.prototxt': input('x', 1, 1) + dense('fc', 9) }, /belongs to another net/],
    [{ 'a.caffemodel': weights.subarray(0, -3) }, /ends early/],
    [{ 'a.caffemodel': 'version https://git-lfs.github.com/spec/v1' }, /Git LFS pointer/],
    [{ 'a.caffemodel': 'Dear reader,' }, /is not a Caffe model/],
  ])('opens without weights that cannot be used', async (change, warning) => {
    const document = await openFiles({ ...pair, ...change }, 'a.prototxt');
    expect(document.model.graphs[0].weights).toEqual([]);
    expect(warningsOf(document)).toEqual([expect.stringMatching(warning)]);
  });
});
