import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { coreMlBytes, op, program } from '../support/coreml';
import { decoded, namesOf } from '../support/cuts';
import { onnxFile } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const MODEL = `
  input x: float32[batch, 2]; weight w: float32[2] = [1, 2]
  /stem/neg: a = Neg(x); /block/add: b = Add(a, w); /block/relu: c = Relu(b); /head/abs: y = Abs(c)
  output y`;

test.each([
  [
    ['--from', 'a', '--to', 'c'],
    ['/block/add', '/block/relu'],
  ],
  [
    ['--match', '/block/*'],
    ['/block/add', '/block/relu'],
  ],
  [
    ['--select', '/head/abs', '--margin', '1'],
    ['/block/relu', '/head/abs'],
  ],
])('with %j writes %j', (options, nodes) => {
  const file = onnxFile(MODEL);
  const target = path.join(path.dirname(file), 'part.onnx');
  expect(netloupe('extract', file, ...options, '-o', target).status).toBe(0);
  expect(namesOf(decoded(fs.readFileSync(target)).graph.node)).toEqual(nodes);
});

test('without a target it only says what the part would hold', () => {
  const file = onnxFile(MODEL);
  expect(netloupeJson('extract', file, '--from', 'a', '--to', 'b')).toEqual({
    operations: 1,
    weights: 1,
    weightBytes: 8,
    inputs: [{ name: 'a', dtype: 'float32', shape: ['batch', 2], type: 'float32 batch×2' }],
    outputs: [{ name: 'b', dtype: 'float32', shape: ['batch', 2], type: 'float32 batch×2' }],
  });
  expect(fs.readdirSync(path.dirname(file))).toEqual(['model.onnx']);
});

test('neither the model nor an earlier result is harmed by a refusal', () => {
  const file = onnxFile(MODEL);
  const before = fs.readFileSync(file);
  const overModel = netloupe('extract', file, '--to', 'b', '-o', file);
  expect([overModel.status, fs.readFileSync(file)]).toEqual([2, before]);
  expect(overModel.stderr).toContain('it is part of the model');

  const earlier = scratchFile('part.onnx', 'earlier');
  expect(netloupe('extract', file, '--to', 'z', '-o', earlier).stderr).toContain('no value “z”');
  expect(fs.readFileSync(earlier, 'utf8')).toBe('earlier');
});

test('another format is refused by name', () => {
  const file = scratchFile('m.mlmodel', coreMlBytes(program([op('y', 'relu', { x: 'x' })])));
  const { status, stderr } = netloupe('extract', file, '--to', 'y');
  expect([status, stderr]).toEqual([2, expect.stringContaining('no part can be cut from Core ML')]);
});
