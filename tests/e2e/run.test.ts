import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { f32 } from '../support/arrays';
import { npzFile } from '../support/numpy';
import { NAN_AT_SECOND_LOG, SABOTAGED_SCALES, layers } from '../support/run-models';
import { scratchFolder } from '../support/scratch';
import { answerDialogsWith, dropFiles, expectSelected, inspector, launch } from './app';
import { launchWith, rowsOf, textOf, until } from './app';
import { modelFile } from './models';
import { findTheNan, findTheSabotagedLayer, findings } from './run';

test('a run finds the NaN; then inputs and dumps are dropped, and a value is saved', async () => {
  const { app, page } = await launchWith(modelFile('nan.onnx', NAN_AT_SECOND_LOG));
  await findTheNan(page);
  await textOf(inspector(page)).toMatch(/Outputs[^]*\d+ NaN/i);

  const x = f32([Array(16).fill(6)]);
  await dropFiles(page, npzFile('sixes.npz', { x }));
  await textOf(findings(page)).toMatch(/These have changed since the run[^]*sixes\.npz/);
  await page.getByRole('button', { name: 'Run Again' }).click();
  await textOf(findings(page)).toContain('No NaN or Inf');
  await page.getByRole('textbox', { name: 'Filter the values' }).fill('add');
  await textOf(rowsOf(page, 'Values of the run').first()).toMatch(/^b\s+3\s+.*8/s);
  await rowsOf(page, 'Values of the run').first().click();
  await textOf(inspector(page)).toMatch(/min … max\s+8 … 8/);
  const target = path.join(scratchFolder(), 'b.npy');
  await answerDialogsWith(app, target);
  await page.getByRole('button', { name: 'Save .npy' }).click();
  await page.getByText('Saved b.npy').waitFor();
  expect(fs.readFileSync(target).subarray(-64)).toEqual(
    Buffer.from(new Float32Array(16).fill(8).buffer),
  );

  await dropFiles(page, npzFile('device.npz', { a: x, b: x }));
  await page.getByText('2 values from device.npz').waitFor();
  await page.getByRole('button', { name: 'Compare With a Run' }).click();
  await page.getByRole('button', { name: 'Go to where they part' }).click();
  await expectSelected(page, 'main / lift');
  await dropFiles(page, npzFile('again.npz', { a: x, b: x }));
  await textOf(findings(page)).toContain('They do not part');

  await page.getByRole('button', { name: 'Clear', exact: true }).click();
  await page.getByText('Run the model to see').waitFor();
});

test('a comparison runs both models, and leads to the sabotaged layer', async () => {
  const files = [
    modelFile('float.onnx', layers()),
    modelFile('int8.onnx', layers(SABOTAGED_SCALES)),
  ];
  fs.utimesSync(files[0], 1, 1);
  const { page } = await launch();
  await until(page, 'empty');
  await dropFiles(page, ...files);
  await findTheSabotagedLayer(page);
  await textOf(rowsOf(page, 'Operations by what they lose').first()).toMatch(/^layer1\s/);

  await page.getByRole('slider', { name: /^Signal to noise/ }).press('Enter');
  await textOf(inspector(page)).toMatch(/Signal to noise\s+\d\.\d dB\s+Compared with\s+r1/);
});
