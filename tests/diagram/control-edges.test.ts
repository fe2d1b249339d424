import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { withAllFolds, withFocus, withGroups } from '../../electron/contract/picture/view';
import { Document } from '../../electron/document/document';
import { toGeometry } from '../../electron/export/picture/geometry';
import { posterOf } from '../../electron/export/picture/poster';
import { ModelBuilder } from '../../electron/model/builder';
import { changed, storeRows } from '../../electron/model/copy';
import { finish } from '../../electron/model/job';
import { times } from '../support/architectures';
import { drawPicture } from '../support/documents';
import { onnxModel, operationNamed } from '../support/onnx';
import { boxTitled, boxesOf, edgesOf, firstPicture, outlineOf } from '../support/pictures';
import { overlap } from '../support/rectangles';
import { randomActions, randomModels, viewAfter } from './random-models';

/** A model with control edges added, each as the operation that is awaited and the one that waits. */
function withWaits(model, pairs) {
  const rows = model.operations.map((operation) =>
    changed(operation, {
      controlInputs: pairs.filter(([, waiter]) => waiter === operation).map(([{ id }]) => id),
    }),
  );
  return new Document(
    { ...model, ...storeRows(rows, model.values) },
    { name: 'model', path: '/model', size: 0, sideFiles: [] },
  );
}

function documentOf(text: string, ...waits: string[]) {
  const model = onnxModel(text);
  const pairOf = (wait: string) => wait.split(' ⇢ ').map((name) => operationNamed(model, name));
  return withWaits(model, waits.map(pairOf));
}

const controlEdgesOf = (picture) => edgesOf(picture).filter((_, i) => picture.edges.isControl[i]);
const elementOf = ({ model }, name) => ({ kind: 'operation', id: operationNamed(model, name).id });

const TWO_BRANCHES = 'input x: float32[2], y; a = Relu(x); b = Neg(y); c = Abs(b); output a, c';

const TWO_MODULES = `
  input h0, g0
  ${times(20, (i) => `/left/l${i}: h${i + 1} = ${i % 7 ? `L${i}` : 'Relu'}(h${i})`)}
  ${times(20, (i) => `/right/r${i}: g${i + 1} = R${i}(g${i})`)}
  output h20, g20`;

test('the builder lists control inputs and waiters, each once, whatever their order', () => {
  const builder = new ModelBuilder();
  const graph = builder.addGraph({ name: 'main' });
  const { operator } = onnxModel(TWO_BRANCHES).operations[0];
  const [a, b, c] = ['a', 'b', 'c'].map((name) =>
    builder.addOperation(graph, { name, operator, inputs: [], outputs: [] }),
  );
  builder.setControlInputs(a, [c.id, b.id, c.id]);
  builder.setControlInputs(b, [c.id]);
  expect([a, b, c].map(({ controlInputs }) => controlInputs)).toEqual([[2, 1], [2], []]);
  expect([a, b, c].map(({ controlUsers }) => controlUsers)).toEqual([[], [0], [0, 1]]);
});

test('an operation lies below what it waits for, even if that comes later in the file', () => {
  const picture = firstPicture(documentOf(TWO_BRANCHES, 'Abs ⇢ Relu'));
  expect(controlEdgesOf(picture)).toEqual(['Abs → Relu']);
  expect(boxTitled(picture, 'Relu').y).toBeGreaterThan(boxTitled(picture, 'Abs').y);
});

test('a control edge is dashed, has no label, and is marked in the geometry', () => {
  const picture = firstPicture(documentOf(TWO_BRANCHES, 'Relu ⇢ Abs'));
  const control = toGeometry(picture).edges.filter(({ kind }) => kind === 'control');
  expect(control).toMatchObject([{ from: boxTitled(picture, 'Relu').index, label: '' }]);
  const { marks } = finish(posterOf(picture, PALETTES.light));
  expect(marks.filter(({ markup }) => /<path[^>]*stroke-dasharray/.test(markup))).toHaveLength(1);
});

test('a hidden constant hands what it waits for on to its user', () => {
  const text = `input x; a = Relu(x); k = Constant(value=int64[1] = [1]); b = Add(x, k); output a, b`;
  const document = documentOf(text, 'Relu ⇢ Constant');
  expect(controlEdgesOf(firstPicture(document))).toEqual(['Relu → Add']);
  const shown = drawPicture(document, {
    ...document.api.diagram.firstView(),
    showsConstants: true,
  });
  expect(controlEdgesOf(shown)).toEqual(['Relu → Constant']);
});

