import { expect, test } from 'vitest';
import {
  copied,
  clickMenu,
  expectSelected,
  find,
  inspector,
  launchWith,
  rowsOf,
  textOf,
} from './app';
import { boxOnScreen, middleOf } from './canvas';
import { modelFile } from './models';

const LONG_NAME = `onnx::MatMul_${'462'.repeat(20)}`;
const QUANTIZED = `
  input x: float32[batch, 2]
  weight s: float32[] = [0.5]; weight z: uint8[] = [10]; weight "${LONG_NAME}": float32[2, 8]
  first: a = Neg(x); q = QuantizeLinear(a, s, z); d = DequantizeLinear(q, s, z)
  mix: b = MatMul(d, "${LONG_NAME}"); squash: y = Tanh(b); output y`;

test('in a small window the picture keeps its room, and hovering shows what has none', async () => {
  const file = modelFile('model.onnx', QUANTIZED);
  const { app, page } = await launchWith(file);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 620));
  const sidebar = page.getByRole('complementary', { name: 'Sidebar' });
  const canvas = () => page.locator('main canvas').first().boundingBox();
  await sidebar.waitFor({ state: 'hidden' });
  expect(
    await inspector(page)
      .getByRole('group', { name: 'Actions' })
      .getByRole('button')
      .allInnerTexts(),
  ).toEqual(expect.arrayContaining(['Compare…', 'Cut out…', 'Copy as']));

  await clickMenu(app, 'show-cost');
  await page.getByRole('button', { name: /^MACs\s*16/ }).click();
  const legend = page.getByRole('region', { name: 'Legend' });
  await legend.waitFor();
  const totals = await page.getByRole('region', { name: 'Totals' }).boundingBox();
  expect(totals.y + totals.height).toBeLessThan(
    (await page.getByRole('contentinfo').boundingBox()).y,
  );
  const { y, width, height } = await canvas();
  expect([width >= 620, height >= 280]).toEqual([true, true]);
  expect((await legend.boundingBox()).y).toBeGreaterThanOrEqual(y + height);

  await find(page, 'first');
  await expectSelected(page, 'main / first');
  await page.getByRole('status', { name: 'Marks' }).waitFor();
  const offCentre = async () => {
    const [box, middle] = [
      middleOf(await boxOnScreen(page, file, 'Neg')),
      middleOf(await canvas()),
    ];
    return Math.hypot(box[0] - middle[0], box[1] - middle[1]);
  };
  await expect.poll(offCentre).toBeLessThan(20);

  const neg = await boxOnScreen(page, file, 'Neg');
  await page.mouse.move(middleOf(neg)[0] + 25, neg.y + neg.height + 10);
  await textOf(page.getByRole('tooltip')).toMatch(
    /Scale\s+0\.5\s+Zero point\s+10\s+Range\s+-5 … 122\.5/,
  );

  await clickMenu(app, 'show-weights');
  const name = rowsOf(page, 'Weights').getByText(LONG_NAME);
  const row = await rowsOf(page, 'Weights')
    .filter({ has: page.getByText(LONG_NAME) })
    .boundingBox();
  await page.mouse.move(row.x + 40, middleOf(row)[1]);
  await textOf(page.getByRole('tooltip')).toBe(await name.innerText());
  await app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      this.items.find(({ label }) => label === 'Copy Name').click();
    };
  });
  await page.mouse.click(row.x + 40, middleOf(row)[1], { button: 'right' });
  await copied(app).toBe(LONG_NAME);
  await page.mouse.click(row.x + 40, middleOf(row)[1]);
  await textOf(inspector(page)).toContain('every finite value is 0');

  await page.keyboard.press('ControlOrMeta+j');
  await expect.poll(async () => (await canvas()).height).toBe(100);
  await page.keyboard.press('ControlOrMeta+j');
  await expect.poll(async () => (await canvas()).height).toBe(height);

  // The focus enters a tab, goes from panel to panel, and outlives the control that has it.
  const focused = (selector) =>
    expect.poll(() => page.locator(`${selector}:focus`).count()).toBe(1);
  await page.keyboard.press('ControlOrMeta+2');
  await focused('[aria-label="Size of batch"]');
  await page.keyboard.type('3\n');
  await page.getByRole('button', { name: 'Clear the sizes' }).press('Enter');
  await focused('[role=tab]');
  await page.keyboard.press('F6');
  await focused('[aria-label=Inspector] > *');
  await page.keyboard.press('ControlOrMeta+Shift+b');
  await focused('canvas');
  await page.keyboard.press('ControlOrMeta+Shift+b');

  await find(page, 'squash');
  await expectSelected(page, 'main / squash');
  for (const [arrow, count] of [
    ['Up', 2],
    ['Up', 3],
    ['Down', 2],
  ]) {
    await page.keyboard.press(`Shift+Arrow${arrow}`);
    await textOf(page.getByRole('contentinfo')).toContain(`${count} selected`);
  }
  await expectSelected(page, 'main / mix');

  await page.getByRole('button', { name: 'Show Sidebar' }).click();
  await sidebar.waitFor();
  expect(await inspector(page).isVisible()).toBe(false);
});
