// Drives the app as it is released. Its fuses shut Node's inspector, so only its pages are reached.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { packagedFolder } from '../../scripts/package/builder.js';
import { scratchFolder } from '../support/scratch';

export const PACKAGE = packagedFolder();
export const WRAPPER = path.join(PACKAGE, 'bin/netloupe');
export const SANDBOX = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export async function launchPackaged(args: string[], { profile = scratchFolder(), env = {} } = {}) {
  const switches = [`--user-data-dir=${profile}`, '--remote-debugging-port=0', ...SANDBOX];
  const app = spawn(path.join(PACKAGE, 'netloupe'), [...switches, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    detached: true,
  });
  const ended = once(app, 'exit');
  onTestFinished(async () => {
    // With its helpers, which would go on writing to the profile while that is removed.
    if (app.exitCode === null && app.signalCode === null) process.kill(-app.pid, 'SIGKILL');
    await ended;
  });

  let log = '';
  const address = await new Promise<string>((resolve, reject) => {
    void ended.then(() => reject(new Error(`The app ended: ${log}`)));
    app.stderr.on('data', (chunk) => {
      const found = /DevTools listening on (\S+)\n/.exec((log += chunk));
      if (found) resolve(found[1]);
    });
  });
  const browser = await chromium.connectOverCDP(address);
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  return {
    page,
    log: () => log,
    /** Closes the window, and with it the app. */
    async close() {
      await page.evaluate(() => void setTimeout(() => window.close()));
      await ended;
    },
  };
}
