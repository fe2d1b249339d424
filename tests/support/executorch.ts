// ExecuTorch fixtures, as tables for flatbuffers.ts. `_` is a slot that is left out.
import path from 'node:path';
import { Document } from '../../electron/document/document';
import { byteVector, flatBuffer, i32, i64, ints, u8, vectorOf } from './flatbuffers';
import { bytesOf } from './protobuf';
import { scratchFolder } from './scratch';

const _ = undefined;
const FLOAT = 6;

/** A float tensor. `buffer` is its stored data, `at` its planned memory, `external` its name in a .ptd. */
export function tensor(
  sizes = [2],
  { buffer = 0, at = _, external = _, dynamism = 0, dimOrder = _, type = FLOAT } = {},
) {
  const allocation = at === _ ? _ : [i32(1), i32(at)];
  const extra = external && [_, external, u8(1)];
  return [
    u8(5),
    [
      u8(type),
      _,
      ints(sizes),
      dimOrder && byteVector(Buffer.from(dimOrder)),
      _,
      i32(buffer),
      allocation,
      _,
      u8(dynamism),
      extra,
    ],
  ];
}

export const none = () => [u8(1), []];
export const bool = (value: boolean) => [u8(3), [u8(Number(value))]];
export const int = (value: number | bigint) => [u8(2), [i64(value)]];
export const double = (value: number) => [u8(4), [bytesOf(Float64Array.of(value))]];
export const intList = (items: number[]) => [u8(7), [vectorOf(items.map(i64))]];
export const tensorList = (items: number[]) => [u8(10), [ints(items)]];

export const doubleList = (values: number[]) => [
  u8(8),
  [vectorOf(values.map((value) => bytesOf(Float64Array.of(value))))],
];

export const kernel = (operator: number, args: number[]) => [u8(1), [i32(operator), ints(args)]];
export const delegateCall = (index: number, args: number[]) => [u8(2), [i32(index), ints(args)]];
export const move = (from: number, to: number) => [u8(3), [i32(from), i32(to)]];
export const jumpFalse = (condition: number, to: number) => [u8(4), [i32(condition), i32(to)]];

/** `operators` are such as `aten::add`, and `delegates` the ids that go with the inline payloads. */
export function method({
  name = 'forward',
  values,
  inputs = [],
  outputs = [],
  instructions = [],
  operators = [],
  delegates = [],
}) {
  return [
    name,
    _,
    vectorOf(values),
    ints(inputs),
    ints(outputs),
    vectorOf([[_, _, vectorOf(instructions)]]),
    vectorOf(operators.map((operator) => [operator, 'out'])),
    vectorOf(delegates.map((id, index) => [id, [u8(0), i32(index)]])),
  ];
}

/** `buffers` count from 1. With `named` data the file has an extended header and segments. */
export function pteBytes(methods, { buffers = [], payloads = [], named = {} } = {}) {
  const wrapped = (list) => vectorOf(list.map((bytes) => [byteVector(bytes)]));
  const { segments, names, data } = segmentsOf(named);
  const root = [
    i32(0),
    vectorOf(methods),
    wrapped([Buffer.alloc(0), ...buffers]),
    wrapped(payloads),
    segments,
    _,
    _,
    names,
  ];
  if (data.length === 0) return flatBuffer(root, Buffer.from('ET12'));
  const file = flatBuffer(root, Buffer.concat([Buffer.from('ET12eh00'), i32(24), i64(0), i64(0)]));
  for (const field of [16, 24]) i64(file.length).copy(file, field);
  return Buffer.concat([file, data]);
}

/** Writes a method call by call. An argument is a slot, a literal, null or a list of them. */
export class MethodWriter {
  private readonly fields = { values: [], inputs: [], instructions: [], operators: [] };
  private readonly buffers = [];

  slot(value) {
    return { slot: this.fields.values.push(value) - 1 };
  }

  input(sizes: number[], options?) {
    const input = this.slot(tensor(sizes, options));
    this.fields.inputs.push(input.slot);
    return input;
  }

  weight(...sizes: number[]) {
    const buffer = this.buffers.push(Buffer.alloc(sizes.reduce((a, b) => a * b, 4)));
    return this.slot(tensor(sizes, { buffer }));
  }

  /** `results` are the values that it writes to. */
  call(operator: string, args: unknown[], ...results) {
    const written = results.map((each) => this.slot(each));
    const slots = written.map(({ slot }) => slot);
    const whole = slots.length > 1 ? this.slot(tensorList(slots)).slot : slots[0];
    const index = this.fields.operators.push(operator) - 1;
    const reads = args.map((each) => this.slotOf(each));
    this.fields.instructions.push(kernel(index, [...reads, ...slots, whole]));
    return written;
  }

  private slotOf(argument): number {
    if (argument?.slot !== undefined) return argument.slot;
    return this.slot(this.valueOf(argument)).slot;
  }

  private valueOf(argument) {
    if (argument === null) return none();
    if (typeof argument === 'boolean') return bool(argument);
    if (typeof argument === 'string') return [u8(6), [argument]];
    if (typeof argument === 'number') return (Number.isInteger(argument) ? int : double)(argument);
    if (argument.some((item) => typeof item === 'number' && item % 1)) return doubleList(argument);
    const items = argument.map((item) => (item === null ? -1 : this.slotOf(item)));
    const areNumbers = argument.length === 0 || argument.some((item) => typeof item === 'number');
    return areNumbers ? intList(items) : [u8(11), [ints(items)]];
  }

  async model(outputs: { slot: number }[]) {
    const fields = { ...this.fields, outputs: outputs.map(({ slot }) => slot) };
    return (await openPte(pteBytes([method(fields)], { buffers: this.buffers }))).model;
  }
}

export function ptdBytes(named: Record<string, Buffer>) {
  const { segments, names, data } = segmentsOf(named);
  const file = flatBuffer(
    [i32(0), segments, names],
    Buffer.concat([Buffer.from('FT01FH01'), Buffer.alloc(36)]),
  );
  i64(file.length).copy(file, 32);
  return Buffer.concat([file, data]);
}

function segmentsOf(named: Record<string, Buffer>) {
  const contents = Object.values(named);
  const start = (index: number) => Buffer.concat(contents.slice(0, index)).length;
  return {
    segments: vectorOf(contents.map((bytes, index) => [i64(start(index)), i64(bytes.length)])),
    names: vectorOf(Object.keys(named).map((key, index) => [key, i32(index)])),
    data: Buffer.concat(contents),
  };
}

export const openPte = (bytes: Buffer, beside = {}) =>
  Document.open(path.join(scratchFolder({ 'model.pte': bytes, ...beside }), 'model.pte'));

/** A Core ML delegate's payload: the files, then their index backwards, then padding. */
export function flattened(files: Record<string, Buffer | string>) {
  const nodes = [];
  let data = Buffer.alloc(0);
  function add(prefix: string): number {
    if (prefix in files) {
      const bytes = Buffer.from(files[prefix]);
      const dataRegion = { offset: data.length, size: bytes.length };
      data = Buffer.concat([data, bytes]);
      return nodes.push({ kind: 0, dataRegion }) - 1;
    }
    const start = prefix && `${prefix}/`;
    const below = Object.keys(files).filter((file) => file.startsWith(start));
    const names = new Set(below.map((file) => file.slice(start.length).split('/')[0]));
    const children = Object.fromEntries([...names].map((name) => [name, add(start + name)]));
    return nodes.push({ kind: 1, children }) - 1;
  }
  add('');
  return Buffer.concat([data, Buffer.from(JSON.stringify({ nodes })).reverse(), Buffer.alloc(5)]);
}
