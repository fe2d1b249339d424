// A float model against its quantized and fused twins.
import { expect, test } from 'vitest';
import { byError } from '../../../electron/analysis/diff/weight-errors';
import { nameOfLayer } from '../../../electron/analysis/diff/wording';
import { Document } from '../../../electron/document/document';
import { changesOf, compared } from '../../support/comparisons';
import { inContext } from '../../support/documents';
import { onnxFile } from '../../support/onnx';

const errorsOf = ({ pairing, changedWeights }) =>
  changedWeights
    .toSorted(byError)
    .map((pair) => [nameOfLayer(pairing, pair), pair.values[0].name, pair.distance.largest]);

const FLOAT = `input x
  weight w: float32[2, 3] = [1, 2, 3, 4, 5, 6.25]; weight b: float32[2] = [1, 2.125]
  dense: y = Gemm(x, w, b, transB=1); output y`;
const SCALES = 'weight s: float32[] = [0.5]; weight z: int8[]';
const AS_STORED = 'weight q: int8[2, 3] = [2, 4, 6, 8, 10, 12]';
const TRANSPOSED = 'weight q: int8[3, 2] = [2, 8, 4, 10, 6, 12]';
const BIAS = 'weight c: float32[2] = [1, 2]';

test.each([
  [
    'QOperator',
    `${AS_STORED}; weight c: int32[2] = [4, 8]; p = QuantizeLinear(x, s, z)
     r = com.microsoft.QGemm(p, s, z, q, s, z, c, s, z, transB=1); y = DequantizeLinear(r, s, z)`,
    'Gemm → QGemm',
  ],
  [
    'dynamic',
    `${TRANSPOSED}; ${BIAS}; p, ps, pz = DynamicQuantizeLinear(x); both = Mul(ps, s)
     i = MatMulInteger(p, q, pz, z); f = Cast(i, to=1); r = Mul(f, both); y = Add(r, c)`,
    'Gemm → MatMulInteger, Add',
  ],
  [
    'QDQ with a transposition',
    `${AS_STORED}; ${BIAS}; d = DequantizeLinear(q, s, z); t = Transpose(d)
     r = MatMul(x, t); y = Add(c, r)`,
    'Gemm → MatMul, Add',
  ],
  [
    'int4',
    `weight q: uint8[2, 1, 8] = [66, 6, 0, 0, 0, 0, 0, 0, 168, 12, 0, 0, 0, 0, 0, 0]; ${BIAS}
     weight steps: float32[2] = [0.5, 0.5]; weight zeros: uint8[2]
     r = com.microsoft.MatMulNBits(x, q, steps, zeros, K=3, N=2, bits=4, block_size=16)
     y = Add(r, c)`,
    'Gemm → MatMulNBits, Add',
  ],
])('a dense layer pairs with its %s twin', (_, body, replacement) => {
  const twin = `input x; ${SCALES}; ${body}; output y`;
  const comparison = compared(FLOAT, twin);
  expect(errorsOf(comparison)).toEqual([
    ['dense', 'b', 0.125],
    ['dense', 'w', 0.25],
  ]);
  expect(changesOf(comparison)).toContain(`replaced ${replacement}`);
  expect(errorsOf(compared(twin, FLOAT)).map(([layer, , error]) => [layer, error])).toEqual([
    ['dense', 0.125],
    ['dense', 0.25],
  ]);
});

test('a fused operator takes the place of all its parts', () => {
  const start = 'input x; weight w: float32[1, 1, 1] = [1]; weight b: float32[1, 1] = [1]';
  expect(
    changesOf(
      compared(
        `${start}; c = Conv(x, w); r = Relu(c); a = Add(r, b); y = Gelu(a); output y`,
        `${start}; r = com.microsoft.FusedConv(x, w, activation="Relu")
         y = com.microsoft.BiasGelu(r, b); output y`,
      ),
    ).sort(),
  ).toEqual([
    'replaced Add, Gelu → BiasGelu',
    'replaced Conv, Relu → FusedConv: activation: none → Relu',
  ]);
});

