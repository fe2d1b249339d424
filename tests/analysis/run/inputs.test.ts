import { expect, test } from 'vitest';
import { completeInputs } from '../../../electron/analysis/run/inputs';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { runInTurns } from '../../../electron/document/worker/job-runner';
import { finish } from '../../../electron/model/job';
import { f32, i64 } from '../../support/arrays';
import { npyBytes } from '../../support/numpy';
import { onnxDocument, onnxModel } from '../../support/onnx';
import { inputsOf, requestWith } from '../../support/runs';
import { scratchFile } from '../../support/scratch';
import { allOf } from '../../support/tensors';

function generated(source: string, sizes = NO_ASSUMPTIONS) {
  const { inputs } = finish(completeInputs(onnxModel(source), new Map(), sizes));
  return Object.fromEntries(
    [...inputs.values()].map(({ tensor }) => [
      tensor.name,
      { shape: tensor.shape, values: allOf(tensor) },
    ]),
  );
}

async function planned(source: string, more) {
  const { inputs } = await runInTurns(onnxDocument(source).api.run.plan(requestWith(more)));
  return inputs.map(({ name, type, source }) => `${name}: ${type}, ${source}`);
}

const DECODER = `
  input input_ids: int64[batch, new], attention_mask: int64[batch, total]
  input position_ids: int64[batch, new], past_key: float32[batch, 2, past, 4]
  weight table: float32[5, 8]
  e = Gather(table, input_ids); present_key = Identity(past_key); output e, present_key`;

test('a decoder gets eight tokens that its table has, a full mask and an empty cache', () => {
  const { input_ids, attention_mask, position_ids, past_key } = generated(DECODER);
  expect(input_ids.shape).toEqual([1, 8]);
  expect(Math.max(...input_ids.values)).toBeOneOf([2, 3, 4]);
  expect(attention_mask.values).toEqual(Array(8).fill(1));
  expect(position_ids.values).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(past_key.shape).toEqual([1, 2, 0, 4]);
});

test.each(['y = Cast(flat, to=9)', 'real = Cast(flat, to=1); y = Sub(one, real)'])(
  'a mask without a telling name is known by its use: %s',
  (use) => {
    const { b } = generated(`input b: int64[2, 8]; weight one: float32[] = [1]
    flat = Flatten(b); ${use}; output y`);
    expect(b.values).toEqual(Array(16).fill(1));
  },
);

test('the sizes that are set hold, and the mask and the positions follow them', () => {
  const inputs = generated(DECODER, { inputs: {}, symbols: { past: 5, new: 2 } });
  expect(inputs.attention_mask.shape).toEqual([1, 7]);
  expect(inputs.position_ids.values).toEqual([5, 6]);
});

test('an image has sides of 64 and the channels that its convolution takes, of the same noise each time', () => {
  const source =
    'input x: float32[?, ?, h, w]; weight k: float32[4, 3, 3, 3]; y = Conv(x, k); output y';
  const { shape, values } = generated(source).x;
  expect(shape).toEqual([1, 3, 64, 64]);
  expect(values.reduce((sum, each) => sum + each * each) / values.length).toBeCloseTo(1, 1);
  expect(generated(source).x.values).toEqual(values);
});

const TWO = 'input a: float32[n, 2], b: float32[n, 2]; y = Add(a, b); output y';

test('an input that no file gives is generated at the sizes of the others', async () => {
  const sizes = { inputs: {}, symbols: { n: 9 } };
  expect(
    await planned(TWO, {
      sizes,
      ...inputsOf({
        b: f32([
          [1, 2],
          [3, 4],
        ]),
      }),
    }),
  ).toEqual(['a: f32 2×2, normal noise', 'b: f32 2×2, inputs.npz']);
});

test('an array finds its input by its file’s name, by its position, or as the user says', async () => {
  const row = f32([[1, 2]]);
  const npy = (name) => scratchFile(name, npyBytes(row));
  expect((await planned(TWO, { inputs: [{ file: npy('b.npy') }] }))[1]).toMatch(/b\.npy$/);
  expect((await planned(TWO, { inputs: [{ file: npy('z.npy'), input: 'a' }] }))[0]).toMatch(
    /z\.npy$/,
  );
  expect((await planned(TWO, inputsOf({ arr_1: row })))[1]).toMatch(/inputs\.npz$/);
});

test.each([
  [
    { c: f32([[1, 2]]) },
    'has “c”, which is no input of the model; it takes “a” (float32 n×2), “b”',
  ],
  [{ a: i64([[1, 2]]) }, '“a” must be float32 n×2, but inputs.npz has int64 1×2'],
  [{ a: f32([[1, 2, 3]]) }, '“a” must be float32 n×2, but inputs.npz has float32 1×3'],
  [{ a: f32([1, 2]) }, '“a” must be float32 n×2, but inputs.npz has float32 2'],
])('a wrong input is refused with what is expected', async (tensors, message) => {
  await expect(planned(TWO, inputsOf(tensors))).rejects.toThrow(message);
});

test.each([
  ['float32', 'is declared as float32 [*]; set its shape, or give it in a file'],
  ['map<string, float32[1]>', 'is map<string, float32 1>, which cannot be fed'],
  ['float32[100000, 100000]', '“x” is 100000×100000: an input exceeds'],
])('an input of %s cannot be generated', (type, message) => {
  expect(() => generated(`input x: ${type}; y = Identity(x); output y`)).toThrow(message);
});
