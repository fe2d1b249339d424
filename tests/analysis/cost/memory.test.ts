import { describe, expect, test } from 'vitest';
import { formatFigure } from '../../../electron/analysis/bounds';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { memoryReport } from '../../../electron/document/measures/memory';
import { finish } from '../../../electron/model/job';
import { onnxModel, operationNamed } from '../../support/onnx';

const costAt = (source: string, symbols = {}) =>
  finish(costOf(onnxModel(source), { inputs: {}, symbols }));
const textOf = (figure) => formatFigure(figure, String);

/** The live bytes at each step. */
function profileOf(source: string) {
  const { memory } = costAt(source);
  return Array.from(memory.liveBytes.keys(), (step) => textOf(memory.at(step))).join(', ');
}

// x takes 10 bytes, and `Twice` doubles what it is given.
const X = 'input x: int8[10]';
const twice = (name: string) => `Concat(${name}, ${name}, axis=0)`;

describe('the live bytes', () => {
  test.each([
    ['of a chain', `a = ${twice('x')}; b = Neg(a); y = ReduceMax(b); output y`, '30, 40, 21'],
    ['of a skip connection', 'a = Neg(x); b = Neg(a); y = Add(b, x); output y', '20, 30, 30'],
    ['keep an early output', 'a = Neg(x); b = Neg(a); y = Neg(b); output a, y', '20, 20, 30'],
    ['keep an input that is an output', 'a = Neg(x); y = Neg(a); output x, y', '20, 30'],
    [
      'hold an input until it is read',
      'input z: int8[10]; a = Neg(x); y = Add(a, z); output y',
      '30, 30',
    ],
    ['of a file that is not sorted', `y = Neg(a); a = ${twice('x')}; output y`, '30, 40'],
    [
      'free a result that nothing reads',
      'a, b = Split(x, axis=0, num_outputs=2); y = Neg(a); output y',
      '20, 10',
    ],
    [
      'leave out weights and what is made of them',
      'weight w: int8[10]; v = Neg(w); y = Add(x, v); output y',
      '20',
    ],
    [
      'go through each call, and copy no argument',
      `function local.F(p) { q = Neg(p); r = ${twice('q')}; output r }
       a = local.F(x); y = local.F(a); output y`,
      '20, 30, 40, 60',
    ],
    [
      'of branches are those of either, with what they capture',
      `input c: bool[]
       y = If(c, then_branch={ t = ${twice('x')}; u = ReduceMax(t); output u },
                 else_branch={ v = ReduceMax(x); output v }); output y`,
      '31, 32, 12, 12',
    ],
    [
      'of a known condition are those of its branch',
      `weight c: bool[] = [0]
       y = If(c, then_branch={ t = ${twice('x')}; output t }, else_branch={ v = Neg(x); output v }); output y`,
      '20',
    ],
    [
      'of a scan have its input and its gathered result throughout',
      `y = Scan(x, num_scan_inputs=1, body={ input a: int8[]; b = Neg(a); output b }); output y`,
      '22, 20',
    ],
    [
      'are a lower bound while a size is unknown',
      'a = com.example.Op(x); b = Neg(a); value b: int8[4]; y = Neg(b); output y',
      '≥ 10, ≥ 4, 8',
    ],
  ])('%s', (_, nodes, profile) => {
    expect(profileOf(`${X}; ${nodes}`)).toBe(profile);
  });

  test('of a recursive function end, as a lower bound', () => {
    const source = `${X}; function local.F(p) { q = Neg(p); r = local.F(q); output r }
      y = local.F(x); output y`;
    expect(textOf(costAt(source).memory.peak)).toBe('≥ 20');
  });

  test('are unknown where no size is known', () => {
    expect(textOf(costAt('input x: int8; y = Neg(x); output y').memory.peak)).toBe('unknown');
  });

  test('of a call are the most of its operations', () => {
    const model =
      onnxModel(`${X}; function local.F(p) { q = ${twice('p')}; r = ReduceMax(q); output r }
      call: y = local.F(x); output y`);
    const { byLeaf } = finish(costOf(model, NO_ASSUMPTIONS)).liveBytes;
    expect(byLeaf[operationNamed(model, 'call').id]).toBe(30);
  });
});

test('the chart of a long run keeps a peak of one step', () => {
  const chain = (name: string, from: string) =>
    Array.from({ length: 1500 }, (_, i) => `${name}${i} = Neg(${i ? name + (i - 1) : from})`);
  const source = [
    X,
    ...chain('a', 'x'),
    `m = ${twice('a1499')}`,
    'n = ReduceMax(m)',
    ...chain('b', 'n'),
  ];
  const { chart, steps, peakStep } = memoryReport(costAt(`${source.join('\n')}; output b1499`));
  expect({ steps, peakStep }).toEqual({ steps: 3002, peakStep: 1500 });
  expect(chart.step.length).toBeLessThan(steps / 2);
  expect(chart.bytes[chart.step.indexOf(peakStep)]).toBe(30);
});

describe('the cache', () => {
  const sizesOf = ({ cache }) => [textOf(cache.total), cache.perToken && textOf(cache.perToken)];

  test.each([
    [{ past: 5, new: 1 }, '96'],
    [{ past: 0, new: 3 }, '48'],
  ])('that grows is as large as its outputs, at %o', (symbols, total) => {
    const source = `input x: float16[1, 2, new, 4], past_key: float16[1, 2, past, 4]
      present_key = Concat(past_key, x, axis=2); output present_key`;
    expect(sizesOf(costAt(source, symbols))).toEqual([total, '16']);
  });

  test('of a fixed size has its tokens on the axis that is written along', () => {
    const source = `input x: float32[1, 1, 2, 4], at: int64[1, 1, 2, 4], kv_cache: float32[1, 9, 2, 4]
      new_kv_cache = ScatterElements(kv_cache, at, x, axis=1); output new_kv_cache`;
    expect(sizesOf(costAt(source))).toEqual(['288', '32']);
  });

  test('of a recurrent layer has no size per token', () => {
    const source = `input x: float32[1, 3], state: float32[1, 3]
      next_state = Add(x, state); output next_state`;
    expect(sizesOf(costAt(source))).toEqual(['12', undefined]);
  });

  test('is at least its input where its output is not known', () => {
    const source = `input x: int64[1, 1], past_key: float32[1, 2, past, 4]
      present_key = com.example.Attend(x, past_key); output present_key`;
    expect(sizesOf(costAt(source, { past: 2 }))).toEqual(['≥ 64', '32']);
  });
});
