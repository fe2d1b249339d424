import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { onnxBytes } from '../support/onnx';
import { clickMenu, expectSelected, find, inspector, launchWith, selection, until } from './app';
import { recordStates } from './app';
import { around, boxOnScreen, camera, countPixels, middleOf, pixelsOf } from './canvas';
import { LAYERS, modelFile } from './models';

const { light } = PALETTES;

/** The halo over a frame's fill. */
const HALO = '#f9d14c';

const marks = (page) => page.getByRole('status', { name: 'Marks' });

async function launchLayers(...args: string[]) {
  const file = modelFile('layers.onnx', LAYERS);
  return { file, ...(await launchWith(file, ...args)) };
}

test('a group opens and closes under the pointer, and shows where members differ', async () => {
  const { file, page } = await launchLayers();
  const mix = await boxOnScreen(page, file, 'Linear');
  const squeeze = await boxOnScreen(page, file, 'squeeze');
  expect(await countPixels(page, light.mark, around(mix, 10))).toBeGreaterThan(20);
  expect(await countPixels(page, light.mark, around(squeeze, 10))).toBe(0);

  const poolPixels = () => countPixels(page, light.tints.pooling);
  expect(await poolPixels()).toBe(0);
  await page.mouse.dblclick(...middleOf(squeeze));
  await expect.poll(poolPixels).toBeGreaterThan(20);
  await until(page, 'ready');
  await page.mouse.dblclick(...middleOf(squeeze));
  await expect.poll(poolPixels).toBe(0);
});

test('the stepper goes through a stack’s members, and takes the selection along', async () => {
  const { file, page } = await launchLayers('--select=main / /layers.0/Add');
  await expectSelected(page, 'main / /layers.0/Add');
  await page.keyboard.press(']');
  await expectSelected(page, 'main / /layers.1/Add');

  const stack = await boxOnScreen(page, file, 'layers.0–11 ×12');
  await page.mouse.click(stack.x + stack.width - 48, stack.y + 17);
  await expectSelected(page, 'main / /layers.2/Add');
});

test('quick steps add up, and a closed group shows that the selection is in it', async () => {
  const { app, page } = await launchLayers('--select=main / /layers.0/Add');
  await expectSelected(page, 'main / /layers.0/Add');
  await page.evaluate(() => {
    for (let i = 0; i < 3; i++) window.dispatchEvent(new KeyboardEvent('keydown', { key: ']' }));
  });
  await expectSelected(page, 'main / /layers.3/Add');

  await clickMenu(app, 'collapse-all');
  // The outline of one closed box, which is 44 high.
  await expect
    .poll(async () => {
      const rows = (await pixelsOf(page, light.accent)).map(({ y }) => y);
      const span = Math.max(...rows) - Math.min(...rows);
      return span > 40 && span < 60;
    })
    .toBe(true);
});

test('Expand All passes through loading, and unrolls the stack', async () => {
  const { app, page } = await launchLayers();
  const states = await recordStates(page);
  await clickMenu(app, 'expand-all');
  await expect.poll(states).toEqual(['loading', 'ready']);

  await clickMenu(app, 'fit');
  await expect
    .poll(async () => {
      const rows = new Set((await pixelsOf(page, light.tints.pooling)).map(({ y }) => y));
      return [...rows].filter((y) => !rows.has(y - 1)).length;
    })
    .toBe(12);
});

test('search lights up the closed group that holds its hits, and reveals one', async () => {
  const { file, page } = await launchLayers();
  const mix = await boxOnScreen(page, file, 'Linear');
  const squeeze = await boxOnScreen(page, file, 'squeeze');
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.insertText('Transpose > Elu');
  await expect.poll(() => countPixels(page, HALO, around(mix))).toBeGreaterThan(200);
  expect(await countPixels(page, HALO, around(squeeze))).toBe(0);

  await find(page, 'attr:alpha<1');
  await expectSelected(page, 'main / /layers.7/mix/Elu');
  expect(await inspector(page).getByRole('region', { name: 'Differs from' }).innerText()).toMatch(
    /alpha: 0\.5, not 1/,
  );
  await expect.poll(() => page.getByRole('navigation').innerText()).toMatch(/layers\.7[^]*mix/);
});

