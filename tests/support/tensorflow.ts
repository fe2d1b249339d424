// Small TensorFlow graphs, saved models and checkpoints.
import path from 'node:path';
import protobuf from 'protobufjs/light.js';
import { compress } from 'snappyjs';
import descriptor from '#generated/tensorflow.json';
import { Document } from '../../electron/document/document';
import { blockChecksum } from '../../electron/formats/tensorflow/checkpoint/checksums';
import { bytesOf, varint } from './protobuf';
import { scratchFile, scratchFolder } from './scratch';

const root = protobuf.Root.fromJSON(descriptor);
export const GRAPH = root.lookupType('tensorflow.GraphDef');

export function encoded(typeName: string, fields: object) {
  const type = root.lookupType(`tensorflow.${typeName}`);
  return Buffer.from(type.encode(type.fromObject(fields)).finish());
}

export const FLOAT = { type: 'DT_FLOAT' };
export const shape = (...sizes: number[]) => ({ dim: sizes.map((size) => ({ size })) });
export const shaped = (...sizes: number[]) => ({
  _output_shapes: { list: { shape: [shape(...sizes)] } },
});
export const types = (count: number) => ({ list: { type: Array(count).fill('DT_FLOAT') } });
export const func = (name: string) => ({ func: { name } });

/** Attributes from whole numbers, flags, text and lists of them. */
export function attributes(plain: Record<string, unknown>) {
  const field = (item) => ({ number: 'i', boolean: 'b', string: 's' })[typeof item];
  const encode = (item) => (typeof item === 'string' ? Buffer.from(item) : item);
  const entries = Object.entries(plain).map(([name, value]) => {
    if (Array.isArray(value)) return [name, { list: { [field(value[0])]: value.map(encode) } }];
    return [name, typeof value === 'object' ? value : { [field(value)]: encode(value) }];
  });
  return Object.fromEntries(entries);
}

/** `y = Add(a, b:1, ^c)` */
export function node(text: string, attr = {}) {
  const [, name, op, inputs] = /^(\S+) = (\S+)\((.*)\)$/.exec(text);
  return { name, op, input: inputs.split(', ').filter(Boolean), attr };
}

export const placeholder = (name: string, ...sizes: number[]) =>
  node(`${name} = Placeholder()`, { dtype: FLOAT, shape: { shape: shape(...sizes) } });

export const variable = (name: string, ...sizes: number[]) =>
  node(`${name} = VarHandleOp()`, { dtype: FLOAT, shape: { shape: shape(...sizes) } });

export const constant = (name: string, dtype: string, sizes: number[], data = {}) =>
  node(`${name} = Const()`, {
    dtype: { type: dtype },
    value: { tensor: { dtype, tensorShape: shape(...sizes), ...data } },
  });

export const integers = (name: string, items: number | number[], sizes?: number[]) =>
  constant(name, 'DT_INT32', sizes ?? (Array.isArray(items) ? [items.length] : []), {
    intVal: [items].flat(),
  });

export const texts = (name: string, items: string[]) =>
  constant(name, 'DT_STRING', [items.length], {
    stringVal: items.map((each) => Buffer.from(each)),
  });

/** `y = f(a, b)`, as a call of the function `f` that has one result. */
export function call(text: string, attr = {}) {
  const { op, ...rest } = node(text);
  return { ...rest, op: 'StatefulPartitionedCall', attr: { f: func(op), Tout: types(1), ...attr } };
}

/** `f(x, &w)`, in which `&` marks a variable's handle. */
export function definition(head: string, nodeDef: object[], returned: string[], more = {}) {
  const { op: name, input } = node(`_ = ${head}`);
  const inputArg = input.map((each) =>
    each.startsWith('&') ? { name: each.slice(1), type: 'DT_RESOURCE' } : { name: each, ...FLOAT },
  );
  const outputArg = returned.map((_, i) => ({ name: `result_${i}`, ...FLOAT }));
  const ret = Object.fromEntries(returned.map((reference, i) => [`result_${i}`, reference]));
  return { signature: { name, inputArg, outputArg }, nodeDef, ret, ...more };
}

export const graph = (nodes: object[], functions: object[] = []) => ({
  node: nodes,
  library: { function: functions },
});

/** Under a name that says nothing. */
export const openBytes = (bytes: Buffer | string) => Document.open(scratchFile('download', bytes));

