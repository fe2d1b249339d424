// Most of these lay dumps on a model, which needs no runtime and gives each value exactly.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { summarize } from '../../../electron/analysis/run/summary';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { f32, i64 } from '../../support/arrays';
import { corpusJson, corpusPath, describeCorpus } from '../../support/corpus';
import { npzFile } from '../../support/numpy';
import {
  HEALTHY_SCALES,
  NAN_AT_SECOND_LOG,
  SABOTAGED_SCALES,
  layers,
} from '../../support/run-models';
import { against, compared, inputsOf, ran } from '../../support/runs';

const dumpOf = (values: Record<string, number[]>, name = 'dump.npz') =>
  npzFile(name, Object.fromEntries(Object.entries(values).map(([key, each]) => [key, f32(each)])));

test('a summary counts what is not finite, and has the range of the rest', () => {
  const number = fc.oneof(fc.integer(), fc.constantFrom(NaN, Infinity, -Infinity));
  const property = fc.property(fc.array(number), (numbers) => {
    const read = (start, count) => Float64Array.from(numbers.slice(start, start + count));
    const summary = finish(summarize({ elementType: 'float64', shape: [numbers.length], read }));
    const finite = numbers.filter(Number.isFinite);
    const countOf = (wanted) => numbers.filter((each) => Object.is(each, wanted)).length;
    const mean = finite.reduce((sum, each) => sum + each, 0) / finite.length;
    expect(summary).toMatchObject({
      range:
        finite.length > 0 ? { min: Math.min(...finite), max: Math.max(...finite), mean } : null,
      nans: countOf(NaN),
      positiveInfinities: countOf(Infinity),
      negativeInfinities: countOf(-Infinity),
    });
  });
  fc.assert(property, { seed: 1 });
});

describe('the first NaN or Inf', () => {
  const ATTENTION = `input x: float32[2], mask: float32[2]
    log: m = Log(mask); add: s = Add(x, m); softmax: p = Softmax(s); last: y = Neg(p); output y`;
  const firstIn = async (source: string, values) =>
    (await ran(source, { dump: dumpOf(values) })).firstNonFinite;

  test('is not a mask on its way into a softmax', async () => {
    const masked = { m: [0, -Infinity], s: [1, -Infinity], p: [1, 0] };
    expect(await firstIn(ATTENTION, masked)).toBeNull();
    expect(await firstIn(`${ATTENTION}, s`, masked)).toBe('log');
    expect(await firstIn(ATTENTION, { m: [0, 0], s: [1, Infinity] })).toBe('add');
  });

  test('is the softmax of a row that is wholly masked', async () => {
    const row = [-Infinity, -Infinity];
    expect(await firstIn(ATTENTION, { m: row, s: row, p: [NaN, NaN], y: [NaN, NaN] })).toBe(
      'softmax',
    );
  });

  test('names the weight that brings it, but for an infinity that is meant', async () => {
    const withWeight = (values: number[]) => `input x: float32[3]
      weight w: float32[3] = [${values}]; add: y = Add(x, w); output y`;
    const firstWith = (values) => ran(withWeight(values), { dump: dumpOf({ y: values }) });
    expect((await firstWith([1, 2, NaN])).findings[0]).toMatch(/at Add “add”.*from the weight “w”/);
    expect((await firstWith([1, 2, Infinity])).firstNonFinite).toBe('add');
    expect((await firstWith([0, 0, -Infinity])).firstNonFinite).toBeNull();
  });

  test('is only bounded where a dump has gaps, whatever its punctuation', async () => {
    const source = NAN_AT_SECOND_LOG.replaceAll(/\be\b/g, '/log/out:0');
    const { findings } = await ran(source, {
      dump: dumpOf({ a: [1], _log_out: [NaN], other: [1] }),
    });
    expect(findings).toEqual([
      'The first NaN arises at or before Log “unsafe”, in 1 of 1 element.',
      '1 array of dump.npz could not be placed: “other”.',
    ]);
  });
});