test('an embedding’s codes get their scale from the operation after it', () => {
  const comparison = compared(
    'input i, x; weight e: float32[2, 1] = [1, 2.25]; rows: g = Gather(e, i); y = Add(g, x); output y',
    `input i, x; ${SCALES}; weight q: int8[2, 1] = [2, 4]; g = Gather(q, i)
     y = com.microsoft.QLinearAdd(g, s, z, x, s, z, s, z); output y`,
  );
  expect(errorsOf(comparison)).toEqual([['rows', 'e', 0.25]]);
});

test('codes without a known scale are not held against real numbers', () => {
  const { unreadWeights } = compared(
    'input x; weight w: float32[2, 1] = [1, 2]; y = MatMul(x, w); output y',
    'input x; weight q: int8[2, 1] = [2, 4]; y = MatMulInteger(x, q); output y',
  );
  expect(unreadWeights.map(({ error }) => error)).toEqual([expect.stringContaining('not known')]);
});

test('nor are filters that were reordered for a processor', () => {
  const model = (operator) =>
    `input x; weight w: float32[2, 1, 1]; y = ${operator}(x, w); output y`;
  const blocked = model('com.microsoft.nchwc.Conv');
  expect(compared(model('Conv'), blocked).omissions).toEqual([
    expect.stringContaining('reordered'),
  ]);
  expect(compared(blocked, blocked).areSame).toBe(true);
});

test('their values tell layers apart that are wired alike, in any order and without names', () => {
  const codes = (layer) => Array.from({ length: 8 }, (_, i) => 20 * ((i * layer) % 5) - 40);
  const model = (layers, declare, apply) =>
    `input x; ${SCALES}; ${layers.map((n, i) => `${declare(n, i)}; v${i} = ${apply(i)}`).join('; ')}
     y = Concat(v0, v1, v2, axis=1); output y`;
  const comparison = compared(
    model(
      [1, 2, 3],
      (n, i) => `weight w${i}: float32[1, 8, 1] = [${codes(n).map((code) => code / 2 + 0.125)}]`,
      (i) => `Conv(x, w${i})`,
    ),
    model(
      [3, 1, 2],
      (n, i) => `weight w${i}: int8[1, 8, 1] = [${codes(n)}]`,
      (i) => `QLinearConv(x, s, z, w${i}, s, z, s, z)`,
    ),
  );
  expect(errorsOf(comparison).map(([, , error]) => error)).toEqual([0.125, 0.125, 0.125]);
  expect(changesOf(comparison).join()).toContain('changed Concat');
});

test('the window ranks the layers, and can colour them by their error', async () => {
  const layers = (type, [first, second], read) => `input x; ${SCALES}
    weight u: ${type}[2] = [${first}]; weight v: ${type}[2] = [${second}]
    p = ${read('u')}; q = ${read('v')}; good: a = MatMul(x, p); bad: y = MatMul(a, q); output y`;
  const opened = await Document.compare([
    onnxFile(layers('float32', ['6, 8', '6, 8'], (name) => `Identity(${name})`)),
    onnxFile(layers('int8', ['12, 18', '12, 6'], (name) => `DequantizeLinear(${name}, s)`)),
  ]);
  const { api } = inContext(opened, { changes: { tolerance: 0, readsWeights: true } });
  const sorting = { column: 'signalToNoise', isDescending: false };
  expect(api.changes.weights(sorting, { start: 0, count: 9 }).rows).toMatchObject([
    { name: 'bad', weight: 'v', types: 'B: f32 → int8', signalToNoise: '6.0 dB', share: 1 },
    { name: 'good', weight: 'u', signalToNoise: '20.0 dB', share: expect.closeTo(0.2) },
  ]);
  expect(api.inspector.select({ kind: 'model', id: 0 }, []).details.summary).toContain(
    'The lowest signal to noise is 6.0 dB, in bad.',
  );
  expect(api.measures.choices().map(({ title }) => title)).toEqual(['Changes', 'Weight SNR']);
});
