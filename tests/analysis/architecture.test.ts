import { expect, test } from 'vitest';
import { describeArchitecture } from '../../electron/analysis/architecture';
import { Hierarchy } from '../../electron/hierarchy/hierarchy';
import { times, withoutNames } from '../support/architectures';
import { encoder } from '../support/encoder';
import { onnxDocument, onnxModel } from '../support/onnx';

const lineOf = (source: string) => describeArchitecture(Hierarchy.of(onnxModel(source)));

/** Eight convolutions of 4 × 4 × 3 × 3, from `c0` to `c8`. */
const CONVOLUTIONS = `input c0: float32[1, 4, 32, 32]
  ${times(8, (i) => `weight k${i}: float32[4, 4, 3, 3]; r${i} = Conv(c${i}, k${i}); c${i + 1} = Relu(r${i})`)}`;

test('a transformer has its layers, width, heads and parameters, with or without names', () => {
  // Each layer has 4 × 64 in its attention, 2 × 128 in its MLP and 2 × 8 in its norms.
  const line = 'Transformer · 3 layers · width 8 · 2 heads · 1.58 K parameters';
  expect([encoder(3), withoutNames(encoder(3))].map(lineOf)).toEqual([line, line]);
});

test('summary has the line, or null', () => {
  const summaryOf = (source: string, format) =>
    onnxDocument(source).api.reports.summary(format, false).text;
  expect(summaryOf(encoder(3), 'text')).toMatch(
    /^model.onnx\n {2}Transformer · 3 layers .*\n\n {2}Format/,
  );
  expect(JSON.parse(summaryOf(encoder(3), 'json')).architecture).toBe(lineOf(encoder(3)));
  expect(JSON.parse(summaryOf('input x; y = Relu(x); output y', 'json')).architecture).toBeNull();
});

test('an encoder and a decoder are counted apart', () => {
  expect(lineOf(encoder(3, { decoders: 2 }))).toMatch(
    /^Transformer · 3 encoder \+ 2 decoder layers · width 8/,
  );
});

test('layers are not counted where one of them is not recognised', () => {
  const source = encoder(4).replace('Softmax(encoder1_m, axis=-1)', 'Sigmoid(encoder1_m)');
  expect(lineOf(source)).toMatch(/^Transformer · 3 attention blocks · /);
});

test('convolutions make a convolutional network, but not with a recurrent layer', () => {
  expect(lineOf(`${CONVOLUTIONS}; output c8`)).toBe('Convolutional network · 1.15 K parameters');
  expect(lineOf(`${CONVOLUTIONS}; y = LSTM(c8); output y`)).toBeUndefined();
});

test('the main graph does not speak for layers in its branches', () => {
  const branches = 'then_branch={ t = MatMul(c8, c8); output t }, else_branch={ output c8 }';
  expect(
    lineOf(`${CONVOLUTIONS}; input flag; y = If(flag, ${branches}); output y`),
  ).toBeUndefined();
});
