import { expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { THE_MODEL } from '../../electron/contract/element';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import { inContext, drawPicture } from '../support/documents';
import { elementAt, factsOf } from '../support/inspect';
import { boxesOf, hasBoxFor } from '../support/pictures';
import { scratchFile } from '../support/scratch';
import { gguf, named, openTensors, transformerNames, upTo } from '../support/weight-files';

const ALL = { start: 0, count: 1000 };
const ODD = 'model.layers.10.mlp.up.weight';

const open = () => openTensors({ ...named(transformerNames(upTo(12))), [ODD]: { shape: [3, 4] } });
const labels = (entries) => entries.map(({ label }) => label);

test('there are tensors, and no operations, patterns or findings', async () => {
  const document = await open();
  expect(document.api.model.overview()).toMatchObject({
    operations: 0,
    operators: [],
    tensors: 98,
  });
  expect(document.api.diagram.patterns()).toEqual([]);
  const checks = { assumptions: NO_ASSUMPTIONS, readsWeights: true };
  expect(inContext(document, { checks }).api.checks.findings(ALL).total).toBe(0);
});

test('the tree starts with the module that wraps the model open', async () => {
  const document = await open();
  const { rows } = document.api.tree.rows(document.api.model.overview().firstTree, ALL);
  expect(labels(rows)).toEqual(['tensors', 'model', 'embed.weight', 'layers.0–11', 'head.weight']);
});

test('a search finds each tensor once, and lights the stack that hides it', async () => {
  const document = await open();
  for (const text of ['layers.10.mlp.up', 'shape:3x4', 'in:layers.10.mlp.up']) {
    expect(labels(document.api.model.search({ text }, ALL).rows)).toEqual([ODD]);
  }
  const { boxes } = document.api.diagram.highlight(
    { kind: 'search', query: { text: ODD } },
    document.api.diagram.firstView(),
  );
  expect([...boxes].map((box) => boxesOf(drawPicture(document))[box].title)).toEqual([
    'layers.0–11 ×12',
  ]);
});

test('a tensor is the same element in the picture, the tree and the breadcrumb', async () => {
  const document = await open();
  const element = elementAt(document, ODD);
  const lineage = ['tensors', 'model', 'layers.0–11', 'layers.10', 'mlp', 'up.weight'];
  expect(element.kind).toBe('value');
  expect(labels(document.api.inspector.select(element, []).crumbs)).toEqual(lineage);
  expect(labels(document.api.tree.siblings(element, '', ALL).rows)).toEqual([
    'down.weight',
    'up.weight',
  ]);
  expect(
    hasBoxFor(
      drawPicture(
        document,
        document.api.diagram.reveal(element, document.api.diagram.firstView()).view,
      ),
      element,
    ),
  ).toBe(true);

  for (const [hidesGroups, label, level] of [
    [false, 'up.weight', 6],
    [true, ODD, 2],
  ]) {
    const { state, index } = document.api.tree.reveal(element, {
      ...document.api.model.overview().firstTree,
      hidesGroups,
    });
    expect(document.api.tree.rows(state, ALL).rows[index]).toMatchObject({
      element,
      label,
      level,
      note: 'f32 3×4',
    });
  }
});

test('the inspector says how a tensor differs from its likes, and names no user', async () => {
  const facts = factsOf(await open(), ODD);
  expect(Object.keys(facts)).toEqual(['Differs from', 'Type', 'Data', 'Values']);
  expect(facts['Differs from']).toEqual({ 'layers.0': 'and 10 others' });
});

test('cost is parameters and bytes by module, and claims no MACs', async () => {
  const document = await open();
  const { measures, weights } = inContext(document, { cost: NO_ASSUMPTIONS }).api;
  const { totals, unestimated } = finish(measures.cost(NO_ASSUMPTIONS));
  expect(totals.map(({ title, text }) => `${title} ${text}`)).toEqual([
    'Parameters 206',
    'Weight bytes 824 B',
  ]);
  expect(unestimated).toBe(0);

  const { rows } = measures.rows(
    {
      measures: ['parameters'],
      breakdown: 'groups',
      within: { kind: 'graph', id: 0 },
      sorting: { column: 'parameters', isDescending: true },
    },
    ALL,
  );
  expect(
    rows.map(({ label, figures, hasParts }) => [label, figures.parameters.text, hasParts]),
  ).toEqual([
    ['model', '204', true],
    ['head.weight', '2', false],
  ]);
  expect(weights.byteMap(THE_MODEL).parts.map(({ label, bytes }) => [label, bytes])).toEqual([
    ['model', 816],
    ['head.weight', 8],
  ]);
});

test('block types are found by name, and are no floats', async () => {
  const tensors = { plain: {}, packed: { type: 8, shape: [32] } };
  const document = await Document.open(scratchFile('m.gguf', gguf({ tensors })));
  const found = (text) => labels(document.api.model.search({ text }, ALL).rows);
  expect(['dtype:Q8_0', 'dtype:block', 'dtype:float'].map(found)).toEqual([
    ['packed'],
    ['packed'],
    ['plain'],
  ]);
});
