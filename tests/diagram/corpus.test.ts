import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { corpusJson, corpusPath, describeCorpus, hasCorpus } from '../support/corpus';
import { boxesOf, firstPicture } from '../support/pictures';

const FOLDERS = hasCorpus ? ['onnx-large', 'onnx', 'coreml'] : [];

const cases = FOLDERS.flatMap((folder) =>
  Object.entries(corpusJson(folder, 'first-picture.json')).map(([file, wanted]) => ({
    folder,
    file,
    wanted,
  })),
);

describeCorpus('a Core ML program', () => {
  test('has its groups among its crumbs, after the steps of its path', async () => {
    const document = await Document.open(corpusPath('coreml', 'transformer_64.mlpackage'));
    const { id } = document.model.operations.find(({ operator }) => operator.name === 'gelu');
    const { crumbs } = document.api.inspector.select({ kind: 'operation', id }, []);
    expect(crumbs.map(({ label }) => label).slice(0, 3)).toEqual(['program', 'main', 'block']);
    expect(crumbs.slice(3, -1).map(({ label }) => label)).toEqual([
      'Transformer layer',
      'Transformer layer',
      'MLP',
    ]);
  });
});

describeCorpus('the first picture', () => {
  test.each(cases)('of $file is small and folds as recorded', async ({ folder, file, wanted }) => {
    const picture = firstPicture(await Document.open(corpusPath(folder, file)));
    const repeats = boxesOf(picture).map(({ kind, repeat }) => (kind === 'group' ? repeat : 1));
    expect(picture.boxes.count).toBeLessThanOrEqual(45);
    expect(Math.max(...repeats)).toBe(wanted.repeat);
  });
});
