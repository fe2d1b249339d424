import fs from 'node:fs';
import { expect, test } from 'vitest';
import { until } from '../e2e/app';
import { modelFile } from '../e2e/models';
import { scratchFolder } from '../support/scratch';
import { launchPackaged } from './app';

const sidebarEdge = (page) => page.getByRole('separator', { name: 'Sidebar width' });

const looks = (page) =>
  page.evaluate(() => ({
    size: [innerWidth, innerHeight],
    background: getComputedStyle(document.body).backgroundColor,
  }));

test('a damaged file is set aside; sizes, theme and recent files last to the next run', async () => {
  const profile = scratchFolder({ 'settings.json': '{"theme": "da' });
  const first = await launchPackaged([modelFile('recent.onnx')], { profile });
  await until(first.page, 'ready');
  expect(fs.readdirSync(profile)).toContainEqual(expect.stringContaining('.json.damaged-'));
  const defaults = await looks(first.page);

  await sidebarEdge(first.page).press('ArrowLeft');
  await first.page.keyboard.press('F1');
  await first.page.keyboard.insertText('Dark Theme');
  await first.page.getByRole('option', { name: 'Dark Theme' }).click();
  // In a narrower window, the sidebar would give way to the picture.
  await first.page.evaluate(() => window.resizeTo(1300, 700));
  await expect.poll(async () => (await looks(first.page)).size[0]).toBe(1300);
  await expect.poll(async () => (await looks(first.page)).background).not.toBe(defaults.background);
  await expect.poll(() => fs.readFileSync(`${profile}/settings.json`, 'utf8')).toContain(': 1300');
  const changed = await looks(first.page);
  await first.close();

  const { page } = await launchPackaged([], { profile });
  await page.getByRole('button', { name: /^recent\.onnx/ }).click();
  await until(page, 'ready');
  await expect.poll(() => looks(page)).toEqual(changed);
  expect(await sidebarEdge(page).getAttribute('aria-valuenow')).toBe('290');
});
