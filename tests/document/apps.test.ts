import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readModel } from '../../electron/document/open/read';
import { espressoFiles, espressoLayer, within } from '../support/compiled-coreml';
import { scratchFile, scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const network = (input: string) => espressoFiles([espressoLayer(`${input} -> y`, 'copy')]);
const NAMES = [
  'Broken.mlmodelc',
  'Frameworks/F.framework/Versions/A/Inner.mlmodelc',
  'Own.mlmodelc',
];
const APP = {
  'Info.plist': '',
  ...within(NAMES[0], { 'coremldata.bin': '', 'model.mil': 'program(1.0) {' }),
  ...within(NAMES[1], { ...network('inner'), 'analytics/coremldata.bin': 'other' }),
  ...within(NAMES[2], network('own')),
};
const IPA = zipOf(within('Payload/A.app', APP));

function appOnDisk() {
  const app = path.join(scratchFolder(within('A.app', APP)), 'A.app');
  const versions = path.join(app, 'Frameworks/F.framework/Versions');
  fs.symlinkSync(path.join(versions, 'A'), path.join(versions, 'Current'), 'junction');
  return app;
}

test.each([
  ['an app', appOnDisk, ''],
  ['a folder with an app', () => path.dirname(appOnDisk()), 'A.app'],
  ['an .ipa', () => scratchFile('A.ipa', IPA), 'Payload/A.app'],
  ['a zipped .ipa', () => scratchFile('a.zip', zipOf({ 'A.ipa': IPA })), 'A.ipa/Payload/A.app'],
])('%s offers all its models, and a broken one costs only itself', async (_, make, inside) => {
  const target = make();
  const { choices } = await readModel(target).catch((error) => error);
  expect(choices).toEqual(NAMES.map((name) => path.join(target, inside, name)));

  await expect(readModel(choices[0])).rejects.toThrow('model.mil cannot be read');
  const { model, file } = await readModel(choices[1]);
  expect(model.inputs[0].name).toBe('inner');
  expect(file).toMatchObject({ name: 'Inner.mlmodelc', path: choices[1] });
});

test('a path into an archive that leads to no model is named', async () => {
  await expect(readModel(path.join(scratchFile('A.ipa', IPA), 'Payload/B'))).rejects.toThrow(
    'the archive A.ipa holds no model at “Payload/B”',
  );
});
