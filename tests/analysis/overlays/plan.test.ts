import { beforeEach, describe, expect, it } from 'vitest';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { shaded } from '../../../electron/diagram/shade';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { finish } from '../../../electron/model/job';
import { block, execuTorchPath, op, openCoreMl, program } from '../../support/coreml';
import { onnxModel } from '../../support/onnx';
import { overlayOf, painted } from '../../support/overlays';

const body = [
  op('a', 'relu', { x: 'x' }),
  op('b c', 'split', { x: 'a' }),
  op('y', 'tanh', { x: 'b' }),
];
let model;
beforeEach(async () => {
  ({ model } = await openCoreMl(program(body)));
});

const info = (outputName, device, estimatedCost) => ({
  path: {
    components: [
      { program: {} },
      { programFunction: { data: { name: 'main' } } },
      { programBlock: { data: { index: -1 } } },
      { programOperation: { data: { outputName } } },
    ],
  },
  estimatedCost,
  deviceUsage: { preferred: { [device]: {} }, supported: [{ [device]: {} }, { gpu: {} }] },
});

const record = (output, operatorName) => ({
  preferredComputeUnit: 'NE',
  supportedComputeUnits: ['NE', 'CPU'],
  outputNames: [output],
  operatorName,
  estimatedCost: 0.5,
});

describe('a compute plan', () => {
  it("is read in coremltools' form, where an operation is listed for each output", () => {
    const infos = [
      info('a', 'neuralEngine', 0.5),
      info('b', 'cpu', 0.25),
      info('c', 'cpu', 0.25),
      info('y', 'cpu'),
      info('gone', 'cpu', 0.25),
    ];
    const overlay = overlayOf(model, { infos });
    expect(painted(model, overlay, 'Estimated cost')).toEqual({ a: 0.5, b: 0.25 });
    expect(painted(model, overlay, 'Device')).toEqual({ a: 'Neural Engine', b: 'CPU', y: 'CPU' });
    expect(painted(model, overlay, 'Supported devices').a).toBe('GPU, Neural Engine');
    expect(overlay.deviceChanges).toEqual([
      { from: 0, to: 1, fromDevice: 'Neural Engine', toDevice: 'CPU' },
    ]);
    expect(overlay.unmatched).toMatchObject([{ name: 'gone', amount: 0.25, share: 0.25 }]);
    expect(overlay.summary).toBe('4 of 5 entries matched, with 75% of the estimated cost.');
  });

  it.each([
    ['a list', [record('a', 'ios17.relu')]],
    ['records by debug symbol', { 'a:relu': record('a', 'relu') }],
    ['events', [{ name: 'a:relu', metadata: record('a', 'relu') }]],
    ['records with paths', [{ path: execuTorchPath(['a']), ...record('a', 'relu') }]],
  ])("is read from ExecuTorch's records as %s", (_, json) => {
    const overlay = overlayOf(model, json);
    expect(painted(model, overlay, 'Device')).toEqual({ a: 'Neural Engine' });
    expect(painted(model, overlay, 'Estimated cost')).toEqual({ a: 0.5 });
  });

  it('settles a repeated name by the function that the other entries are in', async () => {
    const { model: two } = await openCoreMl(program({ main: body.slice(0, 1), other: body }));
    const overlay = overlayOf(two, [record('a', 'relu'), record('y', 'tanh')]);
    const graphs = [...overlay.figures.keys()].map((id) => two.operations[id].graph);
    expect(graphs).toEqual([two.operations.at(-1).graph, two.operations.at(-1).graph]);
    expect(overlayOf(two, [record('a', 'relu')]).unmatched[0].detail).toContain(
      'fits 2 operations',
    );
  });

  it('says so when it is of another model, or broken', () => {
    const other = onnxModel('input x; y = Relu(x); output y');
    expect(overlayOf(other, { infos: [info('a', 'cpu', 1)] }).summary).toMatch(
      /^0 of 1 entry matched.*another model/,
    );
    expect(() => overlayOf(model, { infos: [info('a', 'cpu', 'high')] })).toThrow(
      'entry 1 of dropped has "high"',
    );
    expect(() => overlayOf(model, '{"infos": [{"path"')).toThrow('not valid JSON');
  });

  it("lends its spellings of paths to the user's tables", () => {
    const path = JSON.stringify(execuTorchPath(['a']));
    expect(painted(model, overlayOf(model, `${path}\t2\ny:tanh\t3`))).toEqual({ a: 2, y: 3 });
    expect(painted(model, overlayOf(model, [{ path: JSON.parse(path), time: 2 }]))).toEqual({
      a: 2,
    });
  });
});

