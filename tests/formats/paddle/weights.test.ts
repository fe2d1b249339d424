import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { AFFINE, pirParameter, pirText, programBytes, record, weight } from '../../support/paddle';
import { scratchFile, scratchFolder } from '../../support/scratch';
import { zipOf } from '../../support/zip';

const PROGRAM = programBytes(AFFINE);
const PIR = pirText(pirParameter(1, 'w', [2]), pirParameter(2, 'b', [1]));
const [B, W] = [record([7]), record([1, 2])];
const BOTH = Buffer.concat([B, W]);

const openIn = (files, target = '.') => Document.open(path.join(scratchFolder(files), target));
const withWeights = (weights) => openIn({ 'm.pdmodel': PROGRAM, 'm.pdiparams': weights });
const weightsOf = (document) => ['w', 'b'].map((name) => elementsOf(document, name));

describe.each(
  [
    { 'm.pdmodel': PROGRAM, 'm.pdiparams': BOTH, 'm.pdiparams.info': 'a pickle' },
    { 'inference.json': PIR, 'inference.pdiparams': BOTH },
    { __model__: PROGRAM, __params__: BOTH },
    { model: PROGRAM, params: BOTH },
    { __model__: PROGRAM, w: W, b: B },
  ].map((files) => [Object.keys(files).join(', '), files]),
)('a model of %s', (_, files) => {
  const all = { ...files, 'config.json': '{"blocks": 3}' };

  test.each(['.', ...Object.keys(files)])('opens by %s', async (target) => {
    expect(weightsOf(await openIn(all, target))).toEqual([[1, 2], [7]]);
  });

  test('opens from an archive', async () => {
    const inFolder = Object.entries(all).map(([name, content]) => [`export/${name}`, content]);
    const document = await Document.open(scratchFile('m.zip', zipOf(Object.fromEntries(inFolder))));
    expect(weightsOf(document)).toEqual([[1, 2], [7]]);
  });
});

test('records follow the names by code point, and may have sequence offsets', async () => {
  const sorted = ['Steps', 'brain', 'w10', 'w9', 'ｗ', '𝑤'];
  const vars = sorted.toReversed().map((name) => weight(name, [1]));
  const document = await openIn({
    'm.pdmodel': programBytes({ vars, ops: [] }),
    'm.pdiparams': Buffer.concat(sorted.map((_, i) => record([i], [1], [[0, 1]]))),
  });
  expect(sorted.flatMap((name) => elementsOf(document, name))).toEqual([0, 1, 2, 3, 4, 5]);
});

test('missing weights cost one warning, and keep their shapes', async () => {
  const document = await openIn({ 'm.pdmodel': PROGRAM });
  expect(warningsOf(document)).toEqual([
    'The data of 2 weights cannot be read: the file “m.pdiparams” does not exist.',
  ]);
  expect(tensorNamed(document, 'w').shape).toEqual([2]);
});

test.each([3, W.length - 1])(
  'a file cut %i bytes short is good as far as it goes',
  async (lost) => {
    const document = await withWeights(BOTH.subarray(0, -lost));
    expect(elementsOf(document, 'b')).toEqual([7]);
    expect(warningsOf(document)).toEqual([expect.stringMatching(/of 1 weight .* ends early/)]);
  },
);

test.each([
  ['has 3 for “w”, which is 2', [B, record([1, 2, 3])]],
  ['holds 1 tensor, not 2', [B]],
  ['after the last weight', [B, W, W]],
  ['has no tensor at byte 0', [Buffer.alloc(64, 1)]],
  ['Git LFS pointer', [Buffer.from('version https://git-lfs.github.com/spec/v1\nsize 99\n')]],
])('nothing is read from a file of which it is said: %s', async (error, records) => {
  const document = await withWeights(Buffer.concat(records));
  expect(warningsOf(document)).toEqual([expect.stringContaining(error)]);
  expect(() => elementsOf(document, 'b')).toThrow(error);
});

test('a weight whose name leads out of the folder is not read', async () => {
  const vars = [weight('w'), weight('../secret')];
  const files = { 'm/__model__': programBytes({ vars, ops: [] }), 'm/w': W, secret: W };
  expect(warningsOf(await openIn(files, 'm'))).toEqual([expect.stringContaining('lies outside')]);
});

test('weights without their model say which file is missing', async () => {
  await expect(openIn({ 'm.pdiparams': BOTH, 'm.json': '{}' }, 'm.pdiparams')).rejects.toThrow(
    'it holds only weights, and their Paddle model (m.pdmodel or m.json) is missing',
  );
});

test('other files of the same names are no models', async () => {
  const files = { 'config.json': '{"base_code": {"magic": "x"}}', model: 'text', 'a.json/b': '' };
  await expect(openIn(files)).rejects.toThrow('holds no model');
});

test('a pickle is named as such', async () => {
  await expect(openIn({ __model__: Buffer.from('80027d', 'hex') })).rejects.toThrow(
    'Python pickle',
  );
});
