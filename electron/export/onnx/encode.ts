import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/onnx.json';
import type { ByteSource } from '../../io/byte-source';

/** A range of the file: bytes at hand, or bytes that are read only while they are written. */
export type Chunk = Uint8Array | ByteSource;

const LENGTH_DELIMITED = 2;
const MODEL = protobuf.Root.fromJSON(descriptor).resolveAll().root.lookupType('onnx.ModelProto');

export function sizeOf(chunks: readonly Chunk[]): number {
  return chunks.reduce((sum, each) => sum + ('size' in each ? each.size : each.length), 0);
}

/** Any message in it may be given as its encoded bytes, and any bytes as a `ByteSource`. */
export function encodeModel(model: object): Chunk[] {
  return encode(MODEL, model);
}

function encode(type: protobuf.Type, message: object): Chunk[] {
  const chunks: Chunk[] = [];
  for (const [name, value] of Object.entries<unknown>({ ...message })) {
    if (value == null) continue;
    if (name === 'verbatim') {
      for (const chunk of value as Chunk[]) chunks.push(chunk);
      continue;
    }
    const field = type.fields[name];
    if (!field) throw new Error(`${type.name} has no field ${name}`);
    const inner = field.resolvedType;
    if (inner instanceof protobuf.Type) {
      for (const item of [value].flat() as object[]) {
        append(chunks, field, isChunk(item) ? [item] : encode(inner, item));
      }
    } else if (isChunk(value)) {
      append(chunks, field, [value]);
    } else {
      chunks.push(type.encode({ [name]: value }).finish());
    }
  }
  return chunks;
}

function append(chunks: Chunk[], { id }: protobuf.Field, content: readonly Chunk[]): void {
  for (const chunk of delimited(id, content)) chunks.push(chunk);
}

/** A length-delimited field with this number. */
export function delimited(number: number, content: readonly Chunk[]): Chunk[] {
  const tag = number * 8 + LENGTH_DELIMITED;
  return [protobuf.Writer.create().uint32(tag).uint64(sizeOf(content)).finish(), ...content];
}

export function isChunk(value: unknown): value is Chunk {
  return value instanceof Uint8Array || (value instanceof Object && 'read' in value);
}
