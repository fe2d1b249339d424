import type { ByteSource } from '../byte-source';
import { utf8Source } from '../text';
import { TextCursor } from '../text-cursor';
import type { DecodingNotes } from './notes';
import { peekText } from './peek-text';
import type { ProtobufSchema } from './schema';
import { syntaxOf, type TextEncoding } from './text/syntax';
import { Transcriber } from './text/transcribe';
import { Walk } from './walk';
import { WireCursor, type OutlinedSource } from './wire';

export { NO_NOTES, fieldBytes, type DecodingNotes, type SkippedField } from './notes';

export interface Decoded<T> {
  readonly message: T;
  readonly notes: DecodingNotes;
  /** The message in binary form, however the file has it. */
  readonly source: ByteSource;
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

type Encoding = 'binary' | TextEncoding;

export interface DecodedFile<T> extends Decoded<T> {
  readonly encoding: Encoding;
  /** Sentences for the user, about fields that the schema does not know. */
  readonly warnings: string[];
}

/**
 * Decodes a message that is written in binary, as protobuf text or as JSON. All three give the
 * same messages, and leave large bulk fields in the file.
 */
export function decodeMessage<T>(
  { file, onProgress }: { file: ByteSource; onProgress?: (fraction: number) => void },
  schema: ProtobufSchema,
  typeName: string,
): DecodedFile<T> {
  const encoding = peekText(file)?.encoding;
  if (!encoding) {
    const decoded = decodeByOffset<T>(file, schema, typeName, onProgress);
    return { ...decoded, encoding: 'binary', warnings: [] };
  }
  const text = utf8Source(file);
  const transcriber = new Transcriber(syntaxOf(encoding, new TextCursor(text, onProgress)), schema);
  const transcript = transcriber.transcribe(schema.type(typeName));
  const warnings = transcriber.unknowns.warnings(text);
  return { ...decodeOutlined<T>(transcript, schema, typeName), encoding, warnings };
}
