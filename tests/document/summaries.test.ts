import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../electron/contract/picture/view';
import { drawPicture } from '../support/documents';
import { elementOfKey } from '../../electron/contract/element';
import { elementNamed, onnxDocument, valueNamed } from '../support/onnx';

const rowsOf = ({ sections }) => sections.flat().map(({ label, value }) => `${label}: ${value}`);

describe('a quantized model', () => {
  const { api, model } = onnxDocument(`
    input x: float32[1, 2]
    weight s: float32[] = [0.5]; weight z: uint8[] = [10]
    weight w: int8[2, 2]; weight ws: float32[2] = [0.25, 2]
    q = QuantizeLinear(x, s, z); d = DequantizeLinear(q, s, z)
    f = DequantizeLinear(w, ws)
    mix: y = MatMul(d, f); output y`);
  const [x, mix] = [
    { kind: 'value', id: valueNamed(model, 'x').id } as const,
    elementNamed(model, 'mix'),
  ];
  // (0 − 10) × 0.5 and (255 − 10) × 0.5.
  const pair = ['Quantized as: uint8', 'Scale: 0.5', 'Zero point: 10', 'Range: -5 … 122.5'];

  test('gives the scale, zero point and range of an edge with a QDQ chip', () => {
    expect(rowsOf(api.inspector.edgeSummary(x, x, mix))).toEqual(['Type: f32 1×2', ...pair]);
  });

  test('gives the same in the inspector', () => {
    const { sections } = api.inspector.select(x, []).details;
    const { rows } = sections.find(({ title }) => title === 'Quantization');
    expect(rowsOf({ sections: [rows] })).toEqual(pair);
  });

  test('gives those of a box’s weight, over all its channels', () => {
    expect(rowsOf(api.inspector.boxSummary(mix)).slice(1)).toEqual([
      'B is stored as: int8, 2 scales',
      'Scale: 0.25 … 2',
      'Zero point: 0',
      'Range: -256 … 254',
    ]);
  });
});

test('a box gives the name and the arguments that its caption leaves out', () => {
  const name = 'a_very_long_name_'.repeat(8);
  const { api, model } = onnxDocument(`
    input x; weight w: float32[4, 4, 3, 3]
    ${name}: y = Conv(x, w, strides=[2, 2], pads=[1, 1, 1, 1], group=1); output y`);
  const summary = api.inspector.boxSummary(elementNamed(model, name));
  expect(summary).toMatchObject({ title: 'Conv', name });
  expect(rowsOf(summary)).toEqual([
    'W: 4×4×3×3',
    'strides: [2, 2]',
    'pads: [1, 1, 1, 1]',
    'group: 1',
  ]);
});

test('an edge between groups lists each value that it carries', () => {
  const document = onnxDocument(`
    input x; value b: float32[2]; value c: int64[3]
    /enc/Neg: a = Neg(x); /enc/Abs: b = Abs(a); /enc/NonZero: c = NonZero(a)
    /dec/Gather: d = Gather(b, c); /dec/Exp: e = Exp(d); /dec/Tanh: y = Tanh(e); output y`);
  const { boxes, edges } = drawPicture(
    document,
    withAllFolds(document.api.diagram.firstView(), false),
  );
  const elementAt = (box) => elementOfKey(boxes.element[box]);
  const edge = [...edges.from].findIndex((from, i) =>
    [from, edges.to[i]].every((box) => elementAt(box).kind === 'group'),
  );
  const summary = document.api.inspector.edgeSummary(
    elementOfKey(edges.element[edge]),
    elementAt(edges.from[edge]),
    elementAt(edges.to[edge]),
  );
  expect([summary.title, ...rowsOf(summary)]).toEqual(['2 values', 'b: f32 2', 'c: int64 3']);
});

test('Find says when its hits are a guess', () => {
  const { api } = onnxDocument('input x; first: a = Neg(x); y = Softmax(a); output y');
  const found = (text) => api.model.search({ text }, { start: 0, count: 9 });
  expect(found('Error: no kernel was found for a Softmax node here')).toMatchObject({
    total: 1,
    doubt: expect.stringContaining('only the operator Softmax'),
  });
  expect(found("Error: no kernel was found for node 'first' here")).toMatchObject({
    total: 1,
    doubt: undefined,
  });
});
