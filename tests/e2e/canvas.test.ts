import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { clickMenu, expectSelected, inspector, launchWith, selection, until } from './app';
import { around, boxOnScreen, camera, countPixels, middleOf } from './canvas';
import { BRANCHES, modelFile } from './models';

const { light, dark } = PALETTES;

test('boxes are painted where the layout has them, in their kinds’ colours and in both themes', async () => {
  const file = modelFile('model.onnx');
  const { app, page } = await launchWith(file);
  const conv = await boxOnScreen(page, file, 'Conv');
  const relu = await boxOnScreen(page, file, 'Relu');
  expect(await countPixels(page, light.tints.layer, conv)).toBeGreaterThan(40);
  expect(await countPixels(page, light.tints.layer, relu)).toBe(0);
  expect(await countPixels(page, light.tints.activation, relu)).toBeGreaterThan(20);
  expect(await countPixels(page, light.text, relu)).toBeGreaterThan(10);

  await clickMenu(app, 'theme-dark');
  await expect.poll(() => countPixels(page, dark.tints.layer, conv)).toBeGreaterThan(40);
  expect(await countPixels(page, light.background)).toBe(0);
});

test('a click selects a box or an edge in every panel', async () => {
  const file = modelFile('model.onnx');
  const { page } = await launchWith(file);
  const relu = await boxOnScreen(page, file, 'Relu');
  expect(await countPixels(page, light.accent)).toBe(0);

  await page.mouse.click(...middleOf(relu));
  await expect
    .poll(() => selection(page))
    .toEqual({ tree: 'clip', crumb: 'clip', path: 'main / clip' });
  expect(await countPixels(page, light.accent, around(relu))).toBeGreaterThan(relu.width);

  await page.mouse.click(middleOf(relu)[0], relu.y - 12);
  await expectSelected(page, 'main / %a');
  expect(await inspector(page).innerText()).toMatch(/1×4×8×8[^]*mix[^]*clip/);
});

test('arrow keys walk along the edges', async () => {
  const { page } = await launchWith(modelFile('model.onnx'), '--select=main / mix');
  await expectSelected(page, 'main / mix');
  for (const [key, name] of [
    ['ArrowDown', 'clip'],
    ['ArrowDown', 'merge'],
    ['ArrowDown', '%y'],
    ['ArrowUp', 'merge'],
  ]) {
    await page.keyboard.press(key);
    await expectSelected(page, `main / ${name}`);
  }
});

test('Ctrl and the wheel zoom about the pointer; the wheel and a drag pan', async () => {
  const file = modelFile('model.onnx');
  const { page } = await launchWith(file);
  const [x, y] = middleOf(await boxOnScreen(page, file, 'Relu')).map(Math.round);
  await page.mouse.move(x, y);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await expect.poll(async () => (await camera(page)).scale).toBeGreaterThan(1.1);
  const [zoomedX, zoomedY] = middleOf(await boxOnScreen(page, file, 'Relu'));
  expect(Math.hypot(zoomedX - x, zoomedY - y)).toBeLessThan(1);

  const before = await camera(page);
  await page.mouse.wheel(0, 50);
  await expect.poll(async () => (await camera(page)).y).toBeCloseTo(before.y - 50);
  await page.mouse.down();
  await page.mouse.move(x + 80, y, { steps: 4 });
  await page.mouse.up();
  expect((await camera(page)).x).toBeCloseTo(before.x + 80);
  // A selection would have been a jump, and that is remembered at once.
  expect(await page.getByRole('button', { name: 'Back' }).isDisabled()).toBe(true);
});

test('from afar, boxes are blocks of their colour', async () => {
  const file = modelFile('model.onnx');
  const { page } = await launchWith(file);
  for (let i = 0; i < 4; i++) await page.keyboard.press('-');
  const conv = await boxOnScreen(page, file, 'Conv');
  const filled = await countPixels(page, light.tints.layer, around(conv));
  expect(filled).toBeGreaterThan(0.7 * conv.width * conv.height);
});

test('the canvas has a pixel for each of a dense screen’s', async () => {
  const { page } = await launchWith(modelFile('model.onnx'), '--force-device-scale-factor=2');
  const canvas = page.locator('main canvas').first();
  expect(await canvas.evaluate((each) => each['width'] / each.clientWidth)).toBe(2);
});

test('subgraphs close and open in place', async () => {
  const file = modelFile('model.onnx', BRANCHES);
  const { app, page } = await launchWith(file);
  const poolPixels = () => countPixels(page, light.tints.pooling);
  expect(await poolPixels()).toBeGreaterThan(20);

  const frame = await boxOnScreen(page, file, 'If choose');
  const chevron = [frame.x + 18, frame.y + 16] as const;
  await page.mouse.click(...chevron);
  await expect.poll(poolPixels).toBe(0);
  await until(page, 'ready');
  await page.mouse.click(...chevron);
  await expect.poll(poolPixels).toBeGreaterThan(20);
  await until(page, 'ready');
  expect(await boxOnScreen(page, file, 'If choose')).toEqual(frame);

  await clickMenu(app, 'collapse-all');
  await expect.poll(poolPixels).toBe(0);
  await clickMenu(app, 'expand-all');
  await expect.poll(poolPixels).toBeGreaterThan(20);
});
