import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import * as driver from './app';
import {
  clickMenu,
  copied,
  expectSelected,
  find,
  inspector,
  launchWith,
  selection,
  until,
} from './app';
import { countPixels } from './canvas';
import { BRANCHES, modelFile } from './models';

const { light } = PALETTES;

test('search reveals a hit inside a closed subgraph, and Back and Forward retrace it', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx', BRANCHES));
  await clickMenu(app, 'collapse-all');
  await expect.poll(() => countPixels(page, light.tints.pooling)).toBe(0);

  await find(page, 'globalmax');
  const path = 'main / choose / else_branch / pool';
  await expect.poll(() => selection(page)).toEqual({ tree: 'pool', crumb: 'pool', path });
  await expect.poll(() => countPixels(page, light.tints.pooling)).toBeGreaterThan(20);
  await expect.poll(() => countPixels(page, light.accent)).toBeGreaterThan(100);

  await page.keyboard.press('Backspace');
  await expectSelected(page, '');
  await expect.poll(() => countPixels(page, light.tints.pooling)).toBe(0);
  const tab = page.getByRole('tab', { name: 'Structure' });
  await tab.press('Alt+ArrowRight');
  await expectSelected(page, path);
  expect(await tab.getAttribute('aria-selected')).toBe('true');
});

test('search reaches the end of a chain of 20,000, with few rows in the page', async () => {
  const links = Array.from({ length: 20_000 }, (_, i) => `step${i}: v${i + 1} = Relu(v${i})`);
  const file = modelFile('chain.onnx', `input v0; ${links.join(';')}; output v20000`);
  const { page } = await launchWith(file);
  await find(page, 'step19999');
  await expect.poll(async () => (await selection(page)).tree).toBe('step19999');
  await expect.poll(() => countPixels(page, light.accent)).toBeGreaterThan(100);
  expect(await page.getByRole('treeitem').count()).toBeLessThan(200);
});

test('the inspector names inputs, shows defaults, follows links and copies the path', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx'), '--select=main / mix');
  await expectSelected(page, 'main / mix');
  const section = (name: string) => inspector(page).getByRole('region', { name }).innerText();
  expect(await section('Inputs')).toMatch(/X x[^]*W kernel/);
  expect(await section('Attributes')).toMatch(/strides\s+\[1, 1\][^]*group\s+1 \(default\)/);

  await inspector(page).getByRole('link', { name: 'kernel' }).click();
  await expectSelected(page, 'main / %kernel');
  await inspector(page).getByRole('button', { name: 'Copy as text' }).click();
  await copied(app).toBe('main / %kernel');
});

test('the tree works by keyboard', async () => {
  const { page } = await launchWith(modelFile('model.onnx', BRANCHES));
  await page.getByRole('treeitem', { name: /^If choose/ }).click();
  await expectSelected(page, 'main / choose');
  const choose = page.getByRole('treeitem', { name: /^If choose/ });

  await page.keyboard.press('ArrowRight');
  await expect.poll(() => choose.getAttribute('aria-expanded')).toBe('true');
  await page.keyboard.press('ArrowRight');
  await expectSelected(page, 'main / choose / then_branch');
  await page.keyboard.press('e');
  await expectSelected(page, 'main / choose / else_branch');
  await page.keyboard.press('ArrowLeft');
  await expectSelected(page, 'main / choose');
  await page.keyboard.press('ArrowLeft');
  await expect.poll(() => choose.getAttribute('aria-expanded')).toBe('false');
  await page.keyboard.press('Home');
  await expectSelected(page, 'main');
});

test('the tree’s box filters, and takes a pasted path', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx', BRANCHES));
  await page.getByPlaceholder('Filter, or paste').fill('tanh');
  await expect
    .poll(() => page.locator('[role=treeitem] bdi').allInnerTexts())
    .toEqual(['main', 'If', 'choose', 'then_branch', 'Tanh', 'squash']);

  await driver.pastePath(app, page, 'main / choose / else_branch / gone');
  await expectSelected(page, 'main / choose / else_branch');
  expect(await page.getByRole('alert').innerText()).toContain('has no gone');
});

test('a crumb jumps to its level and drops down its siblings', async () => {
  const { page } = await launchWith(modelFile('model.onnx'), '--select=main / mix');
  await page.getByRole('button', { name: 'Siblings of mix' }).click();
  await page.keyboard.type('mer');
  await expect.poll(() => page.getByRole('listbox').getByRole('option').count()).toBe(1);
  await page.keyboard.press('Enter');
  await expectSelected(page, 'main / merge');
  await page.getByRole('navigation').getByRole('button', { name: 'main', exact: true }).click();
  await expectSelected(page, 'main');
});

test('the operator counts lead to their operations', async () => {
  const { page } = await launchWith(modelFile('model.onnx'));
  await page.getByRole('tab', { name: 'Operators' }).click();
  await page.getByRole('option', { name: 'Relu 1' }).click();
  await page.getByRole('option', { name: 'clip' }).click();
  await expectSelected(page, 'main / clip');
});

test('panels resize and collapse, and stay so in the next run', async () => {
  const file = modelFile('model.onnx');
  const first = await launchWith(file);
  const handle = await first.page.getByRole('separator', { name: 'Sidebar width' }).boundingBox();
  await first.page.mouse.move(handle.x + 2, 300);
  await first.page.mouse.down();
  await first.page.mouse.move(400, 300, { steps: 3 });
  await first.page.mouse.up();
  await first.page.keyboard.press('ControlOrMeta+Shift+P');
  await first.page.keyboard.type('show insp');
  await first.page.keyboard.press('Enter');
  await inspector(first.page).waitFor({ state: 'hidden' });
  await first.app.close();

  const { page } = await driver.launch([file], { profile: first.profile });
  await until(page, 'ready');
  expect((await page.getByRole('complementary').boundingBox()).width).toBe(400);
  expect(await inspector(page).isVisible()).toBe(false);
});
