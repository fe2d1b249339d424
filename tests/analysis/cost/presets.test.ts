import { expect, test } from 'vitest';
import { presetIn, presetsOf, withPreset } from '../../../electron/analysis/cost/presets';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { onnxModel } from '../../support/onnx';

const decoder = ({
  ids = 'batch, new',
  mask = 'batch, past+new',
  past = 'batch, 2, past, 4',
} = {}) =>
  onnxModel(`input input_ids: int64[${ids}], mask: int64[${mask}], past_key: float32[${past}]
    present_key = com.example.Attend(input_ids, mask, past_key); output present_key`);

test.each([
  ['prefill', { batch: 8, past: 0, new: 16 }],
  ['decode', { batch: 8, past: 16, new: 1 }],
] as const)('%s sets the symbols of the lengths, and keeps the others', (phase, symbols) => {
  const model = decoder();
  const sizes = withPreset(model, { inputs: {}, symbols: { batch: 8, new: 3 } }, phase, 16);
  expect(sizes).toEqual({ inputs: {}, symbols });
  expect(presetIn(model, sizes)).toEqual({ phase, tokens: 16 });
});

test('sizes without names are set as whole shapes', () => {
  const model = decoder({ ids: '?, ?', mask: '1, 1, ?, ?', past: '?, 2, ?, 4' });
  const sizes = withPreset(model, NO_ASSUMPTIONS, 'decode', 7);
  expect(sizes.inputs).toEqual({ input_ids: [1, 1], mask: [1, 1, 1, 8], past_key: [1, 2, 7, 4] });
  expect(presetIn(model, sizes)).toEqual({ phase: 'decode', tokens: 7 });
});

test('a symbol that stands for two lengths is not set', () => {
  expect(withPreset(decoder({ mask: 'batch, new' }), NO_ASSUMPTIONS, 'decode', 7)).toEqual({
    inputs: { input_ids: [1, 1], mask: [1, 8] },
    symbols: { past: 7 },
  });
});

test.each([
  ['open lengths', decoder(), ['prefill', 'decode']],
  ['one new token', decoder({ ids: 'batch, 1', mask: 'batch, total' }), ['decode']],
  ['fixed lengths', decoder({ ids: '1, 1', mask: '1, 8', past: '1, 2, 7, 4' }), []],
  ['no cache', onnxModel('input input_ids: int64[1, n]; y = Neg(input_ids); output y'), []],
])('the phases of a model with %s', (_, model, phases) => {
  expect(presetsOf(model).map(({ phase }) => phase)).toEqual(phases);
  expect(presetIn(model, NO_ASSUMPTIONS)).toBeUndefined();
});
