import type { ByteSource } from '../byte-source';
import type { DecodingNotes } from './notes';
import type { ProtobufSchema } from './schema';
import { Walk } from './walk';
import { WireCursor } from './wire';

export { NO_NOTES, fieldBytes, type DecodingNotes, type SkippedField } from './notes';

export interface Decoded<T> {
  readonly message: T;
  readonly notes: DecodingNotes;
  /** The message in binary form, however the file has it. */
  readonly source: ByteSource;
}

/** A binary message whose bulk fields are costly to read. */
export interface OutlinedSource {
  readonly source: ByteSource;
  /** The same with zeros for the large bulk fields, which is all that finding the fields takes. */
  readonly outline: ByteSource;
}

/** Decodes a message of any size, without reading its large bulk fields. */
export function decodeByOffset<T>(
  source: ByteSource,
  schema: ProtobufSchema,
  typeName: string,
  onProgress?: (fraction: number) => void,
): Decoded<T> {
  return decodeOutlined({ source, outline: source }, schema, typeName, onProgress);
}

export function decodeOutlined<T>(
  { source, outline }: OutlinedSource,
  schema: ProtobufSchema,
  typeName: string,
  onProgress?: (fraction: number) => void,
): Decoded<T> {
  const walk = new Walk(source, new WireCursor(outline), schema, onProgress);
  const message = walk.message(schema.type(typeName), [{ start: 0, end: source.size }], 0);
  return { message: message as T, notes: walk, source };
}