test('a trace dims what it does not reach', async () => {
  const { file, page } = await launchLayers('--select=main / /stem/Tanh');
  await expectSelected(page, 'main / /stem/Tanh');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.keyboard.press('ControlOrMeta+9');
  const head = await boxOnScreen(page, file, 'head');
  expect(await countPixels(page, light.tints.activation, head)).toBeGreaterThan(20);
  await inspector(page).getByRole('button', { name: 'Upstream' }).click();
  await expect.poll(() => countPixels(page, light.tints.activation, head)).toBe(0);
  await marks(page).getByRole('button', { name: 'Clear Marks' }).click();
  await expect.poll(() => countPixels(page, light.tints.activation, head)).toBeGreaterThan(20);

  await page.keyboard.down('Shift');
  await page.mouse.click(...middleOf(await boxOnScreen(page, file, 'Add')));
  await page.keyboard.up('Shift');
  await inspector(page).getByRole('button', { name: 'Between' }).click();
  // The stem, and the six operations of the first layer.
  await marks(page).getByText('7 operations').waitFor();
});

test('a group’s likes are counted, it shows alone, and the patterns list it', async () => {
  const { file, page } = await launchLayers();
  await page.mouse.click(...middleOf(await boxOnScreen(page, file, 'squeeze')));
  await expect.poll(async () => (await selection(page)).tree).toBe('squeeze');
  await page.keyboard.press('ControlOrMeta+l');
  await marks(page).getByText('12 occurrences').waitFor();

  await page.keyboard.press('ControlOrMeta+.');
  await expect.poll(() => countPixels(page, light.tints.pooling)).toBeGreaterThan(20);
  expect(await countPixels(page, light.tints.activation)).toBe(0);
  await page.getByRole('button', { name: 'Show the Whole Graph' }).click();
  await expect.poll(() => countPixels(page, light.tints.activation)).toBeGreaterThan(20);

  await page.getByRole('tab', { name: 'Patterns' }).click();
  expect(await page.getByRole('listbox').getByRole('option').first().innerText()).toMatch(
    /×12[^]*6 ops/,
  );
});

test('the arrows lead out of a stack’s member, and on', async () => {
  const { page } = await launchLayers('--select=main / /layers.0/Add');
  await expectSelected(page, 'main / /layers.0/Add');
  await page.keyboard.press('ArrowDown');
  await expectSelected(page, 'main / /head/Softmax');
});

test('left to right, the right arrow leads downstream', async () => {
  const { app, page } = await launchLayers('--select=main / %x');
  await expectSelected(page, 'main / %x');
  await page.keyboard.press('ControlOrMeta+k');
  await expect
    .poll(() =>
      app.evaluate(
        ({ Menu }) => Menu.getApplicationMenu().getMenuItemById('left-to-right').checked,
      ),
    )
    .toBe(true);
  await page.keyboard.press('ArrowRight');
  await expectSelected(page, 'main / /stem/Tanh');
});

test('a click in the minimap moves the view there', async () => {
  const { page } = await launchLayers();
  const before = await camera(page);
  const map = await page.getByRole('img', { name: 'Minimap' }).boundingBox();
  await page.mouse.click(map.x + map.width / 2, map.y + map.height - 10);
  await expect.poll(async () => (await camera(page)).y).toBeLessThan(before.y - 100);
});

test('a reload keeps the folds, although the operations have moved in the file', async () => {
  const { file, page } = await launchLayers();
  await page.mouse.dblclick(...middleOf(await boxOnScreen(page, file, 'squeeze')));
  await expect.poll(() => countPixels(page, light.tints.pooling)).toBeGreaterThan(20);

  fs.writeFileSync(file, onnxBytes(`/aside/Abs: z = Abs(x); output z\n${LAYERS}`));
  await page.getByRole('contentinfo').getByText('75 operations').waitFor();
  expect(await countPixels(page, light.tints.pooling)).toBeGreaterThan(20);
  expect((await selection(page)).crumb).toBe('squeeze');
});
