import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../setup/process.js';

/**
 * Writes the renderer that turns SVG into pixels as a module, so that the bundle carries it.
 * @param {string} output
 */
export function writeRenderer(output) {
  const renderer = path.join(ROOT, 'node_modules/@resvg/resvg-wasm/index_bg.wasm');
  fs.writeFileSync(
    path.join(output, 'renderer.json'),
    JSON.stringify(fs.readFileSync(renderer, 'base64')),
  );
}
