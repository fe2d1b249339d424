import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { elementsOf, factsOf, warningsOf } from '../support/inspect';
import { symlinkOrSkip } from '../support/links';
import { scratchFile, scratchFolder } from '../support/scratch';
import { float32, gguf, named, safetensors } from '../support/weight-files';
import { zipOf } from '../support/zip';

const NAMES = ['a', 'b', 'c'];
const POINTER = 'version https://git-lfs.github.com/spec/v1\nsize 5000000000\n';

const tensorsOf = (shard: number) => ({ [NAMES[shard]]: { data: float32(shard, 7) } });
const numbered = (extension: string) => [1, 2, 3].map((n) => `m-0000${n}-of-00003.${extension}`);
const indexOf = (shards: string[]) =>
  JSON.stringify({ weight_map: Object.fromEntries(shards.map((shard, i) => [NAMES[i], shard])) });

function safetensorsFiles(shards: string[], index?: string) {
  const files = shards.map((shard, i) => [shard, safetensors(tensorsOf(i))]);
  return Object.fromEntries(index ? [...files, [index, indexOf(shards)]] : files);
}

function ggufFiles() {
  const split = (i) => ({ 'split.no': i, 'split.count': 3, 'split.tensors.count': 3 });
  return Object.fromEntries(
    numbered('gguf').map((name, i) => [name, gguf({ metadata: split(i), tensors: tensorsOf(i) })]),
  );
}

const namesIn = ({ model }) => model.values.map(({ name }) => name);

describe.each([
  [
    'safetensors with an index',
    safetensorsFiles(numbered('safetensors'), 'm.safetensors.index.json'),
  ],
  ['safetensors without one', safetensorsFiles(numbered('safetensors'))],
  ['safetensors counted from 0', safetensorsFiles([0, 1, 2].map((n) => `m-${n}-of-3.safetensors`))],
  [
    'safetensors of any names',
    safetensorsFiles(
      ['x.safetensors', 'y.safetensors', 'z.safetensors'],
      'model.safetensors.index.json',
    ),
  ],
  ['GGUF', ggufFiles()],
])('%s', (_, files) => {
  const names = Object.keys(files);

  test('is the same model by any of its files, and by its folder', async () => {
    const folder = scratchFolder({ ...files, 'config.json': '{}' });
    const size = names.reduce((sum, name) => sum + files[name].length, 0);
    for (const name of ['', ...names]) {
      const document = await Document.open(path.join(folder, name));
      expect([namesIn(document), warningsOf(document)]).toEqual([NAMES, []]);
      expect(elementsOf(document, 'c')).toEqual([2, 7]);
      expect(document.file).toMatchObject({ name: names[3] ?? names[0], size });
    }
  });

  test('opens from an archive', async () => {
    expect(namesIn(await Document.open(scratchFile('m.zip', zipOf(files))))).toEqual(NAMES);
  });

  test('opens from a download cache, whose files are links', async () => {
    const cache = scratchFolder(
      Object.fromEntries(names.map((name, i) => [`blobs/${i}`, files[name]])),
    );
    fs.mkdirSync(path.join(cache, 'snapshot'));
    names.forEach((name, i) => symlinkOrSkip(`../blobs/${i}`, path.join(cache, 'snapshot', name)));
    expect(namesIn(await Document.open(path.join(cache, 'snapshot')))).toEqual(NAMES);
  });

  test.each([
    ['missing', undefined, 'does not exist'],
    ['cut off', files[names[1]].subarray(0, -30), 'cannot be read: it ends early'],
    ['a pointer', POINTER, 'cannot be read: it is a Git LFS pointer'],
  ])('names a shard that is %s, and opens the rest', async (_, content, reason) => {
    const folder = scratchFolder({ ...files, [names[1]]: content ?? '' });
    if (!content) fs.rmSync(path.join(folder, names[1]));
    const document = await Document.open(folder);
    expect(namesIn(document)).toEqual(['a', 'c']);
    expect(warningsOf(document)).toEqual([expect.stringContaining(`“${names[1]}” ${reason}`)]);
    expect(factsOf(document).Model.Shards).toBe('2 of 3');
  });
});

test('GGUF opens without its first shard', async () => {
  const files = Object.fromEntries(Object.entries(ggufFiles()).slice(1));
  const document = await Document.open(scratchFolder(files));
  expect(namesIn(document)).toEqual(['b', 'c']);
  expect(warningsOf(document)).toEqual([expect.stringContaining('m-00001-of-00003.gguf')]);
});

test('a GGUF shard that was renamed says that it is one', async () => {
  const document = await Document.open(scratchFile('m.gguf', Object.values(ggufFiles())[1]));
  expect(warningsOf(document)).toEqual([expect.stringContaining('This is shard 2 of 3')]);
});

test('an index is not followed out of its folder, nor believed about a tensor', async () => {
  const folder = scratchFolder({
    'outside.safetensors': safetensors(named(['c'])),
    'm/x.safetensors': safetensors(named(['a'])),
    'm/model.safetensors.index.json': indexOf([
      'x.safetensors',
      'x.safetensors',
      '../outside.safetensors',
    ]),
  });
  const document = await Document.open(path.join(folder, 'm'));
  expect(namesIn(document)).toEqual(['a']);
  expect(warningsOf(document)).toEqual([
    expect.stringContaining("“../outside.safetensors” lies outside the model's folder"),
    '1 tensor is not where the index says: “x.safetensors” has no “b”.',
  ]);
});

test('a file that the index does not list is a model of its own', async () => {
  const folder = scratchFolder({
    ...safetensorsFiles(numbered('safetensors'), 'model.safetensors.index.json'),
    'adapter.safetensors': safetensors(named(['lora'])),
  });
  expect(namesIn(await Document.open(path.join(folder, 'adapter.safetensors')))).toEqual(['lora']);
  await expect(Document.open(folder)).rejects.toThrow('it holds 2 models');
});

test('an index alone is refused', async () => {
  const index = scratchFile('m.safetensors.index.json', indexOf(numbered('safetensors')));
  await expect(Document.open(index)).rejects.toThrow(
    '“m-00001-of-00003.safetensors” does not exist',
  );
});
