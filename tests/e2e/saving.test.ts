import fs from 'node:fs';
import path from 'node:path';
import type { ElectronApplication } from 'playwright-core';
import { expect, test } from 'vitest';
import { heavyOnnx, writeSparse } from '../support/heavy-onnx';
import { onnxBytes } from '../support/onnx';
import { scratchFolder } from '../support/scratch';
import { answerDialogsWith, answerQuestionsWith, clickMenu, emitOpenFile, find } from './app';
import { launchWith, titles, until } from './app';

/** Starts a save that lasts until the returned function names its file. */
async function beginSave(app: ElectronApplication) {
  const held = await app.evaluateHandle(({ dialog }) => {
    const held = { answer: undefined };
    dialog.showSaveDialog = () => new Promise((resolve) => (held.answer = resolve));
    return held;
  });
  await clickMenu(app, 'save-header');
  await expect.poll(() => held.evaluate(({ answer }) => answer !== undefined)).toBe(true);
  return (filePath: string) =>
    app.evaluate((_, { held, filePath }) => held.answer({ filePath }), { held, filePath });
}

const closeWindow = (app: ElectronApplication, name: string) =>
  app.evaluate(({ BrowserWindow }, name) => {
    BrowserWindow.getAllWindows()
      .find((window) => window.getTitle().startsWith(name))
      .close();
  }, name);

test('a reload waits for a save, and closing or quitting asks first', async () => {
  const folder = scratchFolder({ 'm.onnx': onnxBytes('input x; y = Relu(x); output y') });
  const at = (name: string) => path.join(folder, name);
  const { app, page } = await launchWith(at('m.onnx'));

  let endSave = await beginSave(app);
  fs.writeFileSync(at('m.onnx'), onnxBytes('input later; y = Relu(later); output y'));
  await page.getByText('Waiting until the file is saved…').waitFor();
  await endSave(at('first.h'));
  await page.getByText('Reloaded m.onnx.').waitFor();
  expect(fs.readFileSync(at('first.h'), 'utf8')).toContain('{"x"}');

  endSave = await beginSave(app);
  const asked = await answerQuestionsWith(app, 'Cancel');
  await closeWindow(app, 'm.onnx');
  // A window hears of its closing a moment later.
  const question = 'A file is still being saved.';
  await expect.poll(() => asked.jsonValue()).toEqual([question]);
  await app.evaluate(({ app }) => app.quit());
  await expect.poll(() => asked.jsonValue()).toEqual([question, question]);

  // A save that fails keeps the window open, and its error outlasts the reload.
  const askedAgain = await answerQuestionsWith(app, 'Close When Saved');
  await closeWindow(app, 'm.onnx');
  await expect.poll(() => askedAgain.jsonValue()).toHaveLength(1);
  fs.writeFileSync(at('m.onnx'), onnxBytes('input last; y = Relu(last); output y'));
  await page.getByText('Waiting until the file is saved…').waitFor();
  await endSave(at('m.onnx'));
  await page.getByText('last', { exact: true }).first().waitFor();
  await page.getByText('which is never changed').waitFor();

  writeSparse(at('heavy.onnx'), heavyOnnx(1, 2 ** 30));
  endSave = await beginSave(app);
  await closeWindow(app, 'm.onnx');
  await expect.poll(() => askedAgain.jsonValue()).toHaveLength(2);
  const opened = app.waitForEvent('window');
  await emitOpenFile(app, at('heavy.onnx'));
  const heavy = await opened;
  await endSave(at('second.h'));
  await expect.poll(() => titles(app)).toEqual(['heavy.onnx – Netloupe']);
  expect(fs.readFileSync(at('second.h'), 'utf8')).toContain('{"last"}');

  const out = scratchFolder({ 'w.npy': 'old' });
  await until(heavy, 'ready');
  await find(heavy, 'w0');
  await answerDialogsWith(app, path.join(out, 'w.npy'));
  await answerQuestionsWith(app, 'Stop and Quit');
  await app.evaluate(({ app }, out) => {
    const watcher = process.getBuiltinModule('node:fs').watch(out, () => {
      watcher.close();
      app.quit();
    });
  }, out);
  const ended = app.waitForEvent('close');
  await heavy.getByRole('button', { name: 'Save .npy' }).click();
  await ended;
  expect(fs.readdirSync(out)).toEqual(['w.npy']);
  expect(fs.readFileSync(path.join(out, 'w.npy'), 'utf8')).toBe('old');
});
