import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { arraysIn } from '../../../electron/document/run/files';
import { runInTurns } from '../../../electron/document/worker/job-runner';
import { noise } from '../../support/arrays';
import { netloupe, netloupeJson } from '../../support/cli';
import { decoded, namesOf } from '../../support/cuts';
import { elementNamed, onnxBytes, onnxFile } from '../../support/onnx';
import { valuesInRun } from '../../support/onnxruntime';
import { SABOTAGED_SCALES, layers } from '../../support/run-models';
import { scratchFolder } from '../../support/scratch';

const quantized = (name: string) =>
  `${name}_q = QuantizeLinear(${name}, scale, zero); ${name}_dq = DequantizeLinear(${name}_q, scale, zero)`;

const modelWith = (outputs: string) => `
  input x: float32[batch, 4]
  weight scale: float32[] = [0.05], zero: int8[] = [0]
  weight w: int8[4, 4] = [${noise([4, 4]).values.map((value) => Math.round(value * 20))}]
  /stem/Neg: p = Neg(x); /stem/Erf: r = Erf(p); /stem/Tanh: a = Tanh(r); ${quantized('a')}
  w_dq = DequantizeLinear(w, scale, zero)
  /block/fc/MatMul: b = MatMul(a_dq, w_dq); ${quantized('b')}
  /block/Sin: s = Sin(b_dq); /block/Cos: t = Cos(s); /block/Exp: c = Exp(t); ${quantized('c')}
  /head/Neg: n = Neg(c_dq); /head/Abs: m = Abs(n); /head/Erf: y = Erf(m)
  output ${outputs}`;
const MODEL = modelWith('y: float32[batch, 4]');

const tensorsIn = (file: string) =>
  Object.fromEntries(
    arraysIn(file).tensors.map(({ name, elementType: type, shape, read }) => [
      name,
      { type, shape, values: [...read(0, shape[0] * shape[1])] },
    ]),
  );

test('a group, at the sizes that are set and on the run’s inputs, gives the whole model’s values', async () => {
  const [file, folder] = [onnxFile(MODEL), scratchFolder()];
  const at = (name: string) => path.join(folder, name);
  // A cut-out of everything is one way to get the model's own inputs.
  netloupeJson('extract', file, '--dim', 'batch=3', '--with-inputs', '-o', at('whole.onnx'));
  const flags = ['--select', 'block', '--dim', 'batch=3', '--inputs', at('whole.inputs.npz')];
  const { inputs, outputs } = netloupeJson('extract', file, ...flags, '-o', at('part.onnx'));
  expect([...inputs, ...outputs]).toMatchObject([
    { name: 'a', shape: [3, 4] },
    { name: 'c_dq', shape: [3, 4] },
  ]);

  const whole = await valuesInRun(
    onnxBytes(modelWith('a, c_dq')),
    tensorsIn(at('whole.inputs.npz')),
  );
  const given = tensorsIn(at('part.inputs.npz'));
  expect(given).toEqual({ a: whole.a });
  expect(await valuesInRun(fs.readFileSync(at('part.onnx')), given)).toEqual({ c_dq: whole.c_dq });
  expect(new Set(whole.c_dq.values).size).toBeGreaterThan(2);
  const [own] = decoded(fs.readFileSync(at('whole.onnx'))).graph.input;
  expect(Number(own.type.tensorType.shape.dim[0].dimValue)).toBe(3);

  fs.rmSync(at('part.onnx'));
  expect(netloupe('extract', file, ...flags, '-o', at('part.onnx')).stderr).toContain(
    'part.inputs.npz exists',
  );
});

test('a margin steps over Quantize and Dequantize', () => {
  const flags = ['--select', '/block/fc/MatMul', '--margin', '1'];
  const { inputs, outputs } = netloupeJson('extract', onnxFile(MODEL), ...flags);
  expect(namesOf([...inputs, ...outputs])).toEqual(['r', 's']);
});

test('in a comparison, the part and its inputs are the later model’s', async () => {
  const document = await Document.compare([onnxFile(layers()), onnxFile(layers(SABOTAGED_SCALES))]);
  const target = path.join(scratchFolder(), 'part.onnx');
  const run = { sizes: NO_ASSUMPTIONS, inputs: [], against: { kind: 'earlier' } } as const;
  const cut = (...names: string[]) => {
    const request = {
      elements: names.map((name) => elementNamed(document.model, name)),
      margin: 0,
    };
    const saving = { what: 'cut', kind: 'onnx', request, withInputs: true } as const;
    return runInTurns(document.save(saving, target, { run }));
  };
  await expect(cut('relu1')).rejects.toThrow('only the earlier model has the selection');

  await cut('layer1', 'relu1');
  const given = tensorsIn(target.replace(/onnx$/, 'inputs.npz'));
  const { d1 } = await valuesInRun(fs.readFileSync(target), given);
  expect(Math.max(...d1.values)).toBeCloseTo(255 * SABOTAGED_SCALES[1]);
});
