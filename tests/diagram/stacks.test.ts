import { describe, expect, test } from 'vitest';
import { elementKey } from '../../electron/contract/element';
import { controlsOf } from '../../electron/contract/picture/controls';
import { withFocus, withFold, withGroups } from '../../electron/contract/picture/view';
import { withDirection, withLevelLess, withLevelMore } from '../../electron/contract/picture/view';
import { times, transformer } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { elementNamed, onnxDocument, valueNamed } from '../support/onnx';
import { boxTitled, boxesOf, edgesOf, hasBoxFor, outlineOf } from '../support/pictures';
import { contains } from '../support/rectangles';

const STACK = 'layers.0–3 ×4';

function open(text = transformer(4)) {
  const document = onnxDocument(text);
  const controlsIn = (view) => {
    const picture = drawPicture(document, view);
    return controlsOf(picture, boxTitled(picture, STACK).index);
  };
  const press = (view, kind) =>
    controlsIn(view)
      .find((each) => each.kind === kind)
      .apply(view);
  const stackIn = (view) => [...drawPicture(document, view).stacks.values()][0];
  return { document, view: document.api.diagram.firstView(), controlsIn, press, stackIn };
}

describe('an open stack', () => {
  test('steps through its members, and round at the ends', () => {
    const { view, press, stackIn } = open();
    expect(stackIn(press(view, 'next')).label).toBe('layers.1');
    expect(stackIn(press(view, 'previous')).label).toBe('layers.3');
  });

  test('keeps what is open, and its buttons in their places, as it steps', () => {
    const { document, view, press, controlsIn } = open();
    const opened = withFold(view, boxTitled(drawPicture(document, view), 'MLP').foldKey, true);
    const stepped = press(opened, 'next');
    const gelu = elementNamed(document.model, '/model/layers.1/mlp/Gelu');
    expect(hasBoxFor(drawPicture(document, stepped), gelu)).toBe(true);

    const places = (each) => controlsIn(each).map(({ bounds }) => bounds);
    expect(places(stepped)).toEqual(places(opened));
    const frame = boxTitled(drawPicture(document, stepped), STACK);
    expect(places(stepped).every((bounds) => contains(frame, bounds))).toBe(true);
  });

  test.each(['down', 'right'])('ends the edges of other members at its frame, %s', (direction) => {
    const { document, view, press } = open();
    const carrying = (each, name) => {
      const picture = drawPicture(document, withDirection(each, direction));
      const key = elementKey({ kind: 'value', id: valueNamed(document.model, name).id });
      return edgesOf(picture).filter((_, edge) => picture.edges.element[edge] === key);
    };
    expect(carrying(view, 'h0')).toEqual(['Embedding → LayerNorm', 'Embedding → Add']);
    expect(carrying(view, 'h1')).toEqual([`Add → ${STACK}`]);
    expect(carrying(view, 'h4')).toEqual([`${STACK} → Linear`]);

    const last = press(view, 'previous');
    expect(new Set(carrying(last, 'h0'))).toEqual(new Set([`Embedding → ${STACK}`]));
    expect(carrying(last, 'h3')).toEqual([`${STACK} → LayerNorm`, `${STACK} → Add`]);
    expect(carrying(last, 'h4')).toEqual(['Add → Linear']);
    expect(carrying(last, 'bias')).toEqual(['Log → attn']);
    expect(carrying(last, 'past.3')).toEqual(['past.0–3 ×4 → attn']);
  });

  test('labels what leaves it with that type, and its member with its own', () => {
    const types = 'value h1: float32[1, 8], h4: float32[2, 8]';
    const { document, view } = open(`${transformer(4)}\n ${types}`);
    const picture = drawPicture(document, view);
    const labelOf = (edge) => picture.strings[picture.edges.label[edgesOf(picture).indexOf(edge)]];
    expect(labelOf(`Add → ${STACK}`)).toBe('f32 1×8');
    expect(labelOf(`${STACK} → Linear`)).toBe('f32 2×8');
  });

  test('unrolls, with each cache at its own member, and rolls up again', () => {
    const { document, view, press } = open();
    const unrolled = press(view, 'unroll');
    expect(outlineOf(drawPicture(document, unrolled))).toContain(
      '[layers.0, layers.1, layers.2, layers.3]',
    );
    expect(edgesOf(drawPicture(document, unrolled))).toContain('past.2 → layers.2');
    expect(outlineOf(drawPicture(document, press(unrolled, 'roll-up')))).toBe(
      outlineOf(drawPicture(document, view)),
    );
  });
});