describe('where two models part', () => {
  test('is the quantized layer with a bad scale, whichever is the reference', async () => {
    const { operation, counterparts } = await compared(layers(SABOTAGED_SCALES), layers());
    expect(operation).toBe('layer1');
    // The MatMul's result has the name of a Relu that it is not.
    expect([counterparts.r0, counterparts.d0]).toEqual([undefined, 'r0']);
    const reversed = await compared(layers(), layers(SABOTAGED_SCALES));
    expect(reversed.operation).toBeOneOf(['layer1', 'relu1']);
  });

  test('is nowhere in a healthy quantized model', async () => {
    const { operation, atOutputs } = await compared(layers(HEALTHY_SCALES), layers());
    expect(operation).toBeUndefined();
    expect(atOutputs).toBeLessThan(60);
  });

  test('is the operation that gives an output another shape', async () => {
    const pooled = (size: number) => `input x: float32[1, 1, 8]
      a = Abs(x); pool: p = MaxPool(a, kernel_shape=[${size}]); y = Neg(p); output y`;
    const { firstDivergence, findings } = await ran(pooled(2), against(pooled(3)));
    expect(firstDivergence).toBe('pool');
    expect(findings).toContain('They part at MaxPool “pool”. The outputs differ in shape.');
  });

  test('is found under other names, past steps that the other model has fused', async () => {
    const apart = `input x: float32[32]
      s = Sigmoid(x); t = Mul(x, s); u = Softplus(t); leak: v = LeakyRelu(t, alpha=0.1)
      y = Add(u, v); output y`;
    const other = (alpha: number) => `input image: float32[32]; weight one: float32[] = [1]
      e = Exp(image); d = Add(e, one); g = Div(image, d); h = Mul(g, e)
      s = Softplus(h); t = LeakyRelu(h, alpha=${alpha}); out = Add(s, t); output out`;
    expect((await compared(apart, other(0.1))).operation).toBeUndefined();
    expect((await compared(apart, other(0.2))).operation).toBe('leak');
  });

  test('goes by the ratio of signal to noise, without what both have masked', async () => {
    const source =
      'input x: float32[3]; first: a = Neg(x); second: b = Neg(a); third: y = Neg(b); output y';
    const ours = dumpOf({ a: [3, 4, -65504], b: [3, 4.5, 0], y: [1, NaN, 0] });
    const theirs = dumpOf({ a: [3, 4, -Infinity], b: [3, 4, 0], y: [1, 2, 0] }, 'other.npz');
    const { values, firstDivergence } = await ran(source, {
      dump: ours,
      against: { kind: 'file', file: theirs },
    });
    expect(values.map(({ snr }) => snr)).toEqual(['Infinity', 20, 0]);
    expect(firstDivergence).toBe('second');
  });

  test('is not a small value whose error the next result does not show', async () => {
    const source = `input x: float16[2]; weight w: float16[8, 8]; unused = Neg(w)
      mean: m = ReduceMean(x); centre: y = Sub(x, m); output y`;
    const dumpWith = (mean: number, name: string) =>
      dumpOf({ x: [1, -1], m: [mean], y: [1 - mean, -1 - mean] }, name);
    const { named, drops, firstDivergence } = await ran(source, {
      dump: dumpWith(2e-4, 'a.npz'),
      against: { kind: 'file', file: dumpWith(1e-4, 'b.npz') },
    });
    expect([named.m.snr, drops, firstDivergence]).toEqual([0, [], null]);
  });

  test('goes by the elements where a fused operator has kept the name of its first half', async () => {
    const apart = 'input x: float32[64]; n = Neg(x); r = Relu(n); y = Exp(r); output y';
    const fused = `input x: float32[64]; weight zero: float32[] = [0]
      t = Min(x, zero); n = Abs(t); y = Exp(n); output y`;
    const { named, firstDivergence } = await ran(fused, against(apart));
    expect([named.n.against, named.n.snr, firstDivergence]).toEqual(['r', 'Infinity', null]);
  });

  test('is found between a dump and a run on the dump’s inputs, which it must have', async () => {
    const source = 'input x: float32[2]; first: a = Neg(x); second: y = Abs(a); output y';
    const withRun = (values, more = {}) =>
      ran(source, { dump: dumpOf(values), against: { kind: 'run' }, ...more });
    expect((await withRun({ x: [1, 2], a: [-1, -2], y: [1, 3] })).firstDivergence).toBe('second');
    expect((await withRun({ x: [1, 2], y: [1, 3] })).findings[1]).toMatch(/at or before Abs/);
    await expect(withRun({ a: [-1, -2] })).rejects.toThrow(/needs the inputs.*give “x”/);
    await expect(withRun({ a: [-1, -2] }, inputsOf({ x: i64([1, 2]) }))).rejects.toThrow(/float32/);
  });
});

describe('two dumps', () => {
  const SOURCE =
    'input x: float32[1, 2, 1, 3]; first: a = Neg(x); second: y = Abs(a); z = Exp(a); output y, z';
  const NCHW = f32([[[[1, 2, 3]], [[4, 5, 6]]]]);
  const NHWC = { ...f32([1, 4, 2, 5, 3, 6]), shape: [1, 1, 3, 2] };
  const findingsOn = async (ours, theirs) => {
    const against = { kind: 'file', file: npzFile('theirs.npz', theirs) };
    return (await ran(SOURCE, { dump: npzFile('ours.npz', ours), against })).findings.slice(1);
  };

  test('are compared wherever their channels are, even if the shape does not tell', async () => {
    const cube = (values: number[]) => ({ ...f32(values), shape: [1, 2, 2, 2] });
    const [first, last] = [cube([1, 2, 3, 4, -1, -2, -3, -4]), cube([1, -1, 2, -2, 3, -3, 4, -4])];
    expect(await findingsOn({ a: NCHW, y: NHWC, z: first }, { a: NHWC, y: NCHW, z: last })).toEqual(
      [
        'They do not part in the 3 results compared. The outputs are equal.',
        'The channel axis was moved to compare 3 values.',
      ],
    );
  });

  test('are not said to agree in what was not compared', async () => {
    expect(await findingsOn({ a: NCHW, y: NCHW, z: NCHW }, { a: f32([1]), y: NCHW })).toEqual([
      'They do not part in the 1 result compared. The outputs are equal, with 1 not compared.',
      'Not compared, since their shapes differ: “a” (1×2×1×3 against 1).',
    ]);
  });

  test('of different inputs are said to be so', async () => {
    const [ours, theirs] = [f32([3, 4.5]), f32([3, 4])];
    expect(await findingsOn({ x: ours, a: ours }, { x: theirs, a: theirs })).toContain(
      'The input “x” already differs, at 20.0 dB.',
    );
  });
});

describeCorpus('runs of real models', () => {
  test('name the operations that are known to be at fault', async () => {
    const at = (name: string) => corpusPath('onnx-run', name);
    const faulty = corpusJson('onnx-run', 'runs.json').filter((each) => each.against);
    for (const { file, inputs, against, firstNonFinite, firstDivergence } of faulty) {
      const answer = await ran(await Document.open(at(file)), {
        inputs: [{ file: at(inputs) }],
        against: { kind: 'file', file: at(against) },
      });
      expect(answer.firstNonFinite, file).toBe(firstNonFinite);
      expect(answer.firstDivergence, file).toBeOneOf(firstDivergence);
    }
  });
});
