import protobuf from 'protobufjs/light.js';
import descriptor from '#generated/onnx.json';
import type { ByteSource } from '../../io/byte-source';

/** A stretch of the file: bytes at hand, or bytes that are read only while they are written. */
export type Piece = Uint8Array | ByteSource;

const LENGTH_DELIMITED = 2;
const MODEL = protobuf.Root.fromJSON(descriptor).resolveAll().root.lookupType('onnx.ModelProto');

export function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, each) => sum + ('size' in each ? each.size : each.length), 0);
}

/** Any message in it may be given as its encoded bytes, and any bytes as a `ByteSource`. */
export function encodeModel(model: object): Piece[] {
  return encode(MODEL, model);
}

function encode(type: protobuf.Type, message: object): Piece[] {
  const pieces: Piece[] = [];
  for (const [name, value] of Object.entries<unknown>({ ...message })) {
    if (value == null) continue;
    if (name === 'verbatim') {
      for (const piece of value as Piece[]) pieces.push(piece);
      continue;
    }
    const field = type.fields[name];
    if (!field) throw new Error(`${type.name} has no field ${name}`);
    const inner = field.resolvedType;
    if (inner instanceof protobuf.Type) {
      for (const item of [value].flat() as object[]) {
        append(pieces, field, isPiece(item) ? [item] : encode(inner, item));
      }
    } else if (isPiece(value)) {
      append(pieces, field, [value]);
    } else {
      pieces.push(type.encode({ [name]: value }).finish());
    }
  }
  return pieces;
}

function append(pieces: Piece[], { id }: protobuf.Field, content: readonly Piece[]): void {
  for (const piece of delimited(id, content)) pieces.push(piece);
}

/** A length-delimited field with this number. */
export function delimited(number: number, content: readonly Piece[]): Piece[] {
  const tag = number * 8 + LENGTH_DELIMITED;
  return [protobuf.Writer.create().uint32(tag).uint64(sizeOf(content)).finish(), ...content];
}

export function isPiece(value: unknown): value is Piece {
  return value instanceof Uint8Array || (value instanceof Object && 'read' in value);
}
