// Looks at the canvas as a user does: by its pixels on the screen.
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { netloupeJson } from '../support/cli';

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

const canvasOf = (page: Page) => page.locator('main canvas').first();

/** From the picture to the page. d3 keeps the transform on the element that it zooms. */
export function camera(page: Page) {
  return canvasOf(page).evaluate((canvas) => {
    const { k, x, y } = canvas['__zoom'];
    const { left, top } = canvas.getBoundingClientRect();
    return { scale: k, x: x + left, y: y + top };
  });
}

/** Where the window has the box that `netloupe draw` lists under this label. */
export async function boxOnScreen(page: Page, file: string, label: string, ...flags: string[]) {
  const box = netloupeJson('draw', file, ...flags).boxes.find((each) => each.label === label);
  if (!box) throw new Error(`The picture has no box “${label}”`);
  const { scale, x, y } = await camera(page);
  return {
    x: box.x * scale + x,
    y: box.y * scale + y,
    width: box.width * scale,
    height: box.height * scale,
  };
}

export const middleOf = ({ x, y, width, height }: Area) => [x + width / 2, y + height / 2] as const;

export const around = ({ x, y, width, height }: Area, margin = 4) => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** The pixels of this colour, in an area of the page or else on all of the canvas. */
export async function pixelsOf(page: Page, colour: string, area?: Area) {
  const clip = area ?? (await canvasOf(page).boundingBox());
  const mask = [page.getByRole('img', { name: 'Minimap' })];
  const { data, width } = PNG.sync.read(await page.screenshot({ clip, mask }));
  const wanted = Buffer.from(colour.slice(1), 'hex');
  const found: { x: number; y: number }[] = [];
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    const matches = wanted.every((channel, i) => Math.abs(data[pixel * 4 + i] - channel) <= 6);
    if (matches) found.push({ x: clip.x + (pixel % width), y: clip.y + Math.floor(pixel / width) });
  }
  return found;
}

export async function countPixels(page: Page, colour: string, area?: Area) {
  return (await pixelsOf(page, colour, area)).length;
}
