import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { _electron } from 'playwright-core';
import { PNG } from 'pngjs';
import { ROOT, isRoot } from '../setup/process.js';
import { SHOTS } from './shots.js';

/** @import { Page } from 'playwright-core' */

const [executablePath, ...names] = process.argv.slice(2);

/** @param {Page} page @param {string[]} files */
async function drop(page, files) {
  await page.waitForSelector('[data-state=empty]', { state: 'attached' });
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }
  await page.waitForSelector('[data-state=ready]', { state: 'attached' });
}

/** Waits until the camera has stopped and the analyses have filled the panels. @param {Page} page */
async function stillPicture(page) {
  let previous = await page.screenshot();
  for (;;) {
    await page.waitForTimeout(1500);
    const current = await page.screenshot();
    if (current.equals(previous)) return current;
    previous = current;
  }
}

/** Flat colours compress best without a filter. @param {Buffer} png */
const recompress = (png) =>
  PNG.sync.write(PNG.sync.read(png), { colorType: 2, filterType: 0, deflateStrategy: 0 });

for (const name of names.length > 0 ? names : Object.keys(SHOTS)) {
  const shot = SHOTS[name];
  if (!shot) throw new Error(`“${name}” is none of ${Object.keys(SHOTS).join(', ')}`);

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-'));
  /** @param {string} file @param {string | Uint8Array} content */
  const write = (file, content) => {
    fs.writeFileSync(path.join(folder, file), content);
    return path.join(folder, file);
  };
  write('settings.json', JSON.stringify({ version: 1, ...shot.settings }));
  const files = shot.files(write);
  // Text with coloured fringes looks wrong once a page scales the picture.
  const switches = [`--user-data-dir=${folder}`, '--disable-lcd-text'];
  const args = [ROOT, ...switches, ...(isRoot ? ['--no-sandbox'] : [])];
  const app = await _electron.launch({ executablePath, args });
  try {
    const page = await app.firstWindow();
    await drop(page, files);
    await shot.steps(page);
    await page.mouse.move(0, 0);
    const picture = recompress(await stillPicture(page));
    fs.writeFileSync(path.join(ROOT, 'docs/images', `${name}.png`), picture);
  } finally {
    await app.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
