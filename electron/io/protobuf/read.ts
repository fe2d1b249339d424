import type { ByteSource } from '../byte-source';
import { utf8Source } from '../text';
import { TextCursor } from '../text-cursor';
import { decodeByOffset, decodeOutlined, type Decoded } from './decode';
import { peekText } from './peek-text';
import type { ProtobufSchema } from './schema';
import { syntaxOf, type TextEncoding } from './text/syntax';
import { Transcriber } from './text/transcribe';

export type Encoding = 'binary' | TextEncoding;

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
