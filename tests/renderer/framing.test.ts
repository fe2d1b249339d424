import { ZoomTransform } from 'd3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  fitting,
  isLost,
  keeping,
  makingRoom,
  revealing,
  starting,
} from '../../renderer/canvas/framing';

const viewport = { width: 800, height: 600 };
const area = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

function isInView({ x, y, width, height }, transform: ZoomTransform) {
  const [left, top] = transform.apply([x, y]);
  const [right, bottom] = transform.apply([x + width, y + height]);
  return left >= 0 && top >= 0 && right <= viewport.width && bottom <= viewport.height;
}

test('a small picture starts whole, centred and not enlarged', () => {
  const transform = starting(area(0, 0, 200, 100), area(0, 0, 50, 20), viewport);
  expect({ ...transform }).toEqual({ k: 1, x: 300, y: 250 });
});

test('a huge picture starts at its input, at a size that can be read', () => {
  const input = area(40_000, 10, 80, 24);
  const transform = starting(area(0, 0, 90_000, 500_000), input, viewport);
  expect(isInView(input, transform)).toBe(true);
  expect(transform.k).toBeGreaterThan(0.8);
});

test('a picture that is a little too long starts as small as can be read', () => {
  expect(starting(area(0, 0, 300, 1500), area(100, 0, 80, 24), viewport).k).toBe(0.7);
});

test('fitting shows all of a long picture', () => {
  const picture = area(0, 0, 300, 2_000_000);
  expect(isInView(picture, fitting(picture, viewport))).toBe(true);
});

test('a picture that has shrunk to a dot is lost, and one that fills the view is not', () => {
  expect(isLost(area(0, 0, 600, 900), viewport, 0.003)).toBe(true);
  expect(isLost(area(0, 0, 600, 900_000), viewport, 0.003)).toBe(false);
});

test('an opened frame slides into view, but not out from under the pointer', () => {
  const now = new ZoomTransform(1, -100, 0);
  expect(makingRoom(area(0, 0, 900, 300), 500, now).x).toBe(20);
  expect(makingRoom(area(0, 0, 900, 300), 110, now).x).toBe(-50);
});

test('a box that can be read where it is moves nothing', () => {
  const now = new ZoomTransform(1, -1000, -1000);
  expect(revealing(area(1300, 1300, 100, 40), viewport, now)).toBe(now);
});

test('from anywhere, a revealed box is in view and can be read', () => {
  const place = fc.integer({ min: -100_000, max: 100_000 });
  const scale = fc.integer({ min: 1, max: 400 }).map((percent) => percent / 100);
  const property = fc.property(place, place, scale, place, place, (x, y, k, left, top) => {
    const box = area(x, y, 150, 44);
    const transform = revealing(box, viewport, new ZoomTransform(k, left, top));
    return isInView(box, transform) && transform.k >= 0.7;
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['in view stays', area(10, 500, 100, 100), 0],
  ['cut by the edge is centred', area(10, 520, 100, 100), -270],
  ['too large and partly in view stays', area(10, 400, 100, 900), 0],
  ['too large and out of view shows its top', area(10, 700, 100, 900), -680],
])('after a resize, a selected box that is %s', (_, box, y) => {
  expect({ ...keeping(box, viewport, new ZoomTransform(1, 0, 0)) }).toEqual({ k: 1, x: 0, y });
});
