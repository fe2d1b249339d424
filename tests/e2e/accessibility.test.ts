// Runs axe-core on each panel and dialog. Only contrast depends on the theme.
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { kernel, profileText } from '../support/overlays';
import { AFFINE, programBytes } from '../support/paddle';
import { scratchFile } from '../support/scratch';
import {
  answerDialogsWith,
  clickMenu,
  dropFiles,
  emitOpenFile,
  find,
  launch,
  rowsOf,
  until,
} from './app';
import { RESIDUAL, modelFile } from './models';

/** The unused weight is a finding. */
const MODEL = `${RESIDUAL}; weight spare: float32[2]`;

/** Gives a function that checks a part of the page, and adds what it finds to `violations`. */
async function auditor(page, violations: string[]) {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.evaluate(axe.source);
  return async (name: string, selector = 'html') => {
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.waitForSelector(`[data-theme=${colorScheme}]`, { state: 'attached' });
      // A tooltip comes and goes with the pointer, and lies outside all landmarks by design.
      const context = { include: selector, exclude: '[role=tooltip]' };
      const options = {
        resultTypes: ['violations'],
        ...(colorScheme === 'dark' && { runOnly: 'color-contrast' }),
      };
      const found = await page.evaluate(
        async ([context, options]) => (await window['axe'].run(context, options)).violations,
        [context, options],
      );
      for (const { id, nodes } of found)
        violations.push(
          `${name}, ${colorScheme}, ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
        );
    }
  };
}

test(
  'no panel or dialog breaks a rule of accessibility, in either theme',
  { timeout: 180_000 },
  async () => {
    const violations = [];
    const { app, page } = await launch();
    await until(page, 'empty');
    const audit = await auditor(page, violations);
    await audit('welcome');

    await emitOpenFile(app, modelFile('model.onnx', MODEL));
    await until(page, 'ready');
    await dropFiles(page, scratchFile('profile.json', profileText([kernel('clip', 'Relu', 9)])));
    await rowsOf(page, 'Top list').first().waitFor();
    await find(page, 'mix');
    await page.getByRole('img', { name: 'Histogram' }).waitFor();
    await audit('window');

    const ANSWERS = '[aria-label=Answers]';
    for (const selector of [ANSWERS, '[aria-label=Sidebar]']) {
      for (const tab of await page
        .locator(selector)
        .getByRole('tab', { selected: false })
        .allInnerTexts()) {
        await page.getByRole('tab', { name: new RegExp(`^${tab.split(/\s/)[0]}`) }).click();
        await audit(tab, selector);
      }
    }
    await clickMenu(app, 'run-model');
    await page.getByRole('button', { name: 'Clear', exact: true }).waitFor();
    await audit('run', ANSWERS);
    await clickMenu(app, 'show-memory');
    await page.getByText('Live bytes along the run').waitFor();
    await audit('memory', ANSWERS);

    await page.keyboard.press('ControlOrMeta+f');
    await rowsOf(page, 'Results').first().waitFor();
    await audit('search', 'search');
    await page.keyboard.press('Escape');

    const auditDialog = async (name) => {
      await page.getByRole('dialog').waitFor();
      await audit(name, 'dialog[open]');
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
    };
    await page.getByRole('button', { name: 'Values' }).click();
    await page.getByRole('gridcell').first().waitFor();
    await auditDialog('tensor');
    for (const id of [
      'command-palette',
      'show-keys',
      'export-picture',
      'cut-out',
      'set-sizes',
      'set-metadata',
    ]) {
      await clickMenu(app, id);
      await auditDialog(id);
    }

    const inNewWindow = async (open) => {
      const [other] = await Promise.all([app.waitForEvent('window'), open()]);
      await other.waitForSelector('[data-state=ready], [data-state=error]', { state: 'attached' });
      return { other, audit: await auditor(other, violations) };
    };
    await answerDialogsWith(app, modelFile('after.onnx', MODEL.replace('Relu', 'Tanh')));
    const compared = await inNewWindow(() => clickMenu(app, 'compare'));
    await compared.other.getByRole('region', { name: 'Summary' }).waitFor();
    await compared.audit('changes', ANSWERS);

    const paddle = await inNewWindow(() =>
      emitOpenFile(app, scratchFile('m.pdmodel', programBytes(AFFINE))),
    );
    await paddle.other.getByRole('button', { name: 'Convert to ONNX…' }).click();
    await paddle.other.getByRole('combobox', { name: 'Opset' }).waitFor();
    await paddle.audit('conversion', 'dialog[open]');

    const broken = await inNewWindow(() =>
      emitOpenFile(app, scratchFile('broken.onnx', 'no model')),
    );
    await broken.audit('failure');

    expect(violations).toEqual([]);
  },
);
