import type { ElectronApplication } from 'playwright-core';
import { expect, test } from 'vitest';
import { clickMenu, emitOpenFile, expectSelected, find, launchWith, until } from './app';
import { RESIDUAL, modelFile } from './models';

/** Gives a handle on the worker that is next told to open a file. */
function nextWorker(app: ElectronApplication) {
  return app.evaluateHandle(() => {
    const { prototype } = process.getBuiltinModule('node:worker_threads').Worker;
    const { postMessage } = prototype;
    const seen = { worker: undefined };
    prototype.postMessage = function (message) {
      if (message.type === 'open') seen.worker ??= this;
      postMessage.call(this, message);
    };
    return seen;
  });
}

test('a window whose worker dies says so and offers Reload, and the others go on', async () => {
  const { app, page: bystander } = await launchWith(modelFile('bystander.onnx'));
  const seen = await nextWorker(app);
  const opened = app.waitForEvent('window');
  await emitOpenFile(app, modelFile('victim.onnx'));
  const page = await opened;
  await until(page, 'ready');

  await page.getByRole('combobox', { name: 'Find anything' }).fill('cl');
  await seen.evaluate(({ worker }) => worker.terminate());
  await until(page, 'error');
  expect(await page.getByRole('alert').innerText()).toMatch(/close victim\.onnx[^]*unexpectedly/);
  await find(bystander, 'clip');
  await expectSelected(bystander, 'main / clip');

  await page.getByRole('button', { name: 'Reload' }).click();
  await until(page, 'ready');
  await find(page, 'merge');
  await expectSelected(page, 'main / merge');
});

test('a pattern that never ends is given up, wherever it is typed', async () => {
  const endless = '/^(a+)+$/';
  const bait = `${'a'.repeat(60)}_`;
  const source = RESIDUAL.replace('mix', bait).replaceAll('kernel', `${bait}w`);
  const { app, page } = await launchWith(modelFile('model.onnx', source));
  const complaint = (list: string) => page.getByLabel(list).getByText('The pattern takes too long');

  await page.getByRole('combobox', { name: 'Find anything' }).fill(endless);
  await complaint('Results').waitFor();
  await page.keyboard.press('Escape');

  await clickMenu(app, 'show-weights');
  await page.getByLabel('Filter the weights').fill(endless);
  await complaint('Weights').waitFor();

  // The tree's filter takes its words literally.
  const treeFilter = page.getByRole('searchbox', { name: 'Filter, or paste a structure path' });
  await treeFilter.fill(endless);
  await expect.poll(() => page.getByRole('treeitem').count()).toBe(0);
  await treeFilter.clear();

  await find(page, 'clip');
  await expectSelected(page, 'main / clip');
});
