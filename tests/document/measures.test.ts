import { describe, expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { THE_MODEL } from '../../electron/contract/element';
import { FONTS } from '../../electron/contract/picture/metrics';
import { withAllFolds, withDirection } from '../../electron/contract/picture/view';
import { textWidth } from '../../electron/diagram/text-width';
import { typeLabel } from '../../electron/diagram/type-label';
import { finish } from '../../electron/model/job';
import { inContext, drawPicture } from '../support/documents';
import { elementNamed, onnxDocument, onnxFile } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const ALL = { start: 0, count: 100 };
/** For each item of the batch, 4×30 MACs in the encoder and 30×2 in the head. */
const MODEL = `
  input x: float32[batch, 4]
  weight w: float32[4, 30]; weight v: float32[30, 2]
  /encoder/Neg: n = Neg(x)
  /encoder/MatMul: a = MatMul(n, w)
  /encoder/Floor: b = Floor(a)
  /head/MatMul: c = MatMul(b, v)
  /head/Tanh: t = Tanh(c)
  /head/Abs: y = Abs(t)
  output y`;

const CHOICE = `input x: float32[2], c: bool[]; first: a = Relu(x)
  choice: y = If(c, then_branch={ yes: t = Tanh(x); output t }, else_branch={ output x })
  output y, a`;

function analysed(symbols = {}, source = MODEL) {
  const sizes = { inputs: {}, symbols };
  const document = inContext(onnxDocument(source), { types: sizes, cost: sizes });
  return { document, cost: finish(document.api.measures.cost(sizes)) };
}

const labelsOf = ({ edges, strings }) =>
  [...edges.label].map((label, edge) =>
    edges.isInferred[edge] ? `~${strings[label]}` : strings[label],
  );

function figuresOf({ boxes, strings, shading }) {
  const figures = [...boxes.title].map((title, box) => [
    strings[title],
    strings[shading.figure[box]],
  ]);
  return figures.filter(([, figure]) => figure !== '');
}

const sectionOf = (document, element, title) =>
  document.api.inspector
    .select(element, [])
    .details.sections.find((section) => section.title === title);

describe('inferred types', () => {
  test.each(['down', 'right'] as const)(
    'label the edges and move nothing, going %s',
    (direction) => {
      const document = onnxDocument(MODEL);
      const view = withDirection(withAllFolds(document.api.diagram.firstView(), true), direction);
      const before = drawPicture(document, view);
      const after = drawPicture(inContext(document, { types: NO_ASSUMPTIONS }), view);

      expect(labelsOf(before).filter(Boolean)).toEqual(['f32 batch×4']);
      expect(labelsOf(after)).toEqual(expect.arrayContaining(['f32 batch×4', '~f32 batch×30']));
      expect([after.boxes, after.edges.x, after.edges.y]).toEqual([
        before.boxes,
        before.edges.x,
        before.edges.y,
      ]);
      expect(drawPicture(analysed({ batch: 8 }).document, view).boxes).toEqual(before.boxes);
    },
  );

  test('lose the element type and then letters of their symbols where room is short, never a number', () => {
    const type = {
      kind: 'tensor',
      elementType: 'float32',
      shape: ['batch_size', 'dynamic_axis_12', 768],
    } as const;
    const labels = [300, 200, 130, 90].map((room) => [typeLabel(type, room), room] as const);
    expect(labels.map(([label]) => label)).toEqual([
      'f32 batch_size×dynamic_axis_12×768',
      'batch_size×dynamic_axis_12×768',
      'batch_…×dyna…12×768',
      'bat…×d…12×768',
    ]);
    expect(labels.every(([label, room]) => textWidth(label, FONTS.detail) <= room)).toBe(true);
  });

  test('are searched, and are told from stored ones in the inspector', () => {
    const query = { text: 'is:value shape:8x30' };
    expect(onnxDocument(MODEL).api.model.search(query, ALL).total).toBe(0);
    const { document } = analysed({ batch: 8 });
    expect(document.api.model.search(query, ALL).rows.map(({ label }) => label)).toEqual([
      'a',
      'b',
    ]);
    expect(
      sectionOf(document, { kind: 'value', id: document.model.graphs[0].inputs[0] }, 'Type').rows,
    ).toEqual([
      { label: 'Element', value: 'float32' },
      { label: 'Shape', value: '8×4', tone: 'inferred' },
      { label: 'In the file', value: 'float32 batch×4' },
    ]);
  });

  test('an input that the file would not take is pointed out, with the conflict that follows', () => {
    const report = finish(
      onnxDocument(MODEL).api.types.report({ inputs: { x: [1, 5] }, symbols: {} }),
    );
    expect(report.inputs).toEqual([{ name: 'x', assumed: '1×5', overruled: 'batch×4' }]);
    expect(report.conflicts.map(({ label }) => label)).toEqual(['/encoder/MatMul']);
  });
});

describe('cost', () => {
  const { document, cost } = analysed({ batch: 2 });
  const rows = (breakdown, within = { kind: 'graph', id: 0 }) =>
    document.api.measures
      .rows(
        { measures: ['macs'], breakdown, within, sorting: { column: 'macs', isDescending: true } },
        ALL,
      )
      .rows.map(({ label, figures }) => [label, figures.macs.text]);

  test('is broken down by group, operation and operator', () => {
    expect(cost.totals.find(({ id }) => id === 'macs').text).toBe('360');
    expect(rows('groups')).toEqual([
      ['encoder', '240'],
      ['head', '120'],
    ]);
    expect(rows('operations')).toEqual([
      ['/encoder/MatMul', '240'],
      ['/head/MatMul', '120'],
    ]);
    expect(rows('operators')).toEqual([['MatMul', '360']]);
  });

  test('colours closed groups by their sums, and says at which sizes', () => {
    const picture = drawPicture(
      document,
      withAllFolds(document.api.diagram.firstView(), false),
      'macs',
    );
    expect(figuresOf(picture)).toEqual([
      ['encoder', '240 · 67%'],
      ['head', '120 · 33%'],
    ]);
    expect(picture.shading.legend).toMatchObject({ title: 'MACs', note: 'At batch = 2.' });
    expect(picture.shading.legend.labels.at(-1)).toBe('240');
  });

  test('is in the inspector, for an operation and for the model', () => {
    const macsOf = (element) =>
      sectionOf(document, element, 'Cost').rows.find(({ label }) => label === 'MACs').value;
    expect([elementNamed(document.model, '/head/MatMul'), THE_MODEL].map(macsOf)).toEqual([
      '120 · 33%',
      '360',
    ]);
  });

  test('that leaves something out is given as a lower bound', () => {
    const { cost } = analysed({}, MODEL.replace('Tanh(c)', 'com.example.Mystery(c)'));
    expect(cost.totals.find(({ id }) => id === 'macs').text).toBe('≥ 180');
    expect(cost.notes).toEqual(
      expect.arrayContaining([
        'With batch taken as 1.',
        'The MACs leave out 1 operation that could not be estimated.',
      ]),
    );
  });

  test('is marked on boxes, in the legend, the table and the inspector', () => {
    const { document } = analysed({}, MODEL.replace('Tanh(c)', 'com.example.Mystery(c)'));
    const picture = drawPicture(
      document,
      withAllFolds(document.api.diagram.firstView(), true),
      'macs',
    );
    expect(Object.fromEntries(figuresOf(picture))).toMatchObject({
      head: '≥ 60',
      encoder: '120',
      Mystery: 'unknown',
    });
    expect(picture.shading.legend.note).toContain('In all: ≥ 180.');

    const within = { kind: 'graph', id: document.model.mainGraph };
    const sorting = { column: 'macs', isDescending: true };
    const query = { measures: ['macs'], breakdown: 'groups', within, sorting };
    const { rows } = document.api.measures.rows(query, ALL);
    expect(rows.map(({ figures }) => figures.macs.text)).toEqual(['120', '≥ 60']);

    const macsOf = (element) =>
      sectionOf(document, element, 'Cost').rows.find(({ label }) => label === 'MACs').value;
    const elements = [THE_MODEL, rows[1].element, elementNamed(document.model, '/head/Tanh')];
    expect(elements.map(macsOf)).toEqual(['≥ 180', '≥ 60', 'unknown']);
  });

  test('says which branch counts, and takes a stale stored type for no misfit', () => {
    const { cost } = analysed({}, `${CHOICE}; value a: float32[3]`);
    expect(cost.notes).toEqual(['Of branches, the costliest counts.']);
  });
});

describe('a dropped file', () => {
  function drop(source, name, content) {
    const [opened, attachment] = [onnxDocument(source), { file: scratchFile(name, content) }];
    const attached = finish(opened.api.attachments.load(attachment));
    const document = inContext(opened, { attachments: [attachment] });
    return { opened, document, attached, measure: attached?.measure };
  }
  const closed = (document) => withAllFolds(document.api.diagram.firstView(), false);

  test('that lists operators marks the groups with any other', () => {
    const { document, measure } = drop(MODEL, 'ops.txt', 'MatMul\nFloor\nNeg\nAbs\n');
    expect(figuresOf(drawPicture(document, closed(document), measure))).toEqual([
      ['head', '1 of 3 unsupported'],
    ]);
  });

  test('leaves no count in the tree’s column of amounts', () => {
    const { document, measure } = drop(MODEL, 'times.csv', 'name,ms\n/head/MatMul,2\n');
    const { firstTree } = document.api.model.overview();
    const encoder = (colouring?) =>
      document.api.tree
        .rows(firstTree, ALL, colouring)
        .rows.find(({ label }) => label === 'encoder');
    expect(encoder().note).toMatch(/^\d+$/);
    expect(encoder(measure)).toMatchObject({ note: '', measured: undefined });
  });

  test('that is a table becomes an overlay, with what it does not match, only in its context', () => {
    const table =
      'name,device\n/encoder/MatMul,NPU\n/encoder/Floor,NPU\n/head/MatMul,CPU\nghost,CPU\n';
    const { opened, document, measure } = drop(MODEL, 'devices.csv', table);
    expect(figuresOf(drawPicture(document, closed(document), measure))).toEqual([
      ['encoder', 'NPU'],
      ['head', 'CPU'],
    ]);
    const { rows } = document.api.tree.rows(document.api.model.overview().firstTree, ALL, measure);
    expect(rows.find(({ label }) => label === 'head').measured.categories).toMatchObject([
      { name: 'CPU' },
    ]);

    const { attachments } = document.api;
    const [{ file }] = attachments.overlays();
    expect(attachments.unmatched(file, ALL).rows).toMatchObject([{ name: 'ghost' }]);
    expect([opened.api.attachments.overlays(), opened.api.measures.choices()]).toEqual([[], []]);
  });

  test('that measures a choice or a loop itself has that in its top list, without what is inside', () => {
    const topList = (table, breakdown) => {
      const { document, measure } = drop(CHOICE, 'times.csv', table);
      const sorting = { column: measure, isDescending: true };
      const query = { measures: [measure], breakdown, within: { kind: 'graph', id: 0 }, sorting };
      const { rows } = document.api.measures.rows(query, ALL);
      return rows.map(({ label, figures }) => `${label} ${figures[measure].text}`);
    };
    const table = 'name,ms\nfirst,1\nchoice,50\nyes,2\n';
    expect(topList(table, 'operations')).toEqual(['choice 50', 'yes 2', 'first 1']);
    expect(topList(table, 'operators')).toEqual(['If 50', 'Tanh 2', 'Relu 1']);
    expect(topList(table, 'groups')).toEqual(['choice 52', 'first 1']);
    expect(topList('name,ms\nfirst,1\nyes,2\n', 'operations')).toEqual(['yes 2', 'first 1']);
    expect(topList('name,device\nchoice,NPU\n', 'operations')).toEqual(['choice NPU']);
  });

  test('that is a model, or says nothing about this one, is left to be opened', () => {
    const document = onnxDocument(MODEL);
    expect(finish(document.api.attachments.load({ file: onnxFile(MODEL) }))).toBeNull();
    expect(drop(MODEL, 'notes.txt', 'Remember the milk').attached).toBeNull();
  });
});
