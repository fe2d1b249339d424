import { expect, test } from 'vitest';
import { netloupe } from '../support/cli';
import { onnxFile } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const WITH_A_NOTE = 'input x: float32[2]; input idle: float32[2]; act: y = Relu(x); output y';

test('a note fails only a strict check', () => {
  const file = onnxFile(WITH_A_NOTE);
  expect(netloupe('check', file)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/1 note\n$/),
  });
  expect(netloupe('check', file, '--strict').status).toBe(1);
});

test('an operator that the runtime lacks is an error at its place', () => {
  const list = scratchFile('ops.txt', 'Conv\n');
  const { status, stdout } = netloupe(
    'check',
    onnxFile(WITH_A_NOTE),
    '--supported',
    list,
    '--json',
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout)[0]).toMatchObject({
    rule: 'unsupported-operator',
    severity: 'error',
    path: 'main / act',
  });
});

test('a missing list is wrong usage', () => {
  expect(netloupe('check', onnxFile(WITH_A_NOTE), '--supported', 'absent.txt')).toMatchObject({
    status: 2,
    stderr: 'netloupe: cannot use absent.txt: it does not exist\n',
  });
});

test('--no-weights reads no data', () => {
  const file = onnxFile('weight w: float32[1]; y = Relu(w); output y', ({ graph }) => {
    graph.initializer[0].rawData = Buffer.from(Float32Array.of(NaN).buffer);
  });
  expect(netloupe('check', file).stdout).toContain('“w” holds 1 NaN.');
  expect(netloupe('check', file, '--no-weights').stdout).toBe(
    'No problems found in what was checked.\nNot checked: the weights’ values.\n',
  );
});

test('an all-clear names what it does not cover', () => {
  const custom = onnxFile('input x: float32[2]; a = acme.Op(x); y = Relu(a); output y', (model) =>
    model.opsetImport.push({ domain: 'acme', version: 1 }),
  );
  const unchecked =
    'Not checked: 1 operation without a schema (Op); 1 value of unknown type or rank.\n';
  expect(netloupe('check', custom).stdout).toBe(
    `No problems found in what was checked.\n${unchecked}`,
  );
  expect(netloupe('check', custom, '--json')).toMatchObject({ status: 0, stderr: unchecked });
  const plain = onnxFile('input x: float32[2]; y = Relu(x); output y');
  expect(netloupe('check', plain).stdout).toBe('No problems found.\n');
});

test('--for takes only known targets, and those that the format has', () => {
  const file = onnxFile(WITH_A_NOTE);
  expect(netloupe('check', file, '--for', 'float16').stdout).toContain('only a run shows');
  for (const [target, reason] of [
    ['tpu', 'such as ios17'],
    ['iOS17', 'only a Core ML model'],
  ]) {
    const { status, stderr } = netloupe('check', file, '--for', target);
    expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  }
});
