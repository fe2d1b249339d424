import fs from 'node:fs';
import path from 'node:path';
import * as fontkit from 'fontkit';
import { ROOT } from '../setup/process.js';

export const SUBSETS = ['latin', 'latin-ext', 'cyrillic', 'greek', 'vietnamese'];

export const FACES = {
  regular: { family: 'inter', name: 'Inter', weight: 400 },
  bold: { family: 'inter', name: 'Inter', weight: 600 },
  mono: { family: 'jetbrains-mono', name: 'JetBrains Mono', weight: 400 },
};

/**
 * Writes the advance of each character of the bundled fonts, in ems, so that the layout can
 * measure text without a browser.
 * @param {string} output
 */
export function writeFontMetrics(output) {
  const faces = Object.entries(FACES).map(([name, face]) => [name, advancesOf(face)]);
  fs.writeFileSync(
    path.join(output, 'font-metrics.json'),
    JSON.stringify(Object.fromEntries(faces)),
  );
}

/** @param {string} family */
export function fontFolderOf(family) {
  return path.join(ROOT, 'node_modules/@fontsource', family, 'files');
}

/** @param {{ family: string, weight: number }} face */
function advancesOf({ family, weight }) {
  const folder = fontFolderOf(family);
  /** @type {Record<number, number>} */
  const advances = {};
  for (const subset of SUBSETS) {
    const file = path.join(folder, `${family}-${subset}-${weight}-normal.woff`);
    const font = /** @type {fontkit.Font} */ (fontkit.create(fs.readFileSync(file)));
    for (const codePoint of font.characterSet) {
      const advance = font.glyphForCodePoint(codePoint).advanceWidth / font.unitsPerEm;
      advances[codePoint] ??= Number(advance.toFixed(4));
    }
  }
  return advances;
}
