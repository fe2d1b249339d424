import fs from 'node:fs';
import path from 'node:path';
import type { ElectronApplication, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { TRANSFORMER } from '../support/coreml';
import { scratchFolder } from '../support/scratch';
import {
  ROOT,
  copied,
  dropFiles,
  expectSelected,
  inspector,
  launchWith,
  pastePath,
  selection,
} from './app';
import { around, boxOnScreen, countPixels, pixelsOf } from './canvas';

const SAMPLE = path.join(ROOT, 'resources/samples/control_flow.mlpackage');

const operation = (Output: string) => ({ Type: 'Operation', Output });
const block = (Index: number) => ({ Type: 'Block', Index });

/** The `linear` in the false branch of a `cond` in two nested loops. */
const GROWN = [
  { Type: 'Program' },
  { Type: 'Function', Name: 'main' },
  block(-1),
  ...['outer_0', 'inner_0', 'choice'].flatMap((name) => [operation(name), block(1)]),
  operation('grown'),
];
const CHOICE = 'program / main / block / outer_0 / block[1] / inner_0 / block[1] / choice';
const GROWN_AS_TEXT = `${CHOICE} / block[1] / grown`;

test('a pasted path of ten components is selected in the tree, breadcrumb, canvas and inspector', async () => {
  const { app, page } = await launchWith(SAMPLE);
  await pastePath(app, page, JSON.stringify(GROWN, null, 1));

  await expect
    .poll(() => selection(page))
    .toEqual({ tree: 'grown', crumb: 'grown', path: GROWN_AS_TEXT });
  expect(await inspector(page).getByRole('heading', { level: 1 }).innerText()).toBe('linear');
  await expect
    .poll(async () => {
      const box = await boxOnScreen(page, SAMPLE, 'linear');
      const leftEdge = { ...around(box), width: 8 };
      return (await countPixels(page, PALETTES.light.accent, leftEdge)) / box.height;
    })
    .toBeGreaterThan(0.5);

  await inspector(page).getByRole('button', { name: 'Copy as ExecuTorch JSON' }).click();
  await expect
    .poll(async () => {
      const copied = await app.evaluate(({ clipboard }) => clipboard.readText());
      return copied.includes('\n') ? undefined : JSON.parse(copied).at(-1);
    })
    .toMatchObject(operation('grown'));
});

test('a bad path names its fault, and a missing one selects what there is', async () => {
  const { app, page } = await launchWith(SAMPLE);
  await pastePath(app, page, JSON.stringify([...GROWN.slice(0, 3), { Type: 'Operation' }]));
  expect(await page.getByRole('alert').innerText()).toMatch(/4[^]*Output/);

  await pastePath(app, page, JSON.stringify([...GROWN.slice(0, -1), operation('shrunk')]));
  await expectSelected(page, `${CHOICE} / block[1]`);
  expect(await page.getByRole('alert').innerText()).toContain('shrunk');
});

test('a dropped debug file gives handles, and a pasted handle marks all its operations', async () => {
  const squashed = [...GROWN.slice(0, -1), operation('squashed')];
  const folder = scratchFolder({
    'elsewhere/mapping.json': JSON.stringify({ version: '8', mapping: { 417: [GROWN, squashed] } }),
  });
  const model = path.join(folder, 'model.mlpackage');
  fs.cpSync(SAMPLE, model, { recursive: true });
  const { app, page } = await launchWith(model, '--select=grown:linear');
  await expectSelected(page, GROWN_AS_TEXT);

  await dropFiles(page, path.join(folder, 'elsewhere/mapping.json'));
  await expect.poll(() => inspector(page).innerText()).toMatch(/Debug handle\s+417/);
  await pastePath(app, page, '417');
  await page.getByRole('status', { name: 'Marks' }).getByText('2 operations').waitFor();
  expect(app.windows()).toHaveLength(1);
});

test('constants have no rows until the switch is on', async () => {
  const { page } = await launchWith(SAMPLE);
  const constants = page.getByRole('treeitem', { name: /^const / });
  await page.getByRole('treeitem', { name: /outer_0/ }).waitFor();
  expect(await constants.count()).toBe(0);
  expect(await page.getByRole('contentinfo').innerText()).toContain('12 constants hidden');
  await page.getByRole('checkbox', { name: 'List constants' }).check();
  await expect.poll(() => constants.count()).toBeGreaterThan(0);
});

const COMPILER_ERROR =
  'coremlcompiler: error: Failed to parse the model specification. Error: Unable to parse ML ' +
  "Program: in operation op_133_cast_fp16: Required param 'shape' is missing";

/** The error quotes the `name` attribute of the reshape that joins the second layer's heads. */
async function expectErrorToLeadIntoItsLayer(app: ElectronApplication, page: Page) {
  const name = 'var_133_cast_fp16';
  const reshape = `program / prefill / block / ${name}`;
  await pastePath(app, page, COMPILER_ERROR);
  await expect.poll(() => selection(page)).toEqual({ tree: name, crumb: name, path: reshape });
  expect(await inspector(page).getByRole('heading', { level: 1 }).innerText()).toBe('reshape');
  const breadcrumb = page.getByRole('navigation', { name: 'Breadcrumb' });
  expect(await breadcrumb.innerText()).toMatch(/layers_1\b[^]*self_attn[^]*var_133/);
  const row = page.getByRole('treeitem', { selected: true });
  expect(await row.getAttribute('aria-level')).toBe('7');
  await page.getByRole('treeitem', { name: /layers_1\b/, expanded: true }).waitFor();

  // The box that the canvas outlines is that operation's: a click on it selects it again.
  let outline: { x: number; y: number }[] = [];
  await expect
    .poll(async () => {
      const before = JSON.stringify(outline);
      outline = await pixelsOf(page, PALETTES.light.accent);
      return outline.length > 0 && JSON.stringify(outline) === before;
    })
    .toBe(true);
  const left = Math.min(...outline.map(({ x }) => x));
  const leftEdge = outline.filter(({ x }) => x === left);
  await page.locator('main canvas').first().press('Escape');
  await expect.poll(() => row.count()).toBe(0);
  await page.mouse.click(left + 20, leftEdge[Math.floor(leftEdge.length / 2)].y);
  await expectSelected(page, reshape);
}

test('an error leads into its layer; the keys switch functions and the order of rows, and open a row’s menu', async () => {
  const linear = 'program / prefill / block / linear_7_cast_fp16';
  const { app, page } = await launchWith(TRANSFORMER);
  await expectErrorToLeadIntoItsLayer(app, page);

  await pastePath(app, page, linear);
  await expectSelected(page, linear);
  const selected = page.getByRole('treeitem', { selected: true });
  const level = () => selected.getAttribute('aria-level');
  await expect.poll(level).toBe('7');
  await page.keyboard.press('ControlOrMeta+Shift+L');
  await expect.poll(level).toBe('4');
  expect(await page.getByRole('radio', { name: 'File order' }).isChecked()).toBe(true);

  await app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      const { submenu } = this.items.find(({ label }) => label === 'Copy As');
      submenu.items.find(({ label }) => label === 'Copy as debug symbol').click();
    };
  });
  await page.getByRole('tree').press('Shift+F10');
  await copied(app).toBe('linear_7_cast_fp16:linear');

  await page.keyboard.press('ControlOrMeta+Shift+PageDown');
  await expectSelected(page, 'program / extend / block');
  await page.getByRole('radio', { name: 'extend', checked: true }).press('ArrowLeft');
  await expectSelected(page, 'program / prefill / block');
});
