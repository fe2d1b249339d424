import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { LAYERS } from '../e2e/models';
import { drawPicture } from '../support/documents';
import { onnxDocument } from '../support/onnx';

const CHAIN = 'input x; a = Neg(x); b = Abs(a); c = Exp(b); y = Relu(c); output y';

const requestFor = ({ api }, more) => ({
  what: 'picture',
  kind: 'png',
  view: api.diagram.firstView(),
  scheme: 'light',
  ...more,
});
const bytesOf = async (document, more) =>
  Buffer.from(await runInTurns(document.api.outputs.picture(requestFor(document, more))));
const pngOf = async (document, more) => PNG.sync.read(await bytesOf(document, more));

test('a slide is 16:9, and turns the picture only where that fills it better', async () => {
  const document = onnxDocument(CHAIN);
  const sizeOf = async (more) => {
    const svg = await bytesOf(document, { kind: 'svg', fitsSlide: true, ...more });
    const [, width, height] = /width="(\d+)" height="(\d+)"/.exec(svg.toString()).map(Number);
    return { width, height };
  };
  const view = document.api.diagram.firstView();
  const sizes = await Promise.all(
    [{ view }, { view: { ...view, direction: 'right' } }, { mayRearrange: true }].map(sizeOf),
  );
  for (const { width, height } of sizes) expect(width * 9).toBe(height * 16);
  const [down, right, best] = sizes.map(({ width }) => width);
  expect(down).not.toBe(right);
  expect(best).toBe(Math.min(down, right));
});

test('a transparent picture has no background, and its soft edges keep their colour', async () => {
  const { data } = await pngOf(onnxDocument(CHAIN), { isTransparent: true });
  expect(data[3]).toBe(0);
  const darkest = Math.min(...Buffer.from(PALETTES.light.pill.slice(1), 'hex'));
  const soft = [...data.keys()].filter((i) => i % 4 === 3 && data[i] > 60 && data[i] < 200);
  expect(soft.length).toBeGreaterThan(50);
  expect(Math.min(...soft.map((i) => data[i - 3]))).toBeGreaterThanOrEqual(darkest - 3);
});

test('what a crop cuts off does not show in a slide’s margins', async () => {
  const document = onnxDocument(CHAIN);
  const { boxes } = drawPicture(document);
  const crop = { x: boxes.x[0], y: boxes.y[0], width: 18, height: 18 };
  const { data, width, height } = await pngOf(document, {
    crop,
    fitsSlide: true,
    isTransparent: true,
  });
  const alphaAt = (x) => data[4 * ((height / 2) * width + x) + 3];
  expect([alphaAt(width / 2), alphaAt(width - 2)]).toEqual([255, 0]);
});

test('an export has no buttons, and names the member that shows where the members differ', async () => {
  const document = onnxDocument(LAYERS);
  const svg = (await bytesOf(document, { kind: 'svg' })).toString();
  expect(drawPicture(document).stacks.size).toBe(1);
  expect(svg).not.toMatch(/<rect[^>]* width="20" height="20"/);
  expect(svg).toContain('layers.0 shown');
});

test('a preview gives the size that the file will have', async () => {
  const document = onnxDocument(LAYERS);
  const preview = await runInTurns(
    document.api.outputs.previewPicture(requestFor(document, { fitsSlide: true })),
  );
  const { width, height } = await pngOf(document, { fitsSlide: true });
  expect(preview).toMatchObject({ width, height });
  expect(PNG.sync.read(Buffer.from(preview.png)).height).toBeCloseTo(720, -1);
});

test('a long picture is cut into strips between its boxes, and is then larger on the slide', async () => {
  const steps = Array.from({ length: 40 }, (_, i) => `v${i + 1} = Step${i}(v${i})`);
  const document = onnxDocument(['input v0', ...steps, 'output v40'].join('\n'));
  const view = { ...document.api.diagram.firstView(), showsGroups: false };
  const svgOf = async (more) =>
    (await bytesOf(document, { kind: 'svg', view, fitsSlide: true, ...more })).toString();
  const widthOf = (svg) => Number(/width="(\d+)"/.exec(svg)[1]);
  const [whole, cut] = [await svgOf({}), await svgOf({ mayRearrange: true })];
  expect(widthOf(cut)).toBeLessThan(widthOf(whole) / 3);
  expect(cut.match(/>Step\d+</g).sort()).toEqual(whole.match(/>Step\d+</g).sort());
  expect(cut).not.toMatch(/clip-path[^>]*><(rect|text)/);
});
