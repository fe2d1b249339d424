import { expect, test } from 'vitest';
import { MAGNITUDE_MEASURE } from '../../../electron/contract/run-api';
import { Document } from '../../../electron/document/document';
import { runInTurns } from '../../../electron/document/worker/job-runner';
import { f32 } from '../../support/arrays';
import { TRANSFORMER } from '../../support/coreml';
import { npzFile } from '../../support/numpy';
import { elementNamed, onnxDocument, valueNamed } from '../../support/onnx';
import { ran, requestWith } from '../../support/runs';

const ALL = { start: 0, count: 100 };
const MODEL = `input x: float32[3]
  scale: a = Exp(x); hide: masked = Add(a, x); softmax: y = Softmax(masked); output y`;

async function shown() {
  const document = onnxDocument(MODEL);
  const values = { x: f32([1, 2, 3]), masked: f32([7, 2, -3e38]), y: f32([0.5, 0.5, 0]) };
  const run = requestWith({
    dump: npzFile('a.npz', { ...values, a: f32([-30, 4, 0]) }),
    against: { kind: 'file', file: npzFile('b.npz', { ...values, a: f32([-30, 1, 0]) }) },
  });
  return { model: document.model, api: await runInTurns(document.at({ run })) };
}

test('the table sorts and filters, and a mask does not count as a magnitude', async () => {
  const { api } = await shown();
  const names = (filter: string, column) =>
    api.run
      .values({ filter, sorting: { column, isDescending: true } }, ALL)
      .rows.map(({ name }) => name);
  expect(names('', 'magnitude')).toEqual(['a', 'masked', 'x', 'y']);
  expect(names('', 'snr').at(-1)).toBe('a');
  expect(names('soft', 'order')).toEqual(['y']);
});

test('edges show their ranges, and boxes their largest magnitudes', async () => {
  const { api } = await shown();
  const view = { ...api.diagram.firstView(), showsGroups: false };
  const { strings, edges, shading } = await runInTurns(api.diagram.draw(view, MAGNITUDE_MEASURE));
  const texts = (indexes) => [...indexes].map((index) => strings[index]).filter(Boolean);
  expect(texts(edges.label)).toEqual(expect.arrayContaining(['1 … 3', '0 … 0.5']));
  expect(texts(shading.figure).sort()).toEqual(['0.5', '30', '7']);
});

test('a value has the views of a weight, as have its counterpart and their difference', async () => {
  const { api, model } = await shown();
  const { sections } = api.inspector.select(elementNamed(model, '%a'), []).details;
  const { forms } = sections.find(({ title }) => title === 'In the dump').rows.at(-1).tensor;
  const cells = [];
  for (const form of forms)
    cells.push((await runInTurns(api.weights.cells(form, [], ALL, ALL))).flat());
  expect(cells.map((row) => row.map(Number))).toEqual([
    [-30, 4, 0],
    [-30, 1, 0],
    [0, 3, 0],
  ]);
  const ref = { value: valueNamed(model, 'a').id, form: 'run' };
  expect(await runInTurns(api.weights.statistics(ref))).toMatchObject({ zeros: 1, count: 3 });
});

test('a dropped file is inputs, a dump, or neither', async () => {
  const { api } = onnxDocument(MODEL);
  const roleOf = (...names: string[]) =>
    runInTurns(
      api.run.roleOf(npzFile('a.npz', Object.fromEntries(names.map((name) => [name, f32([1])])))),
    );
  expect([await roleOf('x'), await roleOf('x', 'a'), await roleOf('fc.weight')]).toEqual([
    'inputs',
    'dump',
    null,
  ]);
});

test('a Core ML model says why it does not run, and takes a dump', async () => {
  const document = await Document.open(TRANSFORMER);
  await expect(ran(document)).rejects.toThrow(/only ONNX and Paddle models run here.*\.npz dump/);
  const { operations, values } = document.model;
  const gelu = operations.find(({ operator }) => operator.name === 'gelu');
  const dump = npzFile('device.npz', { [values[gelu.outputs[0]].name]: f32([NaN, 1]) });
  expect((await ran(document, { dump })).findings[0]).toMatch(
    /first NaN arises at or before .*gelu/,
  );
});

test('a NaN that only the reference has is reported under its name', async () => {
  const x = f32([1, 2, 3]);
  const run = requestWith({
    dump: npzFile('cpu.npz', { x, a: x }),
    against: { kind: 'file', file: npzFile('device.npz', { x, a: f32([1, NaN, 3]) }) },
  });
  const { nonFinite, coverageNotes } = await runInTurns(onnxDocument(MODEL).api.run.report(run));
  expect(nonFinite.text).toMatch(/^cpu.npz: No NaN/);
  expect(coverageNotes[0]).toMatch(/^device.npz: The first NaN arises at Exp “scale”/);
});
