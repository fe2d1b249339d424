import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { coreMlBytes, op, program } from '../support/coreml';
import { kernel, profileText } from '../support/overlays';
import { scratchFile } from '../support/scratch';
import {
  answerDialogsWith,
  clickMenu,
  copied,
  dropFiles,
  expectSelected,
  launchWith,
  rowsOf,
  textOf,
} from './app';
import { boxOnScreen, countPixels } from './canvas';
import { modelFile } from './models';

const { shades } = PALETTES.light;

test('a profile and a table colour the picture, which is exported as it is coloured', async () => {
  const file = modelFile('model.onnx');
  const { app, page } = await launchWith(file);
  const kernels = [
    kernel('mix', 'Conv', 90),
    kernel('clip', 'Relu', 2),
    kernel('ReorderInput', 'ReorderInput', 8),
  ];
  await dropFiles(page, scratchFile('profile.json', profileText(kernels)));
  await textOf(rowsOf(page, 'Top list').first()).toMatch(/^mix[^]*90 µs/);
  const conv = await boxOnScreen(page, file, 'Conv');
  await expect.poll(() => countPixels(page, shades.scale.at(-1), conv)).toBeGreaterThan(500);
  await rowsOf(page, 'Top list').nth(1).click();
  await expectSelected(page, 'main / clip');
  await page.getByRole('button', { name: /^Unmatched/ }).click();
  await textOf(rowsOf(page, 'Unmatched')).toMatch(/^ReorderInput[^]*8%/);

  await answerDialogsWith(
    app,
    scratchFile('errors.csv', '\ufeffname;Error\r\nmerge;0,25\r\nclip;0,5\r\n'),
  );
  await clickMenu(app, 'load-overlay');
  await textOf(rowsOf(page, 'Top list').first()).toMatch(/^clip[^]*0\.5/);

  const target = path.join(path.dirname(file), 'picture.png');
  await answerDialogsWith(app, target);
  await page.keyboard.press('ControlOrMeta+Shift+E');
  await page.getByRole('dialog').getByText('PNG').click();
  await page.getByRole('button', { name: 'Save…' }).click();
  await page.getByText('Saved picture.png.').waitFor();
  const { data } = PNG.sync.read(fs.readFileSync(target));
  expect(data.includes(Buffer.from(`${shades.scale.at(-1).slice(1)}ff`.repeat(20), 'hex'))).toBe(
    true,
  );

  await clickMenu(app, 'export-picture');
  await page.getByRole('button', { name: 'Copy', exact: true }).click();
  await copied(app).toContain('>Error</text>');
});

test('a compute plan gives each path its device in the tree, and lists where that changes', async () => {
  const body = [
    op('a', 'relu', { x: 'x' }),
    op('b', 'tanh', { x: 'a' }),
    op('y', 'exp', { x: 'b' }),
  ];
  const { page } = await launchWith(scratchFile('model.mlmodel', coreMlBytes(program(body))));
  const plan = Object.entries({ a: 'NE', b: 'NE', y: 'CPU' }).map(
    ([name, preferredComputeUnit], i) => ({
      outputNames: [name],
      operatorName: body[i].type,
      preferredComputeUnit,
      estimatedCost: name === 'y' ? 0.5 : 0.25,
    }),
  );
  await dropFiles(page, scratchFile('plan.json', JSON.stringify(plan)));
  await textOf(page.getByRole('treeitem', { name: /Reads from Neural Engine/ })).toMatch(
    /y\s+CPU\s+50%/,
  );
  await page.getByRole('button', { name: /^Changes of device/ }).click();
  await rowsOf(page, 'Changes of device').filter({ hasText: 'Neural Engine → CPU' }).click();
  await expect
    .poll(() => page.getByRole('treeitem', { selected: true }).innerText())
    .toMatch(/\by\b/);

  await page.getByRole('button', { name: 'Remove the Overlay' }).click();
  await expect.poll(() => page.getByRole('region', { name: 'Legend' }).count()).toBe(0);
});
