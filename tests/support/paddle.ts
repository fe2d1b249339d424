// Small Paddle programs, in both forms, and their weights.
import path from 'node:path';
import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/paddle.json';
import { bytesOf } from './protobuf';

const root = protobuf.Root.fromJSON(descriptor);
export const PROGRAM = root.lookupType('paddle.ProgramDesc');
const TENSOR = root.lookupType('paddle.VarType.TensorDesc');

const encoded = (type, fields) => Buffer.from(type.encode(type.fromObject(fields)).finish());

export const variable = (name: string, dims = [-1, 2], dataType = 'FP32') => ({
  name,
  type: { type: 'DENSE_TENSOR', denseTensor: { tensor: { dataType, dims } } },
});

export const weight = (name: string, dims = [2], dataType = 'FP32') => ({
  ...variable(name, dims, dataType),
  persistable: true,
});

/** An object is taken as the attribute's own fields. */
function attribute([name, value]) {
  if (typeof value === 'boolean') return { name, type: 'BOOLEAN', b: value };
  if (typeof value === 'string') return { name, type: 'STRING', s: value };
  if (Number.isInteger(value)) return { name, type: 'INT', i: value };
  if (typeof value === 'number') return { name, type: 'FLOAT', f: value };
  if (!Array.isArray(value)) return { name, ...value };
  if (typeof value[0] === 'string') return { name, type: 'STRINGS', strings: value };
  return { name, type: 'INTS', ints: value };
}

/** Alphabetical, as in real files. Each slot holds its variables with spaces between them. */
const slots = (bySlot: object) =>
  Object.entries(bySlot)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([parameter, names]) => ({ parameter, arguments: names.split(' ').filter(Boolean) }));

export const op = (type: string, inputs: object, outputs: object, attributes = {}) => ({
  type,
  inputs: slots(inputs),
  outputs: slots(outputs),
  attrs: Object.entries(attributes).map(attribute),
});

export const feed = (name: string, col = 0) => op('feed', { X: 'feed' }, { Out: name }, { col });
export const fetch = (name: string, col = 0) => op('fetch', { X: name }, { Out: 'fetch' }, { col });
export const runs = (blockIdx: number) => ({ sub_block: { type: 'BLOCK', blockIdx } });

export const program = (...blocks: { vars?: object[]; ops: object[] }[]) => ({
  blocks: blocks.map((block, idx) => ({ idx, parentIdx: idx === 0 ? -1 : 0, ...block })),
});

export const programBytes = (...blocks) => encoded(PROGRAM, program(...blocks));

/** y = x + w + b, for tests of the weights w and b. */
export const AFFINE = {
  vars: [variable('x'), weight('w', [2]), weight('b', [1]), variable('t'), variable('y')],
  ops: [
    feed('x'),
    op('elementwise_add', { X: 'x', Y: 'w' }, { Out: 't' }),
    op('elementwise_add', { X: 't', Y: 'b' }, { Out: 'y' }),
    fetch('y'),
  ],
};

/** One tensor of a weights file. Each of `levels` is a list of sequence offsets. */
export function record(values: ArrayLike<number>, dims = [values.length], levels: number[][] = []) {
  const description = encoded(TENSOR, { dataType: 'FP32', dims });
  const wide = (numbers) => bytesOf(BigUint64Array.from(numbers, BigInt));
  return Buffer.concat([
    Buffer.alloc(4),
    wide([levels.length]),
    ...levels.map((offsets) => wide([offsets.length * 8, ...offsets])),
    bytesOf(new Uint32Array([0, description.length])),
    description,
    bytesOf(Float32Array.from(values)),
  ]);
}

export const weightsBeside = (file: string) =>
  path.join(path.dirname(file), `${path.parse(file).name}.pdiparams`);

export const pirType = (dims = [-1, 2], element = 'f32') => ({
  '#': '0.t_dtensor',
  D: [{ '#': `0.t_${element}` }, dims, 'NCHW', [], 0],
});

export const typed = (kind: string, D: unknown) => ({ '#': `0.a_${kind}`, D });

/** A result is its id, or its id and its type. An attribute is a text or `typed`. */
export function pirOp(label: string, operands: number[], results, attributes = {}, more = {}) {
  return {
    '#': label,
    A: Object.entries(attributes).map(([N, value]) => ({
      AT: typeof value === 'string' ? typed('str', value) : value,
      N,
    })),
    I: operands.map((id) => ({ '%': id })),
    O: results.map((each) => ({ '%': each[0] ?? each, TT: each[1] ?? pirType() })),
    ...more,
  };
}

export const pirParameter = (id: number, name: string, dims = [2]) => ({
  '#': 'p',
  A: [0, 1, 1, name],
  O: { '%': id, TT: pirType(dims) },
});

/** An argument is its id, or its id and its type. */
export const pirRegion = (ops: object[], args = []) => ({
  blocks: [{ args: args.map((each) => ({ '#': each[0] ?? each, TT: each[1] ?? pirType() })), ops }],
});

export const pirText = (...ops: object[]) =>
  JSON.stringify({
    base_code: { magic: 'pir', trainable: true, version: 1 },
    program: { regions: [pirRegion(ops)] },
  });
