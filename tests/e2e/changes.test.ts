import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { diffCommand } from '../../renderer/changes/diff-command';
import { scratchFile } from '../support/scratch';
import { answerDialogsWith, clickMenu, dropFiles, expectSelected, inspector } from './app';
import { copied, launch, rowsOf, textOf, titles, until } from './app';
import { countPixels } from './canvas';
import { LAYERS, modelFile } from './models';

const EDITED = LAYERS.replaceAll('= Neg(', '= Abs(')
  .replace('alpha=0.5', 'alpha=0.25')
  .replace('w3: float32[8, 8]', `w3: float32[8, 8] = [${Array(64).fill(0.5)}]`);

test('two dropped models are compared, and their changes stepped through', async () => {
  const [before, after] = [modelFile('before.onnx', LAYERS), modelFile('after.onnx', EDITED)];
  fs.utimesSync(before, 1, 1);
  const { app, page } = await launch();
  await until(page, 'empty');
  await dropFiles(page, after, before);
  await textOf(page.getByRole('region', { name: 'Summary' })).toMatch(
    /^12 operations added, 12 operations removed, 1 operation changed, 1 weight changed[^]*Neg\s+12/,
  );

  await page.keyboard.press('F7');
  await textOf(rowsOf(page, 'Changes').first()).toMatch(/Neg → Abs\s+×12/);
  await expectSelected(page, 'main / /layers.0/squeeze/Neg');
  for (const colour of PALETTES.light.shades.changes.slice(0, 2)) {
    await expect.poll(() => countPixels(page, colour)).toBeGreaterThan(300);
  }

  await page.getByRole('button', { name: 'Next Change' }).click();
  await expectSelected(page, 'main / /layers.7/mix/Elu');
  await textOf(inspector(page)).toMatch(/alpha\s+−\s*0\.5\s+\+\s*0\.25/);

  await clickMenu(app, 'next-change');
  await textOf(inspector(page)).toMatch(
    /Largest difference\s+0\.5[^]*Before[^]*After\s+0\.5 … 0\.5/,
  );
  await page.getByRole('button', { name: 'Channel ranges after' }).click();
  await textOf(page.getByRole('dialog', { name: 'Tensor' })).toMatch(/0\.5\s+one value a channel/);
  await page.keyboard.press('Escape');
  await page.getByRole('textbox', { name: 'Tolerance' }).fill('0,5');
  await page.keyboard.press('Enter');
  await expect.poll(() => rowsOf(page, 'Changes').count()).toBe(2);
  await page.getByRole('button', { name: 'Copy the command for CI' }).click();
  await copied(app).toBe(diffCommand([before, after], 0.5));

  await dropFiles(
    page,
    scratchFile('errors.csv', 'name,error\n/layers.2/mix/Elu,1\n/layers.7/mix/Elu,3\n'),
  );
  await textOf(rowsOf(page, 'Top list').first()).toContain('/layers.7/mix/Elu');
  await page.getByRole('button', { name: 'Copy the Names in This Order' }).click();
  await copied(app).toBe('/layers.7/mix/Elu\n/layers.2/mix/Elu');

  await answerDialogsWith(app, before);
  await clickMenu(app, 'compare');
  await expect
    .poll(() => titles(app))
    .toEqual(['before.onnx → after.onnx – Netloupe', 'before.onnx → before.onnx – Netloupe']);
});