test('waiting for data does not turn shape arithmetic into work on data', () => {
  const text = `input x; a = Relu(x); s = Shape(x); t = Neg(s); b = Reshape(x, t); output a, b`;
  const document = documentOf(text, 'Relu ⇢ Neg');
  const picture = drawPicture(document, {
    ...document.api.diagram.firstView(),
    showsShapeArithmetic: false,
  });
  expect(picture.hidden.shapeArithmetic).toBe(2);
  expect(controlEdgesOf(picture)).toEqual(['Relu → Reshape']);
});

test('closed groups have one control edge between them, and none within', () => {
  const waits = ['/left/l1 ⇢ /right/r1', '/left/l5 ⇢ /right/r9', '/left/l1 ⇢ /left/l9'];
  const document = documentOf(TWO_MODULES, ...waits);
  const closed = withAllFolds(document.api.diagram.firstView(), false);
  expect(controlEdgesOf(drawPicture(document, closed))).toEqual(['left → right']);
  expect(controlEdgesOf(drawPicture(document, withAllFolds(closed, true)))).toHaveLength(3);
});

test('a data edge between two groups stands for the control edges beside it', () => {
  const document = documentOf(TWO_MODULES.replace('R0(g0)', 'R0(h20)'), '/left/l1 ⇢ /right/r5');
  const picture = drawPicture(document, withAllFolds(document.api.diagram.firstView(), false));
  expect(edgesOf(picture).filter((edge) => edge === 'left → right')).toHaveLength(1);
  expect(controlEdgesOf(picture)).toEqual([]);
});

test('in a focus on one group, what it waits for elsewhere is a stub that leads there', () => {
  const document = documentOf(TWO_MODULES, '/left/l1 ⇢ /right/r1');
  const closed = withAllFolds(document.api.diagram.firstView(), false);
  const picture = drawPicture(
    document,
    withFocus(closed, boxTitled(drawPicture(document, closed), 'right').element),
  );
  expect(boxTitled(picture, 'L1')).toMatchObject({
    kind: 'stub',
    element: elementOf(document, '/left/l1'),
  });
});

test('layers that all are awaited by one operation still fold', () => {
  const layer = (i: number) => `/l.${i}/a: a${i} = Relu(h${i}); /l.${i}/b: b${i} = Neg(a${i})
    /l.${i}/c: h${i + 1} = Add(a${i}, b${i})`;
  const waits = Array.from({ length: 12 }, (_, i) => `/l.${i}/b ⇢ Done`);
  const document = documentOf(`input h0\n${times(12, layer)}\nd = Done()\noutput h12`, ...waits);
  const picture = drawPicture(document, withAllFolds(document.api.diagram.firstView(), false));
  expect(outlineOf(picture)).toBe('l.0–11 ×12, Done');
  expect(controlEdgesOf(picture)).toEqual(['l.0–11 ×12 → Done']);
});

test('traces follow control edges, and a search hit does not light them', () => {
  const document = documentOf(TWO_BRANCHES, 'Neg ⇢ Relu');
  const view = withGroups(document.api.diagram.firstView(), false);
  const picture = drawPicture(document, view);
  const lit = (subject) =>
    [...document.api.diagram.highlight(subject, view).edges].map((i) => edgesOf(picture)[i]).sort();
  expect(lit({ kind: 'upstream', element: elementOf(document, 'Relu') })).toEqual([
    'Neg → Relu',
    'x → Relu',
    'y → Neg',
  ]);
  expect(lit({ kind: 'downstream', element: elementOf(document, 'Neg') })).toContain('Relu → a');
  expect(lit({ kind: 'elements', elements: [elementOf(document, 'Neg')] })).toEqual([]);
});

test('any control edges, cycles included, leave every operation counted and no boxes overlapping', () => {
  const picks = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 12 });
  const property = fc.property(randomModels, picks, randomActions, (text, pairs, actions) => {
    const model = onnxModel(text);
    const { operations } = model.graphs[model.mainGraph];
    const pick = (number: number) => model.operations[operations[number % operations.length]];
    const document = withWaits(
      model,
      pairs.map((pair) => pair.map(pick)),
    );
    const picture = drawPicture(document, viewAfter(document, actions));
    const boxes = boxesOf(picture);
    const counts = boxes.filter(({ parent }) => parent < 0).map((box) => box.operations);
    const all = [...counts, ...Object.values(picture.hidden)].reduce((a, b) => a + b);
    expect(all).toBe(operations.length);
    const clash = (a, b) => a.index < b.index && a.parent === b.parent && overlap(a, b);
    expect(boxes.filter((a) => boxes.some((b) => clash(a, b)))).toEqual([]);
    expect([...picture.edges.x, ...picture.edges.y].every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});
