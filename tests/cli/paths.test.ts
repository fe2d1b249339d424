import { expect, test } from 'vitest';
import { netloupe, netloupeJson, netloupeReading } from '../support/cli';
import {
  CONTROL_FLOW,
  debugInfo,
  execuTorchPath,
  op,
  packageOnDisk,
  program,
} from '../support/coreml';
import { scratchFile } from '../support/scratch';

const MODEL = program([op('', 'write_state', { data: 'x' }), op('y', 'relu', { x: 'x' })]);

test('paths lists every operation, with components and handles where it has them', () => {
  const info = scratchFile('info.json', debugInfo({ 'y:relu': [4] }));
  expect(netloupeJson('paths', packageOnDisk(MODEL), '--debug-info', info)).toEqual([
    {
      path: 'program / main / block / write_state',
      operator: 'write_state',
      components: null,
      handles: [],
    },
    {
      path: 'program / main / block / y',
      operator: 'relu',
      components: execuTorchPath(['y']),
      handles: [4],
    },
  ]);
});

test('--resolve takes any spelling', () => {
  const { status, stdout } = netloupe('paths', CONTROL_FLOW, '--resolve', 'difference:sub');
  expect([status, stdout]).toEqual([0, 'sub  9  program / main / block / difference\n']);
});

test('--resolve takes a log from standard input, and a guess is a finding', () => {
  const resolve = (log: string) => netloupeReading(log, 'paths', CONTROL_FLOW, '--resolve', '-');
  expect(resolve('Compiling\nError: in operation difference: x has no type\n')).toEqual({
    status: 0,
    stdout: 'sub  9  program / main / block / difference\n',
    stderr: '',
  });
  expect(resolve('There is a difference in the results').status).toBe(1);
  expect(resolve('The disk is full, so nothing was saved')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'netloupe: The text names nothing in this model.\n',
  });
});

test('a path that the model lacks is a finding, and a malformed one is wrong usage', () => {
  const resolve = (path) =>
    netloupe('paths', packageOnDisk(MODEL), '--resolve', JSON.stringify(path));
  expect(resolve(execuTorchPath(['z']))).toEqual({
    status: 1,
    stdout: '-  program / main / block\n',
    stderr: 'netloupe: program / main / block has no operation with the output “z”.\n',
  });
  expect(resolve([{}])).toEqual({
    status: 2,
    stdout: '',
    stderr: 'netloupe: Component 1 of the path has no Type.\n',
  });
});

test('nothing is written into a package', () => {
  const root = packageOnDisk(MODEL);
  const { status, stderr } = netloupe('paths', root, '-o', `${root}/paths.txt`);
  expect([status, stderr]).toEqual([2, expect.stringContaining('it is part of the model')]);
});

test('--select needs one model', () => {
  const { status, stderr } = netloupe('--select', 'y:relu');
  expect([status, stderr]).toEqual([
    2,
    'netloupe: --select needs exactly one model to select in\n',
  ]);
});
