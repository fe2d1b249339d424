import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { data, modelOf, netOutput, op, protoText } from '../support/geir';
import { scratchFile, scratchFolder } from '../support/scratch';
import {
  answerDialogsWith,
  clickMenu,
  expectSelected,
  inspector,
  launchWith,
  rowsOf,
  textOf,
  titles,
} from './app';
import { boxOnScreen, camera, countPixels, middleOf } from './canvas';
import { modelFile } from './models';

const { light } = PALETTES;

const CLASSIFIER = `
  input x: float32[batch, 3]
  weight codes: int8[3, 4] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
  weight scale: float32[] = [0.5]
  weight bias: float32[4] = [1, NaN, 3, 4]
  w = DequantizeLinear(codes, scale)
  mix: a = MatMul(x, w)
  shift: b = Add(a, bias)
  squash: y = Tanh(b)
  output y`;

test('a weight is found in its tab, measured, sliced, dequantized and saved', async () => {
  const file = modelFile('model.onnx', CLASSIFIER);
  const { app, page } = await launchWith(file);
  await page.getByRole('tab', { name: 'Weights' }).click();
  await page.getByLabel('Filter the weights').fill('dtype:int8');
  await expect.poll(() => rowsOf(page, 'Weights').count()).toBe(1);
  await page.getByRole('button', { name: 'codes: 12 B' }).click();
  await expectSelected(page, 'main / %codes');
  await textOf(inspector(page)).toMatch(/0 … 11\s+mean ± std\s+5.5 ± 3.45/);

  await inspector(page).getByText('Dequantized').click();
  await page.getByLabel('Index on axis 0').fill('2');
  await expect
    .poll(() => page.getByRole('gridcell').allInnerTexts())
    .toEqual(['4', '4.5', '5', '5.5']);

  const target = path.join(path.dirname(file), 'row.csv');
  await answerDialogsWith(app, target);
  await page.getByRole('button', { name: 'Save CSV' }).click();
  await page.getByText('Saved row.csv.').waitFor();
  expect(fs.readFileSync(target, 'utf8')).toBe('4\n4.5\n5\n5.5\n');

  await page.getByRole('button', { name: 'Enlarge' }).click();
  const dialog = page.getByRole('dialog', { name: 'Tensor' });
  await dialog.getByText('Heat map').click();
  await dialog.getByRole('img', { name: 'Heat map' }).waitFor();
  await dialog.getByText('Channels').click();
  // A MatMul's channels are its weight's columns.
  await textOf(dialog).toContain('widest, channel 0: 0 … 4');
});

test('inferred types come without moving the picture, and follow the sizes that are set', async () => {
  const file = modelFile('model.onnx', CLASSIFIER);
  const { page } = await launchWith(file);
  const before = await camera(page);
  await expect.poll(() => countPixels(page, light.inferredText)).toBeGreaterThan(0);
  expect(await camera(page)).toEqual(before);
  await page.mouse.click(...middleOf(await boxOnScreen(page, file, 'MatMul')));
  await textOf(inspector(page).locator('.inferred').last()).toBe('f32 batch×4');

  await page.getByRole('tab', { name: 'Cost' }).click();
  await page.getByLabel('Size of batch').fill('10');
  await page.keyboard.press('Enter');
  await textOf(page.getByRole('button', { name: /^MACs \d/ })).toMatch(/120$/);
  await textOf(rowsOf(page, 'Cost').first()).toMatch(/^mix[^]*120/);
  await page.getByLabel('Colour by').selectOption('MACs');
  await textOf(page.getByRole('region', { name: 'Legend' })).toContain('At batch = 10.');
  const box = await boxOnScreen(page, file, 'MatMul');
  await expect.poll(() => countPixels(page, light.shades.scale.at(-1), box)).toBeGreaterThan(500);

  await page.getByRole('button', { name: 'Peak activations 320 B' }).click();
  await page.getByRole('slider', { name: /^Live bytes/ }).press('Home');
  await textOf(page.getByRole('region', { name: 'Live values' })).toMatch(/mix[^]*280 B/);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expectSelected(page, 'main / shift');

  await page.getByRole('tab', { name: 'Shapes' }).click();
  await page.getByRole('treeitem', { name: /squash/ }).click();
  await page.getByLabel('Shape of x').fill('10, 5');
  await page.keyboard.press('Enter');
  await page
    .getByRole('region', { name: 'Shape conflicts' })
    .getByRole('button', { name: /^mix/ })
    .click();
  await expectSelected(page, 'main / mix');
  await expect.poll(() => countPixels(page, light.conflict)).toBeGreaterThan(0);
  await page.getByRole('treeitem', { name: /squash/ }).click();
  await page.getByRole('button', { name: 'Go to it' }).click();
  await expectSelected(page, 'main / mix');
});

test('findings lead to their place: those in the weights on request, and what a runtime lacks', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx', CLASSIFIER));
  await clickMenu(app, 'show-checks');
  await page.getByText('No problems found in what was checked.').waitFor();
  await page.getByRole('button', { name: /^Check .* of weights/ }).click();
  await rowsOf(page, 'Findings').filter({ hasText: 'NaN' }).click();
  await expectSelected(page, 'main / %bias');

  await answerDialogsWith(app, scratchFile('npu.txt', 'MatMul\nAdd\nDequantizeLinear\n'));
  await page.getByRole('button', { name: 'Supported operators…' }).click();
  await rowsOf(page, 'Findings').filter({ hasText: 'Tanh' }).click();
  await expectSelected(page, 'main / squash');
  await expect.poll(() => countPixels(page, light.shades.verdict[1])).toBeGreaterThan(500);
});

test('the dumps of a compilation are stepped through, past a broken one, keeping the selection', async () => {
  const dump = (operator: string) =>
    protoText(modelOf(data('x'), op(`act = ${operator}`, ['x:0']), netOutput('act:0')));
  const names = ['1_graph_0_Start', '2_graph_0_Broken', '3_graph_0_Fused'].map(
    (name) => `ge_proto_0000${name}.txt`,
  );
  const folder = scratchFolder({
    [names[0]]: dump('Relu'),
    [names[1]]: 'graph { op {',
    [names[2]]: dump('Tanh'),
  });
  const { app, page } = await launchWith(path.join(folder, names[0]));
  await page.getByRole('treeitem', { name: /act/ }).click();

  await page.getByRole('button', { name: 'Next Dump' }).click();
  await page.getByText(`Cannot open ${names[1]}`).waitFor();
  await page.getByRole('button', { name: 'Next Dump' }).click();
  await page.getByText('Dump 3 of 3').waitFor();
  await textOf(inspector(page).getByRole('heading').first()).toBe('Tanh');
  expect(await titles(app)).toEqual([`${names[2]} – Netloupe`]);
});
