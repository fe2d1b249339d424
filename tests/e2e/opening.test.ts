import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { ARRIVALS } from '../support/arrivals';
import { symlinkOrSkip } from '../support/links';
import { onnxBytes, onnxWithExternalWeight } from '../support/onnx';
import { scratchFile, scratchFolder } from '../support/scratch';
import * as driver from './app';
import {
  answerDialogsWith,
  clickMenu,
  emitOpenFile,
  inspector,
  launch,
  launchWith,
  titles,
  until,
} from './app';
import { camera, countPixels } from './canvas';
import { RESIDUAL, modelFile } from './models';

async function expectDrawn(page, name: string, tint = 'activation') {
  await until(page, 'ready');
  expect(await inspector(page).getByRole('heading', { level: 1 }).innerText()).toBe(name);
  expect(await countPixels(page, PALETTES.light.tints[tint])).toBeGreaterThan(20);
}

async function expectWeights(page) {
  await driver.find(page, 'Relu');
  await expect.poll(() => inspector(page).innerText()).toContain('[1.5, 2]');
}

const ODD_NAME = '模型 #1 100%.onnx';
const oddlyNamedFile = ARRIVALS['at a path with spaces, #, % and Chinese'];

const firstRecentLabel = ({ Menu }) =>
  Menu.getApplicationMenu().getMenuItemById('open-recent').submenu.items[0].label;

describe('a model opens', () => {
  test('from the arguments, also as a URL, with its side file', async () => {
    const { page } = await launch([ARRIVALS['as a file:// URL']()]);
    await expectDrawn(page, ODD_NAME);
    await expectWeights(page);
  });

  test('from a second instance, relative to its folder, in a window of its own', async () => {
    const { app, profile } = await launchWith(modelFile('first.onnx'));
    const cwd = path.dirname(modelFile('second.onnx'));
    const opened = app.waitForEvent('window');
    const args = [...driver.electronArguments(profile), 'second.onnx'];
    await promisify(execFile)(driver.ELECTRON, args, { cwd });
    await expectDrawn(await opened, 'second.onnx');
    expect(await titles(app)).toEqual(['first.onnx – Netloupe', 'second.onnx – Netloupe']);
  });

  test('from open-file before the app is ready', async () => {
    const entry = scratchFile(
      'early.mjs',
      `import { app } from 'electron';
       await import(${JSON.stringify(pathToFileURL(path.join(driver.ROOT, 'out/main/main.js')))});
       if (app.isReady()) app.exit(1);
       app.emit('open-file', { preventDefault() {} }, ${JSON.stringify(modelFile('early.onnx'))});`,
    );
    const { app, page } = await launch([], { entry });
    await expectDrawn(page, 'early.onnx');
    expect(await titles(app)).toHaveLength(1);
  });

  test('from open-file, in the empty window, whose page stays', async () => {
    const { app, page } = await launch();
    await until(page, 'empty');
    const states = await driver.recordStates(page);
    await emitOpenFile(app, modelFile('docked.onnx'));
    await expectDrawn(page, 'docked.onnx');
    expect(await states()).toEqual(['loading', 'ready']);
  });

  test('from File > Open, and next time from Open Recent', async () => {
    const first = await launch();
    await until(first.page, 'empty');
    await answerDialogsWith(first.app, oddlyNamedFile());
    await clickMenu(first.app, 'open');
    await expectDrawn(first.page, ODD_NAME);
    await expectWeights(first.page);
    await expect.poll(() => first.app.evaluate(firstRecentLabel)).toContain(ODD_NAME);
    await first.app.close();

    const { app, page } = await launch([], { profile: first.profile });
    const recent = page.getByRole('region', { name: 'Recent files' });
    expect(await recent.innerText()).toContain(ODD_NAME);
    await app.evaluate(({ Menu }) =>
      Menu.getApplicationMenu().getMenuItemById('open-recent').submenu.items[0].click(),
    );
    await expectDrawn(page, ODD_NAME);
  });

  test('from Open Folder, which asks where the folder holds several', async () => {
    const folder = scratchFolder({ 'a.onnx': onnxBytes(RESIDUAL), 'b.onnx': onnxBytes(RESIDUAL) });
    const { app, page } = await launch();
    await answerDialogsWith(app, folder);
    await page.getByRole('button', { name: 'Open Folder…' }).click();
    await page.getByRole('button', { name: /^b\.onnx/ }).click();
    await expectDrawn(page, 'b.onnx');
  });

  test('from a drop on the window, also of an archive', async () => {
    const { app, page } = await launch();
    await until(page, 'empty');
    await driver.dropFiles(page, oddlyNamedFile());
    await expectDrawn(page, ODD_NAME);
    await expectWeights(page);

    const opened = app.waitForEvent('window');
    await driver.dropFiles(page, ARRIVALS['in a tar.gz']());
    await expectDrawn(await opened, 'net.tar.gz');
    await expectWeights(await opened);
  });

  test('from the samples', async () => {
    const { page } = await launch();
    await page.getByRole('button', { name: /^resnet50/ }).click();
    // Its activations are in blocks, and its poolings are not.
    await expectDrawn(page, 'resnet50-narrow.onnx', 'pooling');
  });

  test('at the operation that --select names', async () => {
    const { page } = await launchWith(modelFile('model.onnx'), '--select=main / clip');
    await driver.expectSelected(page, 'main / clip');
  });
});

