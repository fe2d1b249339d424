import { expect, test } from 'vitest';
import { delegateCall, kernel, method, openPte, pteBytes, tensor } from '../../support/executorch';
import { resolved } from '../../support/inspect';

const values = [tensor(), tensor(), tensor(), tensor()];
const forward = method({
  values,
  inputs: [0],
  outputs: [3],
  operators: ['aten::relu'],
  delegates: ['OwnBackend'],
  instructions: [delegateCall(0, [0, 1]), kernel(0, [1, 2, 2]), kernel(0, [2, 3, 3])],
});
const encode = method({
  name: 'encode',
  values,
  inputs: [0],
  outputs: [2],
  operators: ['aten::tanh'],
  instructions: [kernel(0, [0, 1, 1]), kernel(0, [1, 2, 2])],
});
const PROGRAM = pteBytes([forward, encode], { payloads: [Buffer.alloc(4)] });

const failure = (place: string, name: string) =>
  `E 00:00:00.1 executorch:method.cpp:1311] KernelCall failed at instruction ${place} in operator ${name}: 0x12`;

test.each([
  [failure('0:2', 'aten::relu.out'), ['forward / relu#2']],
  [failure('0:0', 'aten::tanh.out'), ['encode / tanh']],
  [`${failure('0:1', 'aten::tanh.out')}\n#1 0x7f in main`, ['encode / tanh#2']],
  ['CALL_DELEGATE execute failed at instruction 0: 0x10', ['forward / OwnBackend']],
  ["kernel 'aten::relu.out' not found.", ['forward / relu', 'forward / relu#2']],
])('%s', async (text, paths) => {
  expect(resolved(await openPte(PROGRAM), text)).toEqual({ paths, isSet: false });
});
