import path from 'node:path';
import type { ElectronApplication, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { ROOT, clickMenu, emitOpenFile, expectSelected, find } from './app';
import { launch, launchWith, until } from './app';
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
  const { app, page: inThread } = await launch();
  await until(inThread, 'empty');
  const seen = await nextWorker(app);
  await emitOpenFile(app, modelFile('first.onnx'));
  await until(inThread, 'ready');
  const opened = app.waitForEvent('window');
  await emitOpenFile(app, modelFile('second.onnx'));
  const inProcess = await opened;
  await until(inProcess, 'ready');

  async function expectRecovery(victim: Page, name: string, bystander: Page) {
    await until(victim, 'error');
    const alert = await victim.getByRole('alert').innerText();
    expect(alert).toMatch(new RegExp(`close ${name}[^]*unexpectedly`));
    await find(bystander, 'clip');
    await expectSelected(bystander, 'main / clip');

    await victim.getByRole('button', { name: 'Reload' }).click();
    await until(victim, 'ready');
    await find(victim, 'merge');
    await expectSelected(victim, 'main / merge');
  }

  await inProcess.getByRole('combobox', { name: 'Find anything' }).fill('cl');
  await app.evaluate(({ app }) => {
    for (const { name, pid } of app.getAppMetrics()) {
      if (name === 'Netloupe document') process.kill(pid, 'SIGKILL');
    }
  });
  await expectRecovery(inProcess, 'second.onnx', inThread);
  await app.evaluate((_, { worker }) => worker.terminate(), seen);
  await expectRecovery(inThread, 'first.onnx', inProcess);
});

test('Cancel stops a layout, and leaves the picture that was there', async () => {
  const { app, page } = await launchWith(path.join(ROOT, 'resources/samples/bert-1k.onnx'));
  const shape = () => page.getByRole('img', { name: 'Minimap' }).boundingBox();
  const folded = await shape();
  // The layout is held back until the cancellation comes, so that it cannot end first.
  const seen = await app.evaluateHandle(() => {
    const { prototype } = process.getBuiltinModule('node:worker_threads').Worker;
    const { postMessage } = prototype;
    const seen = { held: undefined, outcome: undefined };
    prototype.postMessage = function (message) {
      if (message.method === 'draw' && message.args[0]?.isAllOpen) return (seen.held = message);
      if (message.type === 'cancel' && message.requestId === seen.held?.requestId) {
        prototype.postMessage = postMessage;
        this.on('message', ({ requestId, response }) => {
          if (response && requestId === message.requestId) seen.outcome = response.kind;
        });
        this.postMessage(seen.held);
      }
      postMessage.call(this, message);
    };
    return seen;
  });

  await clickMenu(app, 'expand-all');
  await until(page, 'loading');
  await page.getByRole('progressbar', { name: 'Laying out…' }).waitFor();
  await page.getByRole('contentinfo').getByRole('button', { name: 'Cancel' }).click();
  await until(page, 'ready');
  await expect.poll(() => seen.evaluate(({ outcome }) => outcome)).toBe('stale');
  expect(await shape()).toEqual(folded);

  await clickMenu(app, 'expand-all');
  await expect.poll(shape).not.toEqual(folded);
});

test('a pattern that never ends is given up, wherever it is typed', async () => {
  const endless = '/^(a+)+$/';
  const bait = `${'a'.repeat(60)}_`;
  const source = RESIDUAL.replace('mix', bait).replaceAll('kernel', `${bait}w`);
  const { app, page } = await launchWith(modelFile('model.onnx', source));
  const complaint = (role, name?) =>
    page.getByRole(role, { name }).getByText('The pattern takes too long');

  await page.getByRole('combobox', { name: 'Find anything' }).fill(endless);
  await complaint('search').waitFor();
  await page.keyboard.press('Escape');

  await clickMenu(app, 'show-weights');
  await page.getByLabel('Filter the weights').fill(endless);
  await complaint('tabpanel', 'Weights').waitFor();

  // The tree's filter takes its words literally.
  const treeFilter = page.getByRole('searchbox', { name: 'Filter, or paste a structure path' });
  await treeFilter.fill(endless);
  await expect.poll(() => page.getByRole('treeitem').count()).toBe(0);
  await treeFilter.clear();

  await find(page, 'clip');
  await expectSelected(page, 'main / clip');
});
