import fs from 'node:fs';
import path from 'node:path';
import * as fontkit from 'fontkit';
import subsetFont from 'subset-font';
import { ROOT } from '../setup/process.js';

const SCRIPTS = ['latin', 'latin-ext', 'cyrillic', 'greek', 'vietnamese'];

/** Fontsource's files lack these, so every face takes them from the whole of Inter. */
const SYMBOLS = '←→↔⇄⇒≈≠≤≥∞∑√';

const FACES = {
  regular: { id: 'inter', family: 'Inter', weight: 400, symbolsFrom: 'Regular' },
  bold: { id: 'inter', family: 'Inter', weight: 600, symbolsFrom: 'SemiBold' },
  mono: { id: 'jetbrains-mono', family: 'JetBrains Mono', weight: 400, symbolsFrom: 'Regular' },
};

/**
 * @typedef {typeof FACES.regular} Face
 * @typedef {{ unicodeRange: string, data: Buffer }} Subset
 */

/**
 * Writes the advance of each character in ems, so that the layout can measure text without a
 * browser; the fonts as a module, for exported pictures; and the symbols' fonts for the window.
 * @param {string} output
 */
export async function writeFonts(output) {
  /** @type {(name: string, content: string | Buffer) => void} */
  const write = (name, content) => fs.writeFileSync(path.join(output, name), content);
  /** @type {Record<string, Record<number, number>>} */
  const metrics = {};
  const files = [];
  const styles = [];
  for (const [name, face] of Object.entries(FACES)) {
    const { family, weight } = face;
    const symbols = await symbolsOf(face);
    const subsets = [...scriptsOf(face), symbols];
    metrics[name] = advancesOf(subsets);
    for (const { unicodeRange, data } of subsets) {
      files.push({ family, weight, unicodeRange, data: data.toString('base64') });
    }
    write(`symbols-${name}.woff2`, symbols.data);
    styles.push(
      `@font-face{font-family:'${family}';font-weight:${weight};unicode-range:${symbols.unicodeRange};src:url(./symbols-${name}.woff2)}`,
    );
  }
  write('font-metrics.json', JSON.stringify(metrics));
  write('font-files.json', JSON.stringify(files));
  write('symbols.css', styles.join('\n'));
}

/** @type {(face: Face) => Subset[]} */
function scriptsOf({ id, weight }) {
  const folder = path.join(ROOT, 'node_modules/@fontsource', id);
  const ranges = JSON.parse(fs.readFileSync(path.join(folder, 'unicode.json'), 'utf8'));
  return SCRIPTS.map((script) => ({
    unicodeRange: ranges[script],
    data: fs.readFileSync(path.join(folder, `files/${id}-${script}-${weight}-normal.woff2`)),
  }));
}

/** @type {(face: Face) => Promise<Subset>} */
async function symbolsOf({ symbolsFrom }) {
  const file = path.join(ROOT, `node_modules/inter-ui/web/Inter-${symbolsFrom}.woff2`);
  const data = await subsetFont(fs.readFileSync(file), SYMBOLS, { noLayoutClosure: true });
  const points = fontOf(data).characterSet.filter((point) =>
    SYMBOLS.includes(String.fromCodePoint(point)),
  );
  return {
    unicodeRange: points.map((point) => `U+${point.toString(16).toUpperCase()}`).join(),
    data,
  };
}

/** @param {readonly Subset[]} subsets */
function advancesOf(subsets) {
  /** @type {Record<number, number>} */
  const advances = {};
  for (const font of subsets.map(({ data }) => fontOf(data))) {
    for (const codePoint of font.characterSet) {
      const advance = font.glyphForCodePoint(codePoint).advanceWidth / font.unitsPerEm;
      advances[codePoint] ??= Number(advance.toFixed(4));
    }
  }
  return advances;
}

/** @param {Buffer} data */
function fontOf(data) {
  return /** @type {fontkit.Font} */ (fontkit.create(data));
}
