import { expect, test } from 'vitest';
import { f32 } from '../support/arrays';
import { netloupe } from '../support/cli';
import { npyBytes } from '../support/numpy';
import { onnxBytes } from '../support/onnx-bytes';
import { NAN_AT_SECOND_LOG } from '../support/run-models';
import { scratchFile } from '../support/scratch';

const fileOf = (source: string) => scratchFile('model.onnx', onnxBytes(source));

test('run lists the values, says that the inputs are generated, and ends with 1 at a NaN', () => {
  const { status, stdout, stderr } = netloupe('run', fileOf(NAN_AT_SECOND_LOG));
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(/^e +Log +f32 1×16 .*\d+ NaN$/m);
  expect(stdout).toMatch(/first NaN arises at Log “unsafe”.*\nThe inputs are generated/);
});

test('run takes an input by name, and refuses a wrong one with 2', () => {
  const model = fileOf('input a: float32[2], b: float32[n]; y = Neg(a); output y');
  const given = (values) => ['--inputs', `a=${scratchFile('v.npy', npyBytes(f32(values)))}`];
  const { status, stdout } = netloupe('run', model, ...given([1, 3]), '--dim', 'n=5', '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    firstNonFinite: null,
    firstDivergence: null,
    inputs: [{ generated: false }, { generated: true, shape: [5] }],
    values: [{}, {}, { name: 'y', dtype: 'float32', shape: [2], min: -3, max: -1, mean: -2 }],
  });
  expect(netloupe('run', model, ...given([1]))).toMatchObject({
    status: 2,
    stderr: 'netloupe: the input “a” must be float32 2, but v.npy has float32 1\n',
  });
});
