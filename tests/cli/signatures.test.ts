import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { coreMlBytes, op, program } from '../support/coreml';
import { method, pteBytes, tensor } from '../support/executorch';
import { onnxBytes, onnxFile } from '../support/onnx';
import { scratchFile, scratchFolder } from '../support/scratch';
import { safetensors } from '../support/weight-files';

describe('signature', () => {
  const MODEL = `
    input "17": float32[1, 3, 8, 8]; input mask: bool[1, 8]; input k: int64[]
    sizes = Shape("17"); call: half = local.Halve("17"); y = Cast(mask, to=7); output y
    function local.Halve(p) { q = Relu(p); output q }`;

  test.each([
    [
      [],
      'pub fn forward(&self, _17: Tensor<B, 4>, mask: Tensor<B, 2, Bool>, k: i64) -> Tensor<B, 2, Int>',
    ],
    [['sizes'], 'sizes: [usize; 4]'],
    [['sizes', '--burn', 'current'], 'sizes: [i64; 4]'],
    [['call'], 'pub fn Halve(&self, p: Tensor<B, 4>) -> Tensor<B, 4>'],
  ])('with %j prints %s', (args, signature) => {
    expect(netloupe('signature', onnxFile(MODEL), ...args).stdout).toBe(`${signature}\n`);
  });

  test('reports an unknown rank, which a given size settles', () => {
    const file = onnxFile('input x: float32; y = Relu(x); output y');
    const { status, stdout, stderr } = netloupe('signature', file);
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toContain('“x” has an unknown rank');
    expect(netloupeJson('signature', file, '--input', 'x=1,2')).toEqual({
      signature: 'pub fn forward(&self, x: Tensor<B, 2>) -> Tensor<B, 2>',
      inputs: [{ name: 'x', identifier: 'x', type: 'Tensor<B, 2>' }],
      outputs: [{ name: 'y', type: 'Tensor<B, 2>' }],
    });
  });
});

test('a file of tensors alone has no signature', () => {
  const file = scratchFile('m.safetensors', safetensors({ w: {} }));
  expect(netloupe('signature', file).stderr).toContain('it holds tensors and no graph');
});

describe('header', () => {
  const ONNX = onnxBytes('input x: float32[2]; y = Relu(x); output y');
  const relu = [op('out', 'relu', { x: 'x' })];
  const passing = (name) => method({ name, values: [tensor()], inputs: [0], outputs: [0] });
  const FILES = {
    'z.onnx': ONNX,
    'speech.mlmodel': coreMlBytes(program({ main: relu, decode: relu })),
    'a.b.pte': pteBytes([passing('prefill'), passing('step')]),
  };

  function pathsOf(files: object) {
    const folder = scratchFolder(files);
    return Object.keys(files).map((name) => path.join(folder, name));
  }

  test('lists the entry points of each model, in the order of the arguments', () => {
    const models = netloupeJson('header', ...pathsOf(FILES));
    expect(models.map(({ name }) => name)).toEqual(['z', 'speech', 'a.b']);
    const [graphs, functions, methods] = models.map(({ entryPoints }) => entryPoints);
    expect(graphs).toEqual([{ name: 'main', inputs: ['x'], outputs: ['y'] }]);
    expect(functions).toContainEqual({ name: 'decode', inputs: ['x'], outputs: ['out'] });
    expect(methods.map(({ name }) => name)).toEqual(['prefill', 'step']);
  });

  test('writes the same bytes wherever the models lie, with LF endings', () => {
    const [first, second] = [pathsOf(FILES), pathsOf(FILES)].map((files) => {
      const target = path.join(path.dirname(files[0]), 'names.h');
      netloupe('header', ...files, '--namespace', 'app', '-o', target);
      return fs.readFileSync(target, 'utf8');
    });
    expect(first).toBe(second);
    expect(first).toContain('\nnamespace app {\n');
    expect(first).not.toContain('\r');
  });

  test('keeps two models of one name apart', () => {
    const models = netloupeJson('header', ...pathsOf({ 'a/m.onnx': ONNX, 'b/m.onnx': ONNX }));
    expect(models.map(({ name }) => name)).toEqual(['a/m.onnx', 'b/m.onnx']);
  });

  test('refuses a keyword as the namespace, and any of the models as the target', () => {
    const files = pathsOf(FILES);
    expect(netloupe('header', files[0], '--namespace', 'class').status).toBe(2);
    expect(netloupe('header', ...files, '-o', files[2]).stderr).toContain('part of the model');
  });
});
