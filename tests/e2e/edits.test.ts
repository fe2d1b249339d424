import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { onnxBytes } from '../support/onnx-bytes';
import { scratchFolder } from '../support/scratch';
import { answerDialogsWith, answerQuestionsWith, clickMenu, emitOpenFile, find } from './app';
import { inspector, launchWith, textOf, titles, until } from './app';

const modelWith = (input: string) =>
  onnxBytes(`
    input ${input}: float32[1, 2, 3]
    weight flat: int64[2] = [1, 6]
    act: hidden = Relu(${input})
    y = Reshape(hidden, flat)
    output y: float32[1, 6]`);

test('edits, undoes, previews, outlives a rewrite, saves and reopens', async () => {
  const folder = scratchFolder({ 'm.onnx': modelWith('pixels') });
  const at = (name: string) => path.join(folder, name);
  const { app, page } = await launchWith(at('m.onnx'));
  const listed = (name: string) => textOf(page.getByRole('list', { name, exact: true }));
  const edits = page.getByRole('region', { name: 'Edits' });

  // A refusal gives its rule, and leaves the dialog open.
  await find(page, 'pixels');
  await inspector(page).getByRole('button', { name: 'Rename…' }).click();
  await page.getByLabel('New name').fill('hidden');
  await page.keyboard.press('Enter');
  await textOf(page.getByRole('dialog').getByRole('alert')).toContain('must be unique');
  await page.getByLabel('New name').fill('image');
  await page.keyboard.press('Enter');
  await listed('Inputs').toContain('image');

  await page.getByRole('button', { name: 'Set sizes…' }).first().click();
  await page.getByLabel('Sizes of image').fill('batch, 2, 3');
  await page.keyboard.press('Enter');
  await listed('Outputs').toContain('batch×6');
  await textOf(edits).toContain('Repaired 1 reshape.');

  await find(page, 'act');
  await clickMenu(app, 'add-output');
  await listed('Outputs').toContain('hidden');
  await edits.getByRole('button', { name: 'Undo Edit' }).focus();
  await page.keyboard.press('ControlOrMeta+z');
  await listed('Outputs').not.toContain('hidden');
  expect(await titles(app)).toEqual(['• m.onnx – Netloupe']);

  // The preview follows the list.
  const opening = app.waitForEvent('window');
  await edits.getByRole('button', { name: 'Preview' }).click();
  const preview = await opening;
  await preview.getByText('pixels → image').waitFor();
  await edits.getByRole('button', { name: 'Redo Edit' }).click();
  await textOf(preview.getByRole('tabpanel', { name: 'Changes' })).toContain('hidden');
  await preview.close();

  const asked = await answerQuestionsWith(app, 'Cancel');
  await page.keyboard.press('F5');
  await expect.poll(() => asked.jsonValue()).toHaveLength(1);
  await app.evaluate(({ app }) => app.quit());
  await expect.poll(() => asked.jsonValue()).toEqual(Array(2).fill('3 edits are not saved.'));

  fs.writeFileSync(at('m.onnx'), modelWith('other'));
  await textOf(edits).toContain('The model has no input or output “pixels”');
  expect(await edits.getByRole('button', { name: 'Save As…' }).isDisabled()).toBe(true);
  fs.writeFileSync(at('m.onnx'), modelWith('pixels'));
  await textOf(edits).toContain('The checks find nothing new');

  await answerDialogsWith(app, at('copy.onnx'));
  await clickMenu(app, 'save-as');
  await page.getByText('Saved copy.onnx.').waitFor();
  expect(await titles(app)).toEqual(['m.onnx – Netloupe']);
  expect(fs.readFileSync(at('m.onnx'))).toEqual(modelWith('pixels'));

  const reopening = app.waitForEvent('window');
  await emitOpenFile(app, at('copy.onnx'));
  const copy = await reopening;
  await until(copy, 'ready');
  await textOf(inspector(copy)).toMatch(/image\s+.*batch×2×3[^]*batch×6[^]*hidden/);
});
