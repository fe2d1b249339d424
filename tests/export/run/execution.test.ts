import { expect, test, vi } from 'vitest';
import { completeInputs } from '../../../electron/analysis/run/inputs';
import { Trace } from '../../../electron/analysis/run/trace';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { runInTurns } from '../../../electron/document/worker/job-runner';
import { executionOf } from '../../../electron/export/run/execution';
import { stagesOf } from '../../../electron/export/run/schedule';
import { LIMITS } from '../../../electron/io/limits';
import { finish } from '../../../electron/model/job';
import { bool, f32, i64 } from '../../support/arrays';
import { onnxBytes, onnxDocument, onnxModel, valueNamed } from '../../support/onnx';
import { valuesInRun } from '../../support/onnxruntime';
import { AFFINE, programBytes, record } from '../../support/paddle';
import { layers } from '../../support/run-models';
import { inputsOf, ran, requestWith } from '../../support/runs';
import { scratchFolder } from '../../support/scratch';
import { allOf } from '../../support/tensors';

test('a run in the smallest pieces, with nothing kept, gives what the runtime gives for the whole', async () => {
  // The sequence cannot leave the runtime, and bfloat16 leaves it as float32.
  const source = `${layers()}
    weight one: int64[] = [1]
    list = SequenceConstruct(r0, r1); narrow = Cast(y, to=16)
    item = SequenceAt(list, one); wide = Cast(narrow, to=1); z = Add(item, wide); output z`;
  const model = onnxModel(source);
  const { inputs, typing } = finish(completeInputs(model, new Map(), NO_ASSUMPTIONS));
  const tensors = new Map([...inputs].map(([id, { tensor }]) => [id, tensor]));
  expect(stagesOf(model, model.mainGraph, typing, 1)).toHaveLength(model.operations.length);

  const trace = await runInTurns(
    Trace.record(model, finish(executionOf(model, tensors, typing, 1)), 0),
  );
  const ids = ['z', 'x', 'narrow'].map((name) => valueNamed(model, name).id);
  const [z, x, narrow] = await runInTurns(trace.tensorsOf(ids));
  const whole = await valuesInRun(onnxBytes(source), {
    x: { type: 'float32', shape: x.shape, values: allOf(x) },
  });
  expect(allOf(z)).toEqual(whole.z.values);
  expect(narrow.elementType).toBe('bfloat16');
});

test('a value is let go after its last use, and work on constants waits for its first', () => {
  const model = onnxModel(`input x: float32[2]; weight w: float32[2]
    late: v = Neg(w); first: a = Relu(x); second: b = Abs(a); third: y = Add(b, v); output y`);
  const { typing } = finish(completeInputs(model, new Map(), NO_ASSUMPTIONS));
  const stages = stagesOf(model, model.mainGraph, typing, 1).map(({ operations, spent }) =>
    [operations[0].name, ...spent.map((id) => model.values[id].name).sort()].join(' '),
  );
  expect(stages).toEqual(['first x', 'second a', 'late w', 'third b v']);
});

test('float16 is rounded between operations', async () => {
  const { named, firstNonFinite } = await ran(
    `input x: float32[4]; h = Cast(x, to=10); square: s = Mul(h, h)
     m = ReduceMean(s); y = Div(h, m); output y`,
    inputsOf({ x: f32([300, 1, 1, 1]) }),
  );
  expect(firstNonFinite).toBe('square');
  expect(named.m).toMatchObject({ dtype: 'float16', infinities: 1 });
  expect(named.y).toMatchObject({ min: 0, max: 0 });
});

test('the values inside branches, loops and functions are seen', async () => {
  const document = onnxDocument(
    `input x: float32[2], n: int64[], flag: bool[]; weight one: float32[] = [1]
     function local.Leak(p, by=0.5) { q = LeakyRelu(p, alpha=@by); output q }
     usual = local.Leak(x); steep = local.Leak(x, by=2.0)
     chosen = If(flag, then_branch={ taken = Neg(x); output taken },
       else_branch={ skipped = com.example.Unknown(x); output skipped })
     total, each = Loop(n, _, x, body={
       input i: int64[], go: bool[], sum: float32[2]
       next = Sub(sum, one); root: r = Sqrt(next); output go, next, r })
     output usual, steep, chosen, total, each`,
    (model) => {
      model.functions[0].opsetImport = [{ version: 21 }];
      model.opsetImport.push({ domain: 'local', version: 1 });
    },
  );
  const { named, failure } = await ran(
    document,
    inputsOf({ x: f32([-4, 9]), n: i64(3), flag: bool(1) }),
  );
  expect(failure).toBeNull();
  expect([named.usual.min, named.steep.min]).toEqual([-2, -8]);
  expect(named.q).toMatchObject({ max: 9, passes: 2 });
  expect([named.taken.min, named.chosen.min, named.skipped]).toEqual([-9, -9, undefined]);
  expect(named.total).toMatchObject({ min: -7, max: 6 });
  expect(named.each).toMatchObject({ shape: [3, 2], nans: 3 });

  const late = await ran(document, inputsOf({ x: f32([2, 9]), n: i64(5), flag: bool(1) }));
  expect(late.firstNonFinite).toBe('root');
  expect(late.named.r).toMatchObject({ pass: 3, passes: 5, nans: 1 });
});

