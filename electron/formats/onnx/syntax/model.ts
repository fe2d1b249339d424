import type protobuf from 'protobufjs/light.js';
import type { ByteSource } from '../../../io/byte-source';
import { decodeOutlined, type Decoded } from '../../../io/protobuf/decode';
import { MessageWriter, type PlainMessage } from '../../../io/protobuf/text/message-writer';
import { Unknowns } from '../../../io/protobuf/text/unknowns';
import { WireWriter } from '../../../io/protobuf/text/wire-writer';
import { utf8Source } from '../../../io/text';
import { END, TextCursor } from '../../../io/text-cursor';
import { schema, type ModelProto } from '../messages';
import { GraphParser } from './graphs';
import { Tokens } from './tokens';

const MODEL = 'onnx.ModelProto';
const FUNCTION = 'onnx.FunctionProto';

/** Reads ONNX's textual syntax by way of the binary form, so large weights stay in the file. */
export function decodeSyntax(
  file: ByteSource,
  onProgress?: (fraction: number) => void,
): Decoded<ModelProto> & { warnings: string[] } {
  const text = utf8Source(file);
  const cursor = new TextCursor(text, onProgress);
  const tokens = new Tokens(cursor);
  const writer = new MessageWriter(new WireWriter(cursor), schema, schema.type(MODEL));
  const graphs = new GraphParser(tokens, writer);
  const unknowns = new Unknowns();

  if (!startsWithFunction(tokens)) {
    writer.put(header(tokens, schema.type(MODEL), unknowns));
    writer.message('graph', () => graphs.graph());
  }
  while (cursor.next() !== END) {
    writer.message('functions', () => {
      writer.put(header(tokens, schema.type(FUNCTION), unknowns));
      graphs.function();
    });
  }
  const warnings = unknowns.warnings(text);
  return { ...decodeOutlined<ModelProto>(writer.finish(), schema, MODEL), warnings };
}

/** A function may be printed on its own. Only its attributes tell it from a graph. */
function startsWithFunction(tokens: Tokens): boolean {
  return tokens.ahead(() => {
    header(tokens, schema.type(FUNCTION), new Unknowns());
    tokens.optionalName();
    return tokens.cursor.isAt('<');
  });
}

/** Parses `<ir_version: 10, opset_import: ["": 21]>`, whose keys are fields of `owner`. */
function header(tokens: Tokens, owner: protobuf.Type, unknowns: Unknowns): PlainMessage {
  const { cursor } = tokens;
  const fields: PlainMessage = {};
  if (!cursor.isAt('<')) return fields;
  tokens.list('<>', () => {
    cursor.next();
    const { offset } = cursor;
    const key = tokens.identifier('a key such as ir_version');
    cursor.expect(':');
    const field = owner.fieldsArray.find(({ protoName }) => protoName === key);
    const value = field && headerValue(tokens, field);
    if (field && value !== undefined) {
      fields[field.name] = value;
    } else {
      unknowns.add('field', key, owner.name, offset);
      skipValue(tokens);
    }
  });
  return fields;
}

function headerValue(tokens: Tokens, field: protobuf.Field): PlainMessage[string] {
  if (field.name === 'metadataProps') return tokens.pairs(() => tokens.string());
  if (field.name === 'opsetImport') {
    return tokens.pairs(tokens.integer).map(({ key, value }) => ({ domain: key, version: value }));
  }
  if (field.repeated) return undefined;
  if (field.type === 'string') return tokens.string();
  return field.long ? tokens.integer() : undefined;
}

function skipValue(tokens: Tokens): void {
  const skipItem = (): void => {
    do tokens.identifier('a value');
    while (tokens.cursor.take(':'));
  };
  if (tokens.cursor.isAt('[')) tokens.list('[]', skipItem);
  else skipItem();
}
