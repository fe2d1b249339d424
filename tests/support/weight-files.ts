// Files of tensors without a graph: safetensors and GGUF.
import fs from 'node:fs';
import { Document } from '../../electron/document/document';
import { scratchFile } from './scratch';

const product = (shape: number[]) => shape.reduce((a, b) => a * b, 1);

export const float32 = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);

function uint(size: 4 | 8, value: number, isBigEndian = false) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return isBigEndian ? bytes.subarray(0, size).reverse() : bytes.subarray(0, size);
}

/** The length and the JSON of a safetensors header, whatever that says. */
export function safetensorsHeader(json: object) {
  const text = Buffer.from(JSON.stringify(json));
  return Buffer.concat([uint(8, text.length), text]);
}

/** Each tensor is `{ dtype, shape, data }`, and by default two float32 zeros. */
export function safetensors(tensors: Record<string, object>, metadata?: object) {
  const header = { __metadata__: metadata };
  const parts: Buffer[] = [];
  let end = 0;
  for (const [name, tensor] of Object.entries(tensors)) {
    const { dtype = 'F32', shape = [2], data = Buffer.alloc(4 * product(shape)) } = tensor;
    header[name] = { dtype, shape, data_offsets: [end, (end += data.length)] };
    parts.push(data);
  }
  return Buffer.concat([safetensorsHeader(header), ...parts]);
}

export const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, {}]));

export const openTensors = (tensors: Record<string, object>) =>
  Document.open(scratchFile('model.safetensors', safetensors(tensors)));

const LAYER = [
  'input_norm',
  'mlp.up',
  'mlp.down',
  'attn.q',
  'attn.k',
  'attn.v',
  'attn.o',
  'post_norm',
];

/** The names of a transformer's tensors, sorted as text: layer 10 before layer 2. */
export function transformerNames(layers: number[]) {
  const inLayers = layers.flatMap((n) => LAYER.map((name) => `model.layers.${n}.${name}.weight`));
  return ['head.weight', 'model.embed.weight', ...inLayers].sort();
}

export const upTo = (count: number) => [...Array(count).keys()];

/**
 * Metadata values are strings, uint32 numbers, booleans, lists of one of those, or `{ type, bytes }`.
 * Each tensor is `{ type, shape, data }`; with `size` in place of `data`, it must come last, and its
 * bytes are not written.
 */
export function gguf({ metadata = {}, tensors = {}, version = 3, isBigEndian = false }) {
  const [u32, u64] = ([4, 8] as const).map((size) => (n) => uint(size, n, isBigEndian));
  const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
  const typeOf = (value) =>
    Array.isArray(value) ? 9 : ({ string: 8, number: 4, boolean: 7 }[typeof value] ?? value.type);
  const encode = (value): Buffer => {
    if (Array.isArray(value)) {
      return Buffer.concat([u32(typeOf(value[0])), u64(value.length), ...value.map(encode)]);
    }
    if (typeof value === 'object') return value.bytes;
    if (typeof value === 'boolean') return Buffer.from([Number(value)]);
    return typeof value === 'string' ? string(value) : u32(value);
  };
  const alignment = metadata['general.alignment'] || 32;
  const padded = (bytes: Buffer) =>
    Buffer.concat([bytes], Math.ceil(bytes.length / alignment) * alignment);

  const counts = [tensors, metadata].map((each) => u64(Object.keys(each).length));
  const header = [Buffer.from('GGUF'), u32(version), ...counts];
  for (const [key, value] of Object.entries(metadata)) {
    header.push(string(key), u32(typeOf(value)), encode(value));
  }
  const parts: Buffer[] = [];
  let offset = 0;
  for (const [name, tensor] of Object.entries(tensors)) {
    const {
      type = 0,
      shape = [2],
      size,
      data = Buffer.alloc(size ? 0 : 4 * product(shape)),
    } = tensor;
    header.push(string(name), u32(shape.length), ...shape.toReversed().map(u64));
    header.push(u32(type), u64(offset));
    parts.push(padded(data));
    offset += size ?? parts.at(-1).length;
  }
  return Buffer.concat([padded(Buffer.concat(header)), ...parts]);
}

/** A file of a header, a hole of `size` bytes that takes no room on disk, and an end. */
export function sparseFile(name: string, header: Buffer, size: number, end: Buffer) {
  const file = scratchFile(name, header);
  fs.truncateSync(file, header.length + size);
  fs.appendFileSync(file, end);
  return file;
}
