// Writes .tflite files. Slots and codes are those of the format's schema.
import schema from '#resources/operators/tflite-schema.json';
import { Document } from '../../electron/document/document';
import { byteVector, flatBuffer, i32, i64, ints, u8, vectorOf } from './flatbuffers';
import { bytesOf } from './protobuf';
import { scratchFolder } from './scratch';

export const TYPE = {
  float32: 0,
  float16: 1,
  int32: 2,
  uint8: 3,
  int64: 4,
  string: 5,
  int8: 9,
  int4: 17,
};
const CUSTOM = 32;

export const f32 = (value: number) => bytesOf(new Float32Array([value]));

export function tensor(name: string, shape = [2], more: Record<string, unknown> = {}) {
  const { type = TYPE.float32, buffer = 0, quantization, isVariable, sparsity } = more;
  const { signature, hasRank, external = 0 } = more;
  return [
    ...[ints(shape), u8(type), i32(buffer), name, quantization, isVariable && u8(1), sparsity],
    ...[signature && ints(signature), hasRank && u8(1), undefined, i32(external)],
  ];
}

export const tensors = (names: string) => names.split(' ').map((name) => tensor(name));

export function scaled(scales: number[], zeroPoints: number[], axis = 0) {
  const lists = [vectorOf(scales.map(f32)), vectorOf(zeroPoints.map(i64))];
  return [undefined, undefined, ...lists, undefined, undefined, i32(axis)];
}

/** `code` is a builtin's name or number, or a custom operator's name. Options are `[tag, table]`. */
export const operator = (code, inputs: number[], outputs: number[], more = {}) => ({
  code,
  inputs,
  outputs,
  ...more,
});

const builtinCode = (name: string) =>
  schema.operators.includes(name) ? schema.operators.indexOf(name) : CUSTOM;

function operatorCode(code, isOld: boolean) {
  const builtin = typeof code === 'number' ? code : builtinCode(code);
  const custom = builtin === CUSTOM ? code : undefined;
  return [u8(Math.min(builtin, 127)), custom, undefined, isOld ? undefined : i32(builtin)];
}

function operatorTable({ code, inputs, outputs, options, options2, custom }, codes) {
  const union = (member) => (member ? [u8(member[0]), member[1]] : [undefined, undefined]);
  return [
    ...[i32(codes.indexOf(code)), ints(inputs), ints(outputs), ...union(options)],
    ...[custom && byteVector(custom), ...new Array(5).fill(undefined), ...union(options2)],
  ];
}

/** A buffer is its data or its table. The empty buffer 0 is put before them. */
export function tfLiteBytes(subgraphs, more: Record<string, unknown> = {}) {
  const { buffers = [], metadata = [], signatures = [], files = [], external = [], isOld } = more;
  const codes = [
    ...new Set(subgraphs.flatMap(({ operators = [] }) => operators.map((each) => each.code))),
  ];
  const subgraphTable = ({ tensors, inputs = [], outputs = [], operators = [], name }) => [
    ...[vectorOf(tensors), ints(inputs), ints(outputs)],
    ...[vectorOf(operators.map((each) => operatorTable(each, codes))), name],
  ];
  const bufferTable = (buffer) => (Array.isArray(buffer) ? buffer : [byteVector(bytesOf(buffer))]);
  return flatBuffer(
    [
      i32(3),
      vectorOf(codes.map((code) => operatorCode(code, isOld))),
      vectorOf(subgraphs.map(subgraphTable)),
      undefined,
      vectorOf([[], ...buffers.map(bufferTable)]),
      undefined,
      ...[metadata, signatures, files.map((name) => [name]), external].map(vectorOf),
    ],
    Buffer.from('TFL3'),
  );
}

const SCALARS = {
  bool: (flag) => u8(Number(flag)),
  int32: i32,
  uint32: i32,
  int64: i64,
  float32: f32,
};

/** An operator's table of options, as `options('Pool2D', { stride_w: 2, padding: 'VALID' })`. */
export function options(name: string, values: Record<string, unknown>) {
  const [table, union] = [`${name}Options`, name.startsWith('Stable') ? 'options2' : 'options'];
  const slots = Object.entries<string>(schema[union][table]).map(([field, spelling]) => {
    const [type] = spelling.split(/\W/);
    const { storedAs, names } = schema.enums[type] ?? {};
    const encode = SCALARS[type] ?? ((word) => (SCALARS[storedAs] ?? u8)(names.indexOf(word)));
    const value = values[field];
    if (value === undefined) return undefined;
    return Array.isArray(value) ? vectorOf(value.map(encode)) : encode(value);
  });
  return { [union]: [Object.keys(schema[union]).indexOf(table) + 1, slots] };
}

export function openTfLite(bytes: Buffer, beside = {}) {
  return Document.open(`${scratchFolder({ model: bytes, ...beside })}/model`);
}
