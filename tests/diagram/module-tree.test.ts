import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../electron/contract/picture/view';
import { drawPicture } from '../support/documents';
import { boxTitled, boxesOf } from '../support/pictures';
import { named, openTensors, transformerNames, upTo } from '../support/weight-files';

/** All titles, with what a frame holds in brackets. */
function outlineOf(picture) {
  const boxes = boxesOf(picture);
  const inside = (frame) =>
    boxes
      .filter(({ parent }) => parent === frame)
      .map(({ title, isOpen, index }) => (isOpen ? `${title} [${inside(index)}]` : title))
      .join(', ');
  return inside(-1);
}

async function topOf(names: string[]) {
  const document = await openTensors(named(names));
  return outlineOf(drawPicture(document, { ...document.api.diagram.firstView(), folds: {} }));
}

const layers = (numbers: number[], namesIn: (layer: number) => string = () => 'abcdefgh') =>
  numbers.flatMap((layer) => [...namesIn(layer)].map((name) => `h.${layer}.${name}`));

test('the first picture has the layers folded, one of them open, and no edge', async () => {
  const picture = drawPicture(await openTensors(named(transformerNames(upTo(32)))));
  expect(outlineOf(picture)).toBe(
    'model [embed.weight, layers.0–31 ×32 [attn, input_norm.weight, mlp, post_norm.weight]], head.weight',
  );
  expect(picture.edges.count).toBe(0);
  expect(boxTitled(picture, 'attn').details).toBe('4 tensors · 8 params');
  expect(boxTitled(picture, 'head.weight').details).toBe('f32 2 · 8 B');
});

describe('names', () => {
  test.each([
    ['numbers are in their order', ['n10', 'n2', 'n1'], 'n1, n2, n10'],
    [
      'embeddings come first and heads last',
      ['output', 'token_embd', 'blk'],
      'token_embd, blk, output',
    ],
    ['a few namesakes stay in sight', ['fc1.w', 'fc1.b', 'fc2.w', 'fc2.b'], 'fc1, fc2'],
    ['a tensor may be named like a module', ['w', 'w.scale', 'w.zero'], 'w, w'],
    ['slashes part modules too', ['a/b', 'a/c'], 'a'],
    [
      'any name has a box',
      ['', '..', `${'x.'.repeat(5000)}y`],
      expect.stringMatching(/^\(unnamed\), \.\., x\.x/),
    ],
    ['a gap breaks a stack', layers([0, 1, 2, 7, 8]), 'h.0–2 ×3, h.7–8 ×2'],
    [
      'so do other tensors',
      layers(upTo(6), (n) => (n < 2 ? 'abcdefgh' : 'stuvwxyz')),
      'h.0–1 ×2, h.2–5 ×4',
    ],
    [
      'sorts that take turns fold together',
      layers(upTo(12), (n) => (n % 4 < 3 ? 'abcdefgh' : 'xy')),
      'h.0–11 ×3',
    ],
  ])('%s', async (_, names, top) => expect(await topOf(names)).toEqual(top));
});

test('a member with another shape is marked, and one with other values is not', async () => {
  const document = await openTensors({
    ...named(layers(upTo(3))),
    ...Object.fromEntries(
      upTo(3).map((n) => [`h.${n}.scale`, { shape: [], data: Buffer.alloc(4, n) }]),
    ),
    'h.2.c': { shape: [5] },
  });
  const marked = boxesOf(drawPicture(document)).filter(({ differs }) => differs);
  expect(marked.map(({ title }) => title)).toEqual(['h.0–2 ×3', 'c']);
});

test.each(['down', 'right'])(
  'opened %s, boxes are in order, apart, and inside their frames',
  async (direction) => {
    const document = await openTensors(named(transformerNames(upTo(12))));
    const picture = drawPicture(document, {
      ...withAllFolds(document.api.diagram.firstView(), true),
      direction,
    });
    const boxes = boxesOf(picture);
    expect(boxes.filter(({ kind }) => kind === 'weight')).toHaveLength(98);
    expect(boxes.map(({ title }) => title).filter((title) => /^layers\.\d+$/.test(title))).toEqual(
      upTo(12).map((n) => `layers.${n}`),
    );
    for (const box of boxes) {
      const frame = boxes[box.parent] ?? { ...picture, x: 0, y: 0 };
      expect(box.x > frame.x && box.x + box.width < frame.x + frame.width).toBe(true);
      expect(box.y > frame.y && box.y + box.height < frame.y + frame.height).toBe(true);
      for (const earlier of boxes
        .slice(0, box.index)
        .filter(({ parent }) => parent === box.parent)) {
        const isRightOf = box.y === earlier.y && box.x > earlier.x + earlier.width;
        expect(isRightOf || box.y > earlier.y + earlier.height).toBe(true);
      }
    }
  },
);