test('sequence and optional inputs are fed, from a file or generated', async () => {
  const { named, failure, findings } = await ran(
    `input list: sequence<float32[n]>, maybe: optional<sequence<int64[3]>>
     weight one: int64[] = [1]
     second = SequenceAt(list, one); present = OptionalGetElement(maybe)
     joined = ConcatFromSequence(present, axis=0); output second, joined`,
    inputsOf({
      list: f32([
        [1, 2],
        [3, 4],
        [5, 6],
      ]),
    }),
  );
  expect([failure, findings.at(-1)]).toEqual([null, expect.stringMatching(/^Some inputs are gen/)]);
  expect(named.second).toMatchObject({ shape: [2], min: 3, max: 4 });
  expect(named.joined).toMatchObject({ dtype: 'int64', shape: [6] });
});

test('only a loop without a trip count has a limit on its iterations', async () => {
  vi.spyOn(LIMITS.runIterations, 'max', 'get').mockReturnValue(10);
  const document = onnxDocument(`input x: float32[1], n: int64[]; weight yes: bool[] = [1]
    repeat: y = Loop(n, yes, x, body={ input i: int64[], go: bool[], v: float32[1]; output go, v })
    output y`);
  const counted = await ran(document, inputsOf({ n: i64(11) }));
  expect([counted.failure, counted.named.i.passes]).toEqual([null, 11]);
  const endless = await ran(document, inputsOf({ n: i64(2 ** 60) }));
  expect(endless.failure).toEqual({ operation: 'repeat', reason: expect.stringMatching(/limit/) });
});

test.each([
  ['com.example.Thing(a)', /com\.example:Thing.* is not a registered function/],
  ['Gather(a, far)', /^indices element out of data bounds, idx=9/],
  ['Erf(far)', /Erf/],
])(
  'a run stops at %s with the runtime’s reason, and has what came before',
  async (call, reason) => {
    const document = onnxDocument(
      `input x: float32[3]; weight far: int64[1] = [9]
     a = Abs(x); b = Neg(a); culprit: c = ${call}; d = Identity(c); output b, d`,
      (model) => model.opsetImport.push({ domain: 'com.example', version: 1 }),
    );
    const { failure, named } = await ran(document);
    expect(failure).toEqual({ operation: 'culprit', reason: expect.stringMatching(reason) });
    expect(Object.keys(named)).toEqual(['x', 'a', 'b']);
  },
);

test('cancelling ends a loop that would never end, in the runtime too', async () => {
  // With a sequence among what it carries, the whole loop is the runtime's.
  const document = onnxDocument(
    `input x: float32[1], n: int64[]; weight yes: bool[] = [1]
    list = SequenceConstruct(x)
    last, y = Loop(n, yes, list, x, body={
      input i: int64[], go: bool[], items: sequence<float32[1]>, v: float32[1]
      same = Identity(items); on = Identity(go); w = Neg(v)
      output on: bool[], same: sequence<float32[1]>, w: float32[1] })
    output y`,
    ({ graph }) => (graph.node[1].attribute[0].g.name = 'body'),
  );
  const times = (n: number) => inputsOf({ x: f32([2]), n: i64(n) });
  const endless = document.api.run.report(requestWith(times(2 ** 60)));
  const signal = AbortSignal.timeout(1000);
  await expect(runInTurns(endless, { signal })).rejects.toThrow(/timeout/);
  const { failure, named } = await ran(document, times(3));
  expect([failure, named.y?.min]).toEqual([null, -2]);
});

test('stale shapes, a version that is too new and awkward names do not stop a run', async () => {
  const document = onnxDocument(
    `input x: float32[2]; value __proto__: float32[7]
     __proto__ = Neg(x); y = Abs(__proto__); output y: float32[9]`,
    (model) => (model.irVersion = 99),
  );
  const { values } = await ran(document, inputsOf({ x: f32([1, 2]) }));
  expect(values.map(({ name, min }) => [name, min])).toEqual([
    ['x', 1],
    ['__proto__', -2],
    ['y', 1],
  ]);
});

test('weights are read from their side file, and a missing one is named', async () => {
  const model = onnxBytes(
    'input x: float32[1]; weight w: float32[512]; y = Add(x, w); output y',
    ({ graph }) => {
      const externalData = [
        { key: 'location', value: 'w.bin' },
        { key: 'offset', value: '4' },
      ];
      Object.assign(graph.initializer[0], {
        rawData: null,
        dataLocation: 'EXTERNAL',
        externalData,
      });
    },
  );
  const data = Buffer.from(Float32Array.from({ length: 513 }, (_, i) => i).buffer);
  const open = (files) => Document.open(`${scratchFolder(files)}/m.onnx`);
  const { named } = await ran(
    await open({ 'm.onnx': model, 'w.bin': data }),
    inputsOf({ x: f32([1]) }),
  );
  expect(named.y).toMatchObject({ min: 2, max: 513 });
  await expect(ran(await open({ 'm.onnx': model }))).rejects.toThrow(/“w” cannot be read.*w\.bin/);
});

test('a Paddle model runs under its own names', async () => {
  const weights = Buffer.concat([record([100]), record([10, 20])]);
  const folder = scratchFolder({ 'm.pdmodel': programBytes(AFFINE), 'm.pdiparams': weights });
  const { named } = await ran(await Document.open(folder), inputsOf({ x: f32([[1, 2]]) }));
  expect(named.t).toMatchObject({ shape: [1, 2], min: 11, max: 22 });
  expect(named.y).toMatchObject({ min: 111, max: 122 });
});
