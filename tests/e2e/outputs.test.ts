import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { decoded, namesOf } from '../support/cuts';
import { onnxFile } from '../support/onnx';
import { AFFINE, feed, fetch, op, programBytes, record, variable } from '../support/paddle';
import { scratchFile, scratchFolder } from '../support/scratch';
import { answerDialogsWith, clickMenu, expectSelected, find, inspector } from './app';
import { copied, launchWith, textOf } from './app';

async function saveFromDialog(app, page, target: string) {
  await answerDialogsWith(app, target);
  await page.getByRole('button', { name: 'Save…' }).click();
  await page.getByText(`Saved ${path.basename(target)}.`).waitFor();
  return decoded(fs.readFileSync(target));
}

test('hits, a signature, a header and a part come out of an ONNX model', async () => {
  const file = onnxFile(`
    input x: float32[batch, 2]
    first: a = Neg(x); second: b = Exp(a); third: c = Abs(b); fourth: y = Relu(c); output y`);
  const beside = (name) => path.join(path.dirname(file), name);
  const { app, page } = await launchWith(file);
  const part = page.getByRole('region', { name: 'The part' });

  await clickMenu(app, 'copy-rust');
  await copied(app).toBe('pub fn forward(&self, x: Tensor<B, 2>) -> Tensor<B, 2>');

  await answerDialogsWith(app, beside('names.h'));
  await clickMenu(app, 'save-header');
  await page.getByText('Saved names.h.').waitFor();
  expect(fs.readFileSync(beside('names.h'), 'utf8')).toContain('signature{{"x"}, {"y"}}');

  await find(page, 'op:/Exp|Abs/');
  await page.getByRole('button', { name: 'Copy the Marked Names' }).click();
  await copied(app).toBe('second\nthird');
  await answerDialogsWith(app, beside('hits.csv'));
  await page.getByRole('button', { name: 'Save the Marked as CSV' }).click();
  await page.getByText('Saved hits.csv.').waitFor();
  expect(fs.readFileSync(beside('hits.csv'), 'utf8')).toContain('"third","operation","Abs"');

  await expectSelected(page, 'main / second');
  await clickMenu(app, 'cut-out');
  await textOf(part).toMatch(/^1 operation\b/);
  await page.getByRole('spinbutton').fill('1');
  await textOf(part).toMatch(/^3 operations/);

  await page.getByText('Start and end values').click();
  await page.getByLabel('Start values').fill('nothing');
  await textOf(part).toContain('no value “nothing”');
  expect(await page.getByRole('button', { name: 'Save…' }).isDisabled()).toBe(true);
  await page.getByLabel('Start values').fill('b');
  await textOf(part).toMatch(/^2 operations[^]*batch×2/);
  const anonymize = page.getByRole('checkbox', { name: 'Replace weights and names' });
  await anonymize.check();
  await textOf(part).toContain('Kept: standard operators');
  await anonymize.uncheck();
  const { graph } = await saveFromDialog(app, page, beside('part.onnx'));
  expect(namesOf(graph.node)).toEqual(['third', 'fourth']);
});

test('a Paddle model is converted at the chosen opset', async () => {
  const folder = scratchFolder({
    'm.pdmodel': programBytes(AFFINE),
    'm.pdiparams': Buffer.concat([record([7]), record([1, 2])]),
  });
  const { app, page } = await launchWith(path.join(folder, 'm.pdmodel'));
  await clickMenu(app, 'convert');
  await page.getByText('Every operation has an exact counterpart.').waitFor();
  await page.getByRole('combobox', { name: 'Opset' }).selectOption('13');
  await page.getByRole('region', { name: 'In ONNX opset 13' }).waitFor();
  const { opsetImport } = await saveFromDialog(app, page, path.join(folder, 'm.onnx'));
  expect(Number(opsetImport[0].version)).toBe(13);
});

test('a conversion that is refused leads to what stands in the way', async () => {
  const custom = programBytes({
    vars: [variable('x'), variable('y')],
    ops: [feed('x'), op('gap', { X: 'x' }, { Out: 'y' }), fetch('y')],
  });
  const { app, page } = await launchWith(scratchFile('m.pdmodel', custom));
  await clickMenu(app, 'convert');
  await page.getByText('1 operation cannot be converted').waitFor();
  expect(await page.getByRole('button', { name: 'Save…' }).isDisabled()).toBe(true);
  await page.getByRole('group', { name: 'Obstacles' }).getByRole('button').click();
  await textOf(inspector(page)).toMatch(/^gap[^]*ONNX/);
});
