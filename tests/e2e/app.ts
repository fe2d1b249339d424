// Drives the real app. `npm test` builds it, and provides a runtime and a display.
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication, type Locator, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/scratch';
import { evaluateFromTimers } from './main-process';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const RUNTIME: string = createRequire(import.meta.url)('electron');

/** Set by `npm run test:packaged`. */
const PACKAGE = process.env.NETLOUPE_PACKAGE;
export const ELECTRON = PACKAGE ? path.join(PACKAGE, 'netloupe') : RUNTIME;

export function electronArguments(profile: string, entry = ROOT) {
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = PACKAGE && entry === ROOT ? [] : [entry];
  return [...app, `--user-data-dir=${profile}`, ...sandbox];
}

/** Starts the app with these arguments and a profile of its own; it is closed when the test ends. */
export async function launch(
  args: string[] = [],
  { profile = scratchFolder(), entry = ROOT } = {},
) {
  const app = await _electron.launch({
    // The packaged app runs no code but its own.
    executablePath: entry === ROOT ? ELECTRON : RUNTIME,
    args: [...electronArguments(profile, entry), ...args],
  });
  evaluateFromTimers(app);
  const errors: string[] = [];
  onTestFinished(async () => {
    await app.close();
    expect(errors).toEqual([]);
  });
  const page = await app.firstWindow();
  const watch = (each: Page) => each.on('pageerror', (error) => errors.push(error.message));
  watch(page);
  app.on('window', watch);
  return { app, page, profile };
}

/** The app with one model drawn. */
export async function launchWith(file: string, ...args: string[]) {
  const launched = await launch([file, ...args]);
  await until(launched.page, 'ready');
  return launched;
}

export async function until(page: Page, state: 'empty' | 'loading' | 'ready' | 'error') {
  await page.waitForSelector(`[data-state=${state}]`, { state: 'attached' });
}

/** Gives the function that tells each `data-state` that the page has taken from now on. */
export async function recordStates(page: Page) {
  const states = await page.evaluateHandle(() => {
    const root = document.documentElement;
    const taken = [];
    new MutationObserver(() => taken.push(root.dataset.state)).observe(root, {
      attributeFilter: ['data-state'],
    });
    return taken;
  });
  return () => states.jsonValue();
}

export function titles(app: ElectronApplication) {
  return app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.getTitle())
      .sort(),
  );
}

export async function clickMenu(app: ElectronApplication, id: string) {
  const isEnabled = ({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).enabled;
  await expect.poll(() => app.evaluate(isEnabled, id)).toBe(true);
  await app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id);
}

/** Native dialogs cannot be driven, so those to open and to save are answered at once. */
export function answerDialogsWith(app: ElectronApplication, file: string) {
  return app.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: file });
  }, file);
}

/** Presses this button of every message box. Gives the questions that were asked. */
export function answerQuestionsWith(app: ElectronApplication, button: string) {
  return app.evaluateHandle(({ dialog }, button) => {
    const asked = [];
    dialog.showMessageBox = async (_frame, { message, buttons }) => {
      asked.push(message);
      return { response: buttons.indexOf(button) };
    };
    return asked;
  }, button);
}

/** As macOS reports a double-click, or a drop on the dock icon. */
export function emitOpenFile(app: ElectronApplication, file: string) {
  return app.evaluate(
    ({ app }, file) => app.emit('open-file', { preventDefault() {} }, file),
    file,
  );
}

export async function dropFiles(page: Page, ...files: string[]) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }
}

export async function find(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.insertText(text);
  await page.getByRole('listbox', { name: 'Results' }).getByRole('option').first().waitFor();
  await page.keyboard.press('Enter');
}

export async function pastePath(app: ElectronApplication, page: Page, text: string) {
  await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), text);
  await page.getByRole('searchbox', { name: 'Filter, or paste a structure path' }).selectText();
  await page.keyboard.press('ControlOrMeta+v');
}

export const rowsOf = (page: Page, name: string) =>
  page.getByRole('listbox', { name }).getByRole('option');

/** To expect something of, for as long as it takes to come. */
export const textOf = (locator: Locator) => expect.poll(() => locator.innerText());

export const copied = (app: ElectronApplication) =>
  expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText()));

export const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' });

/** The selection, as each panel shows it. Poll it, since the panels follow a moment later. */
export async function selection(page: Page) {
  const textAt = async (selector: string) =>
    (await page.locator(selector).allInnerTexts()).join().trim();
  return {
    // A row ends in the file's name for it, where that is not all that it says.
    tree: (await textAt('[role=treeitem][aria-selected=true] bdi')).split(',').at(-1),
    crumb: await textAt('[aria-label=Breadcrumb] [aria-current] bdi'),
    path: await textAt('section[aria-label="Structure path"] p'),
  };
}

export async function expectSelected(page: Page, path: string) {
  await expect.poll(async () => (await selection(page)).path).toBe(path);
}
