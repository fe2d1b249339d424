import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layOut } from '../../../electron/diagram/layout/layout';
import { finish } from '../../../electron/model/job';
import { contains, overlap, touches } from '../../support/rectangles';

const laidOut = (input) => finish(layOut(input));

const leaf = (parent = -1, width = 80, height = 30) => ({
  parent,
  width,
  height,
  header: undefined,
  importance: 1,
});
const frame = (parent = -1) => ({ ...leaf(parent), header: { titleWidth: 60, noteWidth: 40 } });

function inputOf(boxes, pairs, isSideways = false) {
  return {
    boxes,
    signals: boxes.map((_, box) => ({ box, labelWidth: box % 3 === 0 ? 50 : 0 })),
    edges: pairs.map(([signal, to], order) => ({ signal, to, order })),
    isSideways,
  };
}

/** Boxes in nested frames, with edges between any two leaves: cycles and loops included. */
const inputs = fc
  .record({
    drafts: fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.nat(200), fc.nat(60)), { maxLength: 40 }),
    pairs: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 70 }),
    isSideways: fc.boolean(),
  })
  .map(({ drafts, pairs, isSideways }) => {
    const frames = [-1];
    const boxes = [leaf()];
    for (const [place, sort, width, height] of drafts) {
      const parent = frames[place % frames.length];
      if (sort === 0) frames.push(boxes.length);
      boxes.push(sort === 0 ? frame(parent) : leaf(parent, 40 + width, 20 + height));
    }
    const leaves = [...boxes.keys()].filter((box) => !boxes[box].header);
    const ends = pairs.map((pair) => pair.map((end) => leaves[end % leaves.length]));
    return inputOf(boxes, ends, isSideways);
  });

function forAnyInput(check) {
  const property = fc.property(inputs, (input) => void check(input, laidOut(input)));
  fc.assert(property, { seed: 4, numRuns: 200 });
}

function pointsOf({ routes }, edge) {
  return routes[edge].x.map((x, i) => ({ x, y: routes[edge].y[i] }));
}

const centreOf = ({ x, width }) => x + width / 2;

describe('any layout', () => {
  test('keeps each box inside its frame and clear of its siblings', () => {
    forAnyInput(({ boxes }, layout) => {
      const whole = { x: 0, y: 0, width: layout.width, height: layout.height };
      boxes.forEach(({ parent }, box) => {
        const bounds = layout.boxes[box];
        expect(contains(layout.boxes[parent] ?? whole, bounds)).toBe(true);
        const siblings = layout.boxes.filter((_, i) => i < box && boxes[i].parent === parent);
        expect(siblings.filter((sibling) => overlap(sibling, bounds))).toEqual([]);
      });
    });
  });

  test('runs each edge from its source to its target, through no leaf', () => {
    forAnyInput(({ boxes, edges }, layout) => {
      const leaves = layout.boxes.filter((_, box) => !boxes[box].header);
      edges.forEach(({ signal, to }, edge) => {
        const points = pointsOf(layout, edge);
        expect(touches(layout.boxes[signal], points[0])).toBe(true);
        expect(touches(layout.boxes[to], points.at(-1))).toBe(true);
        // A curve stays within the rectangle that its two ends span.
        const spans = points.slice(1).map(({ x, y }, i) => ({
          x: Math.min(x, points[i].x),
          y: Math.min(y, points[i].y),
          width: Math.abs(x - points[i].x),
          height: Math.abs(y - points[i].y),
        }));
        expect(leaves.filter((box) => spans.some((span) => overlap(box, span)))).toEqual([]);
      });
    });
  });
});

test('the main path is straight, and a skip goes round it', () => {
  const boxes = [leaf(), leaf(-1, 200), leaf(-1, 120), leaf()];
  const layout = laidOut(
    inputOf(boxes, [
      [0, 3],
      [0, 1],
      [1, 2],
      [2, 3],
    ]),
  );
  expect(new Set(layout.boxes.map(centreOf)).size).toBe(1);
});

test('branches of unequal length start in one row', () => {
  const boxes = [leaf(), leaf(), leaf(), leaf(), leaf()];
  const layout = laidOut(
    inputOf(boxes, [
      [0, 1],
      [1, 2],
      [2, 4],
      [0, 3],
      [3, 4],
    ]),
  );
  expect(layout.boxes[3].y).toBe(layout.boxes[1].y);
});

test('two branches stand side by side when only one reads from outside', () => {
  const boxes = [leaf(), frame(), frame(1), leaf(2), frame(1), leaf(4)];
  const layout = laidOut(inputOf(boxes, [[0, 3]]));
  const [, , reader, , other] = layout.boxes;
  expect(overlap({ ...other, x: reader.x }, reader)).toBe(true);
});

test('a chain deeper than the call stack is laid out', () => {
  const boxes = Array.from({ length: 30_000 }, () => leaf());
  const pairs = boxes.slice(1).map((_, box) => [box, box + 1]);
  expect(laidOut(inputOf(boxes, pairs)).height).toBeGreaterThan(30_000 * 30);
});
