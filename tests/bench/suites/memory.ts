// Whether the app gives back what a model took, when its window closes.
import { setTimeout as delay } from 'node:timers/promises';
import type { ElectronApplication } from 'playwright-core';
import { formatBytes } from '../../../electron/contract/wording';
import { realModels } from '../models';
import type { Bench, Suite } from '../suite';
import { cell, table, times } from '../table';
import { launchApp } from '../window';

const [EARLY_ROUND, LAST_ROUND] = [5, 50];

/** Holds a window open, since the app ends with its last one. */
const BYSTANDER = 'resources/samples/unet-narrow.onnx';

/** Time for the closed window's process to end, and for the next spare worker to warm up. */
const SETTLING = 6000;

async function openAndClose(app: ElectronApplication, file: string) {
  const [page] = await Promise.all([
    app.waitForEvent('window'),
    app.evaluate(({ app }, file) => app.emit('open-file', { preventDefault() {} }, file), file),
  ]);
  await page.waitForSelector('[data-state=ready]', { state: 'attached' });
  // A page closes before its window does, and until then the window still answers for the file.
  const frame = await app.browserWindow(page);
  await frame.evaluate(
    (each) => new Promise((closed) => each.once('closed', () => closed(true)).close()),
  );
  await frame.dispose();
}

/** What all of the app's processes hold. No garbage collection is forced. */
async function settledMemory(app: ElectronApplication) {
  await delay(SETTLING);
  const metrics = await app.evaluate(({ app }) => app.getAppMetrics());
  return metrics.reduce((sum, { memory }) => sum + memory.workingSetSize * 1024, 0);
}

async function reopen(file: string, folder: string) {
  const app = await launchApp(folder, BYSTANDER);
  try {
    await (await app.firstWindow()).waitForSelector('[data-state=ready]', { state: 'attached' });
    const before = await settledMemory(app);
    let early = NaN;
    for (let round = 1; round <= LAST_ROUND; round++) {
      await openAndClose(app, file);
      if (round === EARLY_ROUND) early = await settledMemory(app);
    }
    const last = await settledMemory(app);
    return { before, early, last, growth: last / early };
  } finally {
    await app.close();
  }
}

async function run(bench: Bench) {
  const models = realModels();
  const subject = models.find(({ name }) => name === 'llama-10k.onnx') ?? models.at(-1);
  if (!bench.window || !bench.wants(subject.name)) return '';
  const file = subject.file(bench.folder);
  const figures = await bench.repeat(subject.name, 'reopen', () => reopen(file, bench.folder));
  const memories = ['before', 'early', 'last'].map((key) => cell(figures, key, formatBytes));
  return table(
    'Opening and closing a model',
    ['Model', 'Before', `After ${EARLY_ROUND} times`, `After ${LAST_ROUND}`, 'Growth'],
    [[subject.name, ...memories, cell(figures, 'growth', times)]],
    'at most 1.10×',
  );
}

export default { cases: {}, run } satisfies Suite;
