// Times the real app: from "open this file" to the picture, Expand All, and the frames of a zoom.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import { evaluateFromTimers } from '../e2e/main-process';
import type { Geometry } from '../../electron/export/picture/geometry';
import type { Bench } from './suite';
import { median, type Figures } from './trials';

/** Time for the spare worker to start, as it has by when a user picks a file. */
const SETTLING = 1000;

/** Starts the app with a new profile in this folder. */
export function launchApp(folder: string, ...files: string[]) {
  return launch('.', fs.mkdtempSync(path.join(folder, 'profile-')), files);
}

function launch(entry: string, profile: string, files: string[]) {
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return _electron
    .launch({
      executablePath: createRequire(import.meta.url)('electron'),
      args: [entry, `--user-data-dir=${profile}`, ...sandbox, ...files],
    })
    .then(evaluateFromTimers);
}

/** The time from starting Electron on `entry` until its page is ready. */
export async function coldStart(entry: string, profile: string, ...files: string[]) {
  const start = performance.now();
  const app = await launch(entry, profile, files);
  try {
    const page = await app.firstWindow();
    await page.waitForFunction(() => document.documentElement.dataset.state === 'ready');
    return performance.now() - start;
  } finally {
    await app.close();
  }
}

type Trial = (app: ElectronApplication, page: Page, file: string) => Promise<Figures>;

/** Carries a trial out in an empty window that has settled. */
export async function inWindow(
  trial: Trial,
  file: string,
  { folder, limit }: Bench,
): Promise<Figures> {
  const app = await launchApp(folder);
  async function measure() {
    const page = await app.firstWindow();
    await page.waitForSelector('[data-state=empty]', { state: 'attached' });
    await delay(SETTLING);
    return trial(app, page, file);
  }
  const late = delay(limit * 1000, { failure: `over ${limit} s` }, { ref: false });
  const measured = measure().catch((error) => ({ failure: error.message.split('\n')[0] }));
  const figures = await Promise.race([measured, late]);
  // A window that is still busy would not close when asked.
  if ('failure' in figures) app.process().kill('SIGKILL');
  else await app.close();
  return figures;
}

export async function opening(app: ElectronApplication, page: Page, file: string) {
  const open = await untilDrawn(page, () =>
    app.evaluate(({ app }, file) => app.emit('open-file', { preventDefault() {} }, file), file),
  );
  return { open };
}

/** Clicks on a closed group as soon as the panels are there, and then opens it. */
export function clickingAndUnfolding({ boxes }: Geometry): Trial {
  const frames = new Set(boxes.map(({ parent }) => parent));
  const closed = boxes.find(({ id, kind }) => kind === 'group' && !frames.has(id));
  return async (app, page, file) => {
    // A fold would otherwise count as drawn only after its animation.
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await opening(app, page, file);
    await page.getByRole('treeitem').first().waitFor();
    const click = await page.evaluate(async (box) => {
      const canvas = document.querySelector('main canvas');
      const { left, top } = canvas.getBoundingClientRect();
      const [x, y] = canvas.__zoom.apply([box.x + box.width / 2, box.y + box.height / 2]);
      const start = performance.now();
      canvas.dispatchEvent(
        new MouseEvent('click', { clientX: left + x, clientY: top + y, bubbles: true }),
      );
      while (!document.querySelector('section[aria-label="Structure path"] p')?.textContent) {
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    }, closed);
    return { click, fold: await untilDrawn(page, () => page.keyboard.press('Enter')) };
  };
}

export async function expandingAndZooming(app: ElectronApplication, page: Page, file: string) {
  const { open } = await opening(app, page, file);
  const firstFrames = await zoomFrames(page);
  const memory = await peakMemory(app);
  const expand = await untilDrawn(page, () =>
    app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('expand-all').click()),
  );
  const frames = await zoomFrames(page);
  return {
    open,
    memory,
    firstFrame: median(firstFrames),
    expand,
    frame: median(frames),
    slowestFrame: Math.max(...frames),
    expandedMemory: await peakMemory(app),
  };
}

/** The time from `action` until the page has turned ready and painted. */
async function untilDrawn(page: Page, action: () => Promise<unknown>) {
  const watch = await page.evaluateHandle(() => ({
    outcome: new Promise((resolve) => {
      new MutationObserver(([{ target }]) => {
        const { state } = target.dataset;
        if (state !== 'loading') requestAnimationFrame(() => setTimeout(resolve, 0, state));
      }).observe(document.documentElement, { subtree: true, attributeFilter: ['data-state'] });
    }),
  }));
  const start = performance.now();
  await action();
  const state = await watch.evaluate(({ outcome }) => outcome);
  if (state !== 'ready') throw new Error('the window shows no picture');
  return performance.now() - start;
}

/** Zooms all the way out and back in, so as to pass through every level of detail. */
function zoomFrames(page: Page) {
  return page.evaluate(async () => {
    const canvas = document.querySelector('main canvas');
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const pointer = { clientX: x + width / 2, clientY: y + height / 2, ctrlKey: true };
    const times = [];

    /** Whether the scale, which d3 keeps on the element, has changed. */
    async function step(deltaY: number) {
      const [scale, start] = [canvas.__zoom.k, performance.now()];
      canvas.dispatchEvent(new WheelEvent('wheel', { deltaY, cancelable: true, ...pointer }));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      if (canvas.__zoom.k === scale) return false;
      times.push(performance.now() - start);
      return true;
    }

    while (await step(100));
    while (canvas.__zoom.k < 1 && (await step(-100)));
    if (times.length === 0) throw new Error('the wheel does not zoom');
    return times;
  });
}

async function peakMemory(app: ElectronApplication) {
  const metrics = await app.evaluate(({ app }) => app.getAppMetrics());
  return metrics.reduce((sum, { memory }) => sum + memory.peakWorkingSetSize * 1024, 0);
}