describe('the JSON of coreml-cli', () => {
  const result = (compute_units, ...rows) => ({
    compute_units,
    summary: {},
    operations: rows.map(([name, device, cost_percent, type = 'ios17.relu']) => ({
      name,
      type,
      device,
      cost_percent,
    })),
  });
  const output = (...models) => ({
    hardware: {},
    models: models.map((results) => ({ model_path: 'm', results })),
  });

  it('gives the model that fits, with a device for each choice of compute units', () => {
    const own = [
      result('cpu_only', ['a', 'cpu', 50], ['y', 'cpu', 50]),
      result('all', ['a', 'ane', 75], ['b', 'unknown', 0], ['y', 'gpu', 25]),
    ];
    const overlay = overlayOf(model, output([result('all', ['other', 'cpu', 100])], own));
    expect(painted(model, overlay, 'Estimated cost')).toEqual({ a: 0.75, y: 0.25 });
    expect(painted(model, overlay, 'Device')).toEqual({ a: 'Neural Engine', y: 'GPU' });
    expect(painted(model, overlay, 'Device (cpu_only)')).toEqual({ a: 'CPU', y: 'CPU' });
  });

  it('places operations without a result by their order', async () => {
    const write = op('', 'write_state', { data: 'x' });
    ({ model } = await openCoreMl(program([write, write, ...body])));
    const rows = ['cpu', 'gpu'].map((device) => [
      'ios18.write_state',
      device,
      0,
      'ios18.write_state',
    ]);
    const { measures } = overlayOf(model, result('all', ...rows));
    expect(measures.map(({ title }) => title)).toEqual(['Device']);
    expect([0, 1].map((id) => measures[0].names[measures[0].byLeaf[id]])).toEqual(['CPU', 'GPU']);
  });

  it('says what to do if it lists no operations', () => {
    expect(() => overlayOf(model, output([{ compute_units: 'all', summary: {} }]))).toThrow(
      '--ops',
    );
  });
});

it('a group shows that it holds a CPU operation, however rare another device is', async () => {
  const chain = ['a', 'b', 'c', 'd', 'e', 'f'].map((name, i, all) =>
    op(name, 'relu', { x: all[i - 1] ?? 'x' }),
  );
  const blocks = [block(chain)];
  const document = await openCoreMl(program([op('y', 'cond', { pred: 'x' }, { blocks })]));
  const plan =
    'name,device\na,Neural Engine\nb,Neural Engine\nc,Neural Engine\nd,CPU\ne,CPU\nf,GPU';
  const [measure] = overlayOf(document.model, plan, 'plan.csv').measures;
  const { diagram } = document.api;
  const closed = finish(diagram.draw(withAllFolds(diagram.firstView(), false)));
  const { shading, strings } = shaded(closed, measure, Hierarchy.of(document.model));
  const box = shading.shade.findIndex((shade) => shade >= 0);
  expect(shading.legend).toMatchObject({
    kind: 'devices',
    labels: ['CPU', 'partly CPU', 'GPU', 'Neural Engine'],
  });
  expect([shading.shade[box], strings[shading.figure[box]]]).toEqual([1, '2 of 6 CPU']);
});
