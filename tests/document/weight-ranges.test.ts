import { expect, test } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { finish } from '../../electron/model/job';
import { onnxDocument, valueNamed } from '../support/onnx';

const { api, model } = onnxDocument(`
  input x
  weight "onnx::MatMul_462": float32[2, 3] = [1, -8, 0, 0.5, 2, 0]
  weight codes: int8[3, 2] = [10, 20, 1, 2, -40, 3]; weight scale: float32[] = [0.5]
  weight enc.fc2.bias: float32[2] = [NaN, 30]
  weight zeros: float32[40]
  /enc/fc1/MatMul: a = MatMul(x, "onnx::MatMul_462")
  /enc/act/Relu: b = Relu(a)
  w = DequantizeLinear(codes, scale)
  /enc/fc2/MatMul: c = MatMul(b, w)
  /enc/fc2/Add: d = Add(c, enc.fc2.bias)
  /head/Tanh: y = Tanh(d)
  output y`);

function sortedBy(column, isDescending) {
  const query = { filter: '', within: THE_MODEL, sorting: { column, isDescending } };
  return finish(api.weights.rowsWithExtremes(query, { start: 0, count: 9 })).rows;
}

test('a weight is listed with the layer that reads it, also through a Dequantize', () => {
  const layers = Object.fromEntries(
    sortedBy('layer', false).map(({ name, layer }) => [name, layer]),
  );
  expect(layers).toMatchObject({ 'onnx::MatMul_462': 'enc.fc1', codes: 'enc.fc2', zeros: '' });
  const { text } = finish(api.reports.tensors('text', { names: [] }));
  expect(text).toMatch(/^onnx::MatMul_462 .* enc\.fc1$/m);
  expect(text).toMatch(/^enc\.fc2\.bias .* 8 B$/m);
});

test('weights sort by their finite, dequantized extremes', () => {
  expect(sortedBy('min', false)[0]).toMatchObject({
    name: 'codes',
    extremes: { min: -20, max: 10 },
  });
  expect(sortedBy('max', true)[0]).toMatchObject({
    name: 'enc.fc2.bias',
    extremes: { max: 30, spread: null },
  });
});

test('the spread is over a MatMul’s columns, without those that are all zero', () => {
  const [first, second] = sortedBy('spread', true);
  expect([first.name, first.extremes.spread]).toEqual(['onnx::MatMul_462', 8]);
  expect([second.name, second.extremes.spread]).toEqual(['codes', 2]);
});

test('a tensor of zeros has one bin of a plain width', () => {
  const tensor = { value: valueNamed(model, 'zeros').id, form: 'stored' } as const;
  const { histogram } = finish(api.weights.statistics(tensor)).distribution;
  expect(histogram).toMatchObject({ start: 0, width: 1, counts: [40] });
});
