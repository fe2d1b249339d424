import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { PALETTES } from '../../electron/contract/picture/palette';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { fontsFor, loadFontFiles } from '../../electron/export/picture/fonts';
import { loadRenderer, writePng } from '../../electron/export/picture/png';
import { posterOf } from '../../electron/export/picture/poster';
import { bareSvg } from '../../electron/export/picture/svg';
import { finish } from '../../electron/model/job';
import { inContext, drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';

const MODEL =
  'input x: float32[1, 2]; weight w: float32[2, 3]; a = MatMul(x, w); y = Relu(a); output y';

async function svgOf(document, more = {}) {
  const request = {
    what: 'picture',
    kind: 'svg',
    view: document.api.diagram.firstView(),
    scheme: 'light',
    ...more,
  };
  return Buffer.from(await runInTurns(document.api.outputs.picture(request))).toString();
}

const textsOf = (svg: string) =>
  [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map(([, text]) => text);

async function pngOf(poster, options) {
  const parts = [];
  const tools = { renderer: await loadRenderer(), fonts: await loadFontFiles() };
  finish(writePng(poster, tools, options, (bytes) => parts.push(bytes)));
  return PNG.sync.read(Buffer.concat(parts));
}

test("a model's text stays text in the SVG", async () => {
  const svg = await svgOf(
    onnxDocument('input "</text><script>"; y = Relu("</text><script>"); output y'),
  );
  expect(textsOf(svg)).toContain('&lt;/text&gt;&lt;script&gt;');
  expect(svg).not.toContain('<script');
});

test('an SVG holds the fonts for the scripts that it uses, and refers to nothing outside', async () => {
  const facesOf = (svg) => svg.match(/@font-face/g).length;
  const latin = await svgOf(onnxDocument(MODEL));
  expect(facesOf(latin)).toBe(3);
  expect(facesOf(await svgOf(onnxDocument(MODEL.replaceAll(/\bx\b/g, 'вход'))))).toBe(6);
  expect(latin).not.toMatch(/href|url\((?!data:)/);
});

test.each(['regular', 'bold', 'mono'])(
  'a PNG has its own glyph for each symbol in %s',
  async (face) => {
    const [Renderer, fonts] = [await loadRenderer(), await loadFontFiles()];
    const area = { x: 0, y: 0, width: 40, height: 20 };
    // The last is in no font, and shows what a missing glyph looks like.
    const images = [...'≥≤≈≠→×\u{10fffd}'].map((symbol) => {
      const text = `1${symbol}`;
      const marks = [{ text, markup: `<text class="${face}" y="15">${text}</text>` }];
      const { used, isLacking } = fontsFor(marks, fonts);
      const fontBuffers = used.map(({ data }) => Buffer.from(data, 'base64'));
      const svg = bareSvg({ area, background: 'white', marks }, 1);
      const { pixels } = new Renderer(svg, { font: { fontBuffers } }).render();
      return { isLacking, pixels: Buffer.from(pixels).toString('hex') };
    });
    expect(images.filter(({ isLacking }) => isLacking)).toEqual(images.slice(-1));
    expect(new Set(images.map(({ pixels }) => pixels)).size).toBe(images.length);
  },
);

test('a coloured picture brings its figures, its inferred types and its legend', async () => {
  const document = inContext(onnxDocument(MODEL), { types: NO_ASSUMPTIONS, cost: NO_ASSUMPTIONS });
  const texts = textsOf(await svgOf(document, { colouring: 'macs' }));
  expect(texts).toEqual(expect.arrayContaining(['6 · 100%', 'f32 1×3', 'MACs', 'to 6']));
});

test('a crop leaves out what is not in it', async () => {
  const document = onnxDocument(MODEL);
  const { boxes, strings } = drawPicture(document);
  const box = boxes.title.indexOf(strings.indexOf('Relu'));
  const crop = {
    x: boxes.x[box],
    y: boxes.y[box],
    width: boxes.width[box],
    height: boxes.height[box],
  };
  expect(textsOf(await svgOf(document, { crop }))).toEqual(['Relu']);
});

test('a PNG made of tiles has no seams', async () => {
  const poster = finish(posterOf(drawPicture(onnxDocument(MODEL)), PALETTES.dark));
  const whole = await pngOf(poster, { scale: 2 });
  const tiled = await pngOf(poster, { scale: 2, tileWidth: 150, bandPixels: 100 * whole.width });
  expect([tiled.width, tiled.height]).toEqual([2 * poster.area.width, 2 * poster.area.height]);

  const pixels = new Uint32Array(new Uint8Array(tiled.data).buffer);
  const textColour = Buffer.from(`${PALETTES.dark.text.slice(1)}ff`, 'hex').readUInt32LE();
  expect(pixels.filter((pixel) => pixel === textColour).length).toBeGreaterThan(100);
  const differences = whole.data.map((channel, i) => Math.abs(channel - tiled.data[i]));
  // A curve that is cut at a tile's edge is smoothed a little differently.
  expect(differences.filter((difference) => difference > 40)).toHaveLength(0);
});

test('an image that nothing could open is refused, with the way out', async () => {
  const poster = {
    area: { x: 0, y: 0, width: 5000, height: 900_000 },
    background: '#ffffff',
    marks: [],
  };
  await expect(pngOf(poster, { scale: 1 })).rejects.toThrow('5,000×900,000 pixels; save it as SVG');
});