export const openGraph = (nodes: object[], functions: object[] = []) =>
  openBytes(encoded('GraphDef', graph(nodes, functions)));

export function signature(inputs: Record<string, string>, outputs: Record<string, string>) {
  const infos = (references) =>
    Object.fromEntries(
      Object.entries(references).map(([key, name]) => [key, { name, dtype: 'DT_FLOAT' }]),
    );
  return { inputs: infos(inputs), outputs: infos(outputs) };
}

/** The nodes by which a saver restores variables, given by their names, from these keys. */
export const restoring = (keys: Record<string, string>, slices: string[] = []) => [
  texts('save/keys', Object.values(keys)),
  texts(
    'save/slices',
    Object.keys(keys).map((_, i) => slices[i] ?? ''),
  ),
  node('save/read = RestoreV2(save/keys, save/keys, save/slices)', {
    dtypes: types(Object.keys(keys).length),
  }),
  ...Object.keys(keys).map((name, i) =>
    node(`save/${i} = AssignVariableOp(${name}, save/read:${i})`),
  ),
];

export const savedModelBytes = (...metaGraphs: object[]) =>
  encoded('SavedModel', { savedModelSchemaVersion: 1, metaGraphs });

export const openSavedModel = (metaGraph: object, files = {}, part = '') =>
  Document.open(
    path.join(scratchFolder({ 'saved_model.pb': savedModelBytes(metaGraph), ...files }), part),
  );

export const floats = (values: number[], sizes = [values.length]) => ({
  dtype: 'DT_FLOAT',
  shape: shape(...sizes),
  data: bytesOf(Float32Array.from(values)),
});

export function strings(...items: (Buffer | string)[]) {
  const parts = items.map((item) => Buffer.from(item));
  const lengths = parts.map(({ length }) => varint(length));
  const wide = bytesOf(Uint32Array.from(parts, ({ length }) => length));
  const rest = [bytesOf(Uint32Array.of(blockChecksum(wide))), ...parts];
  const crc32c = blockChecksum(Buffer.concat([wide, ...rest]));
  const data = Buffer.concat([...lengths, ...rest]);
  return { dtype: 'DT_STRING', shape: shape(items.length), data, crc32c };
}

/** The files of a checkpoint that has a shard for each of these sets of entries. Keys are Latin-1. */
export function checkpoint(
  shards: object[],
  { prefix = 'variables/variables', pack = compress } = {},
) {
  const files = {};
  const rows = [['', encoded('BundleHeaderProto', { numShards: shards.length })]];
  shards.forEach((entries, shardId) => {
    let shard = Buffer.alloc(0);
    for (const [key, { data = Buffer.alloc(0), ...entry }] of Object.entries(entries)) {
      const place = { shardId, offset: shard.length, size: data.length };
      rows.push([
        key,
        encoded('BundleEntryProto', { crc32c: blockChecksum(data), ...entry, ...place }),
      ]);
      shard = Buffer.concat([shard, data]);
    }
    files[`${prefix}.data-0000${shardId}-of-0000${shards.length}`] = shard;
  });
  rows.sort(([a], [b]) => (a < b ? -1 : 1));
  return { ...files, [`${prefix}.index`]: table(rows, pack) };
}

/** One block of data, packed with Snappy, and a plain one for the index. */
function table(rows, pack) {
  const handle = (offset, stored) => Buffer.concat([varint(offset), varint(stored.length - 5)]);
  const data = withTrailer(pack(block(rows)), 1);
  const index = withTrailer(block([['~', handle(0, data)]]), 0);
  const footer = Buffer.concat([varint(0), varint(0), handle(data.length, index)], 40);
  return Buffer.concat([data, index, footer, Buffer.from('57fb808b247547db', 'hex')]);
}

function block(rows) {
  const entries = rows.flatMap(([key, value], i) => {
    let shared = 0;
    while (i > 0 && shared < key.length && key[shared] === rows[i - 1][0][shared]) shared++;
    const own = Buffer.from(key.slice(shared), 'latin1');
    return [varint(shared), varint(own.length), varint(value.length), own, value];
  });
  return Buffer.concat([...entries, bytesOf(Uint32Array.of(0, 1))]);
}

function withTrailer(content: Buffer, compression: number) {
  const checked = Buffer.concat([content, Buffer.of(compression)]);
  return Buffer.concat([checked, bytesOf(Uint32Array.of(blockChecksum(checked)))]);
}