test('an open bundle lists its values in rows, and keeps its one edge', () => {
  const document = onnxDocument(transformer(12));
  const view = document.api.diagram.firstView();
  const { foldKey } = boxTitled(drawPicture(document, view), 'past.0–11 ×12');
  const picture = drawPicture(document, withFold(view, foldKey, true));
  expect(edgesOf(picture).filter((edge) => edge.startsWith('past'))).toEqual(['past.0–11 → attn']);
  expect(boxTitled(picture, 'past.11').y).toBeGreaterThan(boxTitled(picture, 'past.0').y);
});

describe('a member that differs', () => {
  const odd = transformer(4, (layer) => (layer === 2 ? 0 : -1));
  const marked = (picture) =>
    boxesOf(picture)
      .filter(({ differs }) => differs)
      .map(({ title }) => title);

  test('is marked, with the place where it does', () => {
    const { document, view, press, stackIn } = open(odd);
    expect(marked(drawPicture(document, view))).toEqual([STACK, 'attn']);
    expect(marked(drawPicture(document, press(view, 'unroll')))).toEqual([STACK, 'layers.2']);
    expect(stackIn(view).isOdd).toBe(false);
    expect(stackIn(press(press(view, 'next'), 'next')).isOdd).toBe(true);
  });

  test.each([
    ['an attribute', odd, 'axis: 0, not -1'],
    [
      'a weight',
      transformer(4).replace('up2: float32', 'up2: float16'),
      'B: f16 8×16, not f32 8×16',
    ],
    [
      'a result',
      `${transformer(4)}\n value g0: float32[n, 16], g1: float32[m, 16], g2: float32[k, 32]`,
      'Y: f32 k×32, not f32 n×16',
    ],
  ])('in %s has that spelled out', (_, text, remark) => {
    const { document, view } = open(text);
    const { sections } = document.api.inspector.select(
      boxTitled(drawPicture(document, view), STACK).element,
      [],
    ).details;
    const { rows } = sections.find(({ title }) => title === 'Differences from layers.0');
    expect(rows).toMatchObject([{ label: 'layers.2', remark }]);
  });

  test('is not one whose result alone has a type', () => {
    const { document, view } = open(`${transformer(4)}\n value h4: float32[1, 8]`);
    expect(marked(drawPicture(document, view))).toEqual([]);
  });
});

test('one level more opens every closed box, and one less closes the innermost', () => {
  const { document, view } = open();
  const more = withLevelMore(view, drawPicture(document, view));
  expect(outlineOf(drawPicture(document, more))).toContain('MLP [up, Gelu, down, Dropout]');
  const less = withLevelLess(more, drawPicture(document, more));
  expect(outlineOf(drawPicture(document, less))).toBe(outlineOf(drawPicture(document, view)));
});

test('a focus shows one group, with stubs for what it meets', () => {
  const { document, view } = open();
  const picture = drawPicture(
    document,
    withFocus(view, boxTitled(drawPicture(document, view), 'MLP').element),
  );
  expect(outlineOf(picture)).toBe('MLP [up, Gelu, down, Dropout]');
  expect(edgesOf(picture)).toEqual(expect.arrayContaining(['r0 → up', 'Dropout → o0']));
});

test('without groups, every operation on data has a box', () => {
  const { document, view } = open();
  const boxes = boxesOf(drawPicture(document, withGroups(view, false)));
  expect(boxes.filter(({ kind }) => kind === 'group')).toEqual([]);
  expect(boxes.filter(({ kind }) => kind === 'operation')).toHaveLength(4 * 14 + 3);
});

test('left to right, each edge ends right of its start', () => {
  const { document, view } = open();
  const { edges } = drawPicture(document, withDirection(view, 'right'));
  const advance = (edge) =>
    edges.x[edges.firstPoint[edge + 1] - 1] - edges.x[edges.firstPoint[edge]];
  expect(Math.min(...Array.from(edges.from.keys(), advance))).toBeGreaterThan(0);
});

test('a member hands on its result only in the form in which the next one reads it', () => {
  const layer = (i: number) => `
    a${i} = Relu(h${i}); b${i} = Tanh(a${i}); c${i} = Neg(b${i})
    q${i} = QuantizeLinear(c${i}, s); h${i + 1} = DequantizeLinear(q${i}, s)`;
  const document = onnxDocument(
    `input h0; weight s: float32[] ${times(12, layer)}\n output c11, h12`,
  );
  const picture = drawPicture(document, document.api.diagram.firstView());
  const badges = edgesOf(picture).flatMap((edge, index) =>
    edge.startsWith('Neg →') ? picture.strings[picture.edges.badge[index]] : [],
  );
  expect(badges).toEqual([expect.stringContaining('QDQ')]);
});
