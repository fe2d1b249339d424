import { expect, test } from 'vitest';
import { formsOf } from '../../../electron/analysis/weights/stored';
import { Document } from '../../../electron/document/document';
import { feed, fetch, op, programBytes, record, variable, weight } from '../../support/paddle';
import { scratchFolder } from '../../support/scratch';

const float = (f: number) => ({ type: 'FLOAT', f });

/** The real numbers of the weight `w`, whose codes are 127 and -127 in each of two rows. */
async function realsOf(scales: number[], ...ops: object[]) {
  const vars = [weight('s', [scales.length]), weight('w', [2, 2])];
  const block = {
    vars: [...vars, ...['x', 'q', 'range', 't', 'y'].map((name) => variable(name))],
    ops: [feed('x'), ...ops, fetch('y')],
  };
  const folder = scratchFolder({
    'm.pdmodel': programBytes(block),
    'm.pdiparams': Buffer.concat([record(scales), record([127, -127, 127, -127], [2, 2])]),
  });
  const { model } = await Document.open(`${folder}/m.pdmodel`);
  const codes = model.values.find(({ name }) => name === 'w');
  const { dequantized } = formsOf(model, codes);
  return dequantized && [...dequantized.read(0, 4)];
}

const linear = (attributes: object) =>
  op('dequantize_linear', { X: 'w', Scale: 's' }, { Y: 'y' }, { bit_length: 8, ...attributes });

test('the largest code stands for the scale of its channel', async () => {
  expect(await realsOf([2, 3], linear({ quant_axis: 0 }))).toEqual([2, -2, 3, -3]);
  expect(await realsOf([2, 3], linear({ quant_axis: 1 }))).toEqual([2, -3, 2, -3]);
  expect(await realsOf([2], linear({ quant_axis: -1 }))).toEqual([2, -2, 2, -2]);
});

const FROZEN = [
  op('fake_quantize_abs_max', { X: 'x' }, { Out: 'q', OutScale: 'range' }, { bit_length: 8 }),
  op('mul', { X: 'q', Y: 'w' }, { Out: 't' }),
];

test('a frozen layer has its weight’s scale in the range that follows it', async () => {
  const attributes = { max_range: float((127 * 127) / 0.5) };
  const undo = op('fake_dequantize_max_abs', { X: 't', Scale: 'range' }, { Out: 'y' }, attributes);
  expect(await realsOf([9], ...FROZEN, undo)).toEqual([0.5, -0.5, 0.5, -0.5]);
});

test('or in the first of the scales that follow it', async () => {
  const inputs = { X: 't', Scales: 's range' };
  const undo = op('fake_channel_wise_dequantize_max_abs', inputs, { Out: 'y' }, { quant_axis: 1 });
  expect(await realsOf([2, 3], ...FROZEN, undo)).toEqual([2, -3, 2, -3]);
});

test('a weight that nothing scales has only its stored form', async () => {
  expect(await realsOf([2], op('mul', { X: 'x', Y: 'w' }, { Out: 'y' }))).toBeUndefined();
});
