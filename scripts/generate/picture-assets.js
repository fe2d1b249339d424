import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../setup/process.js';
import { FACES, SUBSETS, fontFolderOf } from './font-metrics.js';

/**
 * Writes what exported pictures need as modules, so that the bundle carries them wherever it runs:
 * the fonts, and the renderer that turns SVG into pixels.
 * @param {string} output
 */
export function writePictureAssets(output) {
  const fonts = Object.values(FACES).flatMap(({ family, name, weight }) => {
    const folder = fontFolderOf(family);
    const ranges = JSON.parse(fs.readFileSync(path.join(folder, '../unicode.json'), 'utf8'));
    return SUBSETS.map((subset) => ({
      family: name,
      weight,
      unicodeRange: ranges[subset],
      data: fs.readFileSync(
        path.join(folder, `${family}-${subset}-${weight}-normal.woff2`),
        'base64',
      ),
    }));
  });
  const renderer = path.join(ROOT, 'node_modules/@resvg/resvg-wasm/index_bg.wasm');
  fs.writeFileSync(path.join(output, 'font-files.json'), JSON.stringify(fonts));
  fs.writeFileSync(
    path.join(output, 'renderer.json'),
    JSON.stringify(fs.readFileSync(renderer, 'base64')),
  );
}