test('a model has one window, whether it is reached by name, link or folder', async () => {
  const file = modelFile('once.onnx');
  const link = path.join(scratchFolder(), 'link.onnx');
  symlinkOrSkip(file, link);
  const { app } = await launchWith(file);
  for (const target of [file, link]) await emitOpenFile(app, target);
  expect(await titles(app)).toEqual(['once.onnx – Netloupe']);

  await emitOpenFile(app, path.dirname(file));
  await expect.poll(() => titles(app)).toEqual(['once.onnx – Netloupe']);
});

test('bad input names the file and the cause, and leaves other windows alone', async () => {
  const { app, page } = await launchWith(modelFile('good.onnx'));
  const broken = scratchFile('broken.onnx', '<!DOCTYPE html><html><body>Sign in</body></html>');
  const opened = app.waitForEvent('window');
  await emitOpenFile(app, broken);
  const other = await opened;
  await until(other, 'error');
  expect(await other.getByRole('alert').innerText()).toMatch(/broken\.onnx[^]*web page/);
  await expectDrawn(page, 'good.onnx');

  fs.writeFileSync(broken, onnxBytes(RESIDUAL));
  await other.getByRole('button', { name: 'Try Again' }).click();
  await expectDrawn(other, 'broken.onnx');
});

test('a slow load can be cancelled', async () => {
  // Two million empty nodes, which are quick to write and slow to read.
  const nodes = Buffer.alloc(4_000_000, Buffer.from([0x0a, 0x00]));
  const graph = Buffer.concat([Buffer.from([0x3a, 0x80, 0x92, 0xf4, 0x01]), nodes]);
  const slow = scratchFile('slow.onnx', Buffer.concat([onnxBytes(RESIDUAL), graph]));
  const { app, page } = await launch();
  await until(page, 'empty');
  // The page clicks for itself, the moment it can, so that no load can end first.
  await page.evaluate(() => {
    new MutationObserver((_changes, observer) => {
      if (!document.querySelector('progress')) return;
      observer.disconnect();
      window['sawProgress'] = true;
      document.querySelector<HTMLElement>('progress + button').click();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await emitOpenFile(app, slow);
  await page.waitForFunction(() => window['sawProgress']);
  await until(page, 'empty');

  // Had the load gone on, it would hold the window or take it back.
  await emitOpenFile(app, modelFile('next.onnx'));
  await expectDrawn(page, 'next.onnx');
  expect(await titles(app)).toEqual(['next.onnx – Netloupe']);
});

test('a window whose page has crashed says so, and can try again', async () => {
  const { app } = await launchWith(modelFile('model.onnx'));
  const state = () =>
    app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      const isUp = !webContents.isCrashed() && !webContents.isLoading();
      return isUp && webContents.executeJavaScript('document.documentElement.dataset.state');
    });
  await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    webContents.forcefullyCrashRenderer();
    return new Promise((resolve) => webContents.once('did-finish-load', resolve)).then(() => {});
  });
  await expect.poll(state).toBe('error');
  await clickMenu(app, 'reload');
  await expect.poll(state).toBe('ready');
});

describe('a rewritten file', () => {
  test('is reloaded, with the zoom and the selection kept', async () => {
    const file = modelFile('model.onnx');
    const { page } = await launchWith(file, '--select=main / clip');
    await driver.expectSelected(page, 'main / clip');
    await page.keyboard.press('ControlOrMeta+-');
    const before = await camera(page);

    fs.writeFileSync(file, onnxBytes(RESIDUAL.replace('mix:', 'extra: e = Neg(x); mix:')));
    await page.getByRole('contentinfo').getByText('4 operations').waitFor();
    await driver.expectSelected(page, 'main / clip');
    expect(await camera(page)).toEqual(before);
  });

  test('is reloaded too when a missing side file has come', async () => {
    const folder = scratchFolder({ 'model.onnx': onnxWithExternalWeight({ location: 'w.bin' }) });
    const { page } = await launchWith(path.join(folder, 'model.onnx'));
    const warning = page.getByRole('button', { name: '1 warning' });
    await warning.waitFor();
    fs.writeFileSync(path.join(folder, 'w.bin'), Buffer.alloc(8));
    await warning.waitFor({ state: 'detached' });
    await expectDrawn(page, 'model.onnx');
  });

  test('that is broken leaves the model as it was, and says so', async () => {
    const file = modelFile('model.onnx');
    const { page } = await launchWith(file);
    fs.truncateSync(file, 0);
    await page.getByText(/Cannot reload model\.onnx: .*empty/).waitFor();
    await expectDrawn(page, 'model.onnx');
  });
});
