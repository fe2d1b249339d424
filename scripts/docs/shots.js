// The pictures of the README and docs/recipes.md, each with the steps that lead to it.
import { floatResNet, overflowingMlps, quantizedResNet, revisedResNet, sample } from './models.js';

/**
 * @import { Page } from 'playwright-core'
 * @import { Settings } from '../../electron/contract/settings.js'
 *
 * @typedef {object} Shot
 * @property {(write: (name: string, bytes: Uint8Array) => string) => string[]} files Two are compared.
 * @property {Partial<Settings>} settings
 * @property {(page: Page) => Promise<void>} steps
 */

/** What ONNX Runtime reports when the BERT sample is given 100 tokens. */
const RUNTIME_ERROR =
  "Non-zero status code returned while running Add node. Name:'/embeddings/Add_1' Status Message: " +
  'Attempting to broadcast an axis by a dimension other than 1. 64 by 100';

/** @type {Partial<Settings>} */
const RECIPE = {
  theme: 'light',
  windowWidth: 1240,
  windowHeight: 820,
  answersHeight: 260,
  showsSidebar: false,
  showsMinimap: false,
};

/** @param {Page} page @param {string} text */
async function goTo(page, text) {
  await page.keyboard.press('ControlOrMeta+g');
  await page.keyboard.insertText(text);
  await page.keyboard.press('Enter');
  await page.getByRole('region', { name: 'Structure path' }).waitFor();
}

/** Goes to a path, and leaves no trace of it in the box. @param {Page} page @param {string} path */
async function select(page, path) {
  await goTo(page, path);
  const box = page.getByRole('searchbox', { name: 'Filter, or paste a structure path' });
  await box.clear();
  await box.blur();
}

/** @param {Page} page @param {'tab' | 'button'} role @param {string} name */
const click = (page, role, name) => page.getByRole(role, { name }).first().click();

/** @type {Record<string, Shot>} */
export const SHOTS = {
  onnx: {
    files: () => [sample('bert-1k.onnx')],
    settings: { theme: 'light', showsMinimap: false },
    async steps(page) {
      await select(page, 'main_graph / layer.0–11 / layer.0 / attention');
      await page.keyboard.press('ControlOrMeta+9');
    },
  },
  coreml: {
    files: () => [sample('transformer.mlpackage')],
    settings: { theme: 'dark', showsMinimap: false },
    steps: (page) => select(page, 'program / prefill / block / linear_7_cast_fp16'),
  },
  error: {
    files: () => [sample('bert-1k.onnx')],
    settings: { ...RECIPE, showsSidebar: true, sidebarWidth: 270, answersHeight: 240 },
    async steps(page) {
      await goTo(page, RUNTIME_ERROR);
      await click(page, 'tab', 'Shapes');
      await page.getByRole('textbox', { name: 'sequence' }).fill('100');
      await page.keyboard.press('Enter');
      await page.getByRole('status', { name: 'Conflicts' }).waitFor();
    },
  },
  nan: {
    files: (write) => [write('fp16.onnx', overflowingMlps())],
    settings: RECIPE,
    async steps(page) {
      await click(page, 'tab', 'Run');
      await page.getByRole('button', { name: 'Run', exact: true }).last().click();
      await click(page, 'button', 'Go to the first NaN or Inf');
    },
  },
  int8: {
    files: (write) => [write('float.onnx', floatResNet()), write('int8.onnx', quantizedResNet())],
    settings: { ...RECIPE, answersHeight: 320 },
    async steps(page) {
      await click(page, 'tab', 'Run');
      await click(page, 'button', 'Run Both');
      await click(page, 'button', 'Go to where they part');
      await page.getByRole('complementary', { name: 'Inspector' }).getByText('Relu_output').click();
    },
  },
  'neural-engine': {
    files: () => [sample('transformer.mlpackage')],
    settings: RECIPE,
    async steps(page) {
      await click(page, 'tab', 'Checks');
      await page.getByLabel('Check for').selectOption('neural-engine');
      await page.getByRole('listbox', { name: 'Findings' }).getByText('int32').click();
    },
  },
  changes: {
    files: (write) => [write('v1.onnx', floatResNet()), write('v2.onnx', revisedResNet())],
    settings: RECIPE,
    async steps(page) {
      await page.getByRole('region', { name: 'Summary' }).getByText('weights changed').waitFor();
      await page.keyboard.press('F7');
    },
  },
};
