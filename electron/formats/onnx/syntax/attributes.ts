import { LITERAL, readFloat } from '../../../io/protobuf/text/literals';
import type { MessageWriter } from '../../../io/protobuf/text/message-writer';
import { scalarCopier, type ScalarType } from '../../../io/protobuf/text/scalars';
import { STEP_BYTES, type Step } from '../../../io/protobuf/text/step';
import { characterClass } from '../../../io/text-cursor';
import { VALUE_FIELDS } from '../attributes';
import { DataLocation, schema } from '../messages';
import { numberFieldOf } from '../tensors';
import { elementTypeOf } from '../types';
import type { Tokens } from './tokens';
import { isTypeWord, keywordsOf, parseType, type ValueType } from './types';

const KINDS = keywordsOf('onnx.AttributeProto', 'AttributeType');

/** The kind of one value. That of a list of them ends in `s`. */
type Kind = 'int' | 'float' | 'string' | 'tensor' | 'graph' | 'type_proto' | 'sparse_tensor';

export class AttributeParser {
  /** `parseGraph` puts the fields of the graph that is next. */
  constructor(
    private readonly tokens: Tokens,
    private readonly writer: MessageWriter,
    private readonly parseGraph: () => void,
  ) {}

  /** Puts the fields of the attribute whose name was just read. */
  parse(name: string): void {
    const { tokens, writer } = this;
    const { cursor } = tokens;
    const declared = cursor.take(':') ? this.declaredKind() : undefined;
    cursor.expect('=');
    writer.put({ name });
    if (cursor.take('@')) {
      const refAttrName = tokens.name('the name of an attribute');
      return writer.put({ type: declared ? KINDS.get(declared) : undefined, refAttrName });
    }

    let kind = declared?.replace(/s$/, '') as Kind | undefined;
    const isList = declared ? declared.endsWith('s') : cursor.isAt('[');
    const typeOf = (item: Kind): number => KINDS.get(isList ? `${item}s` : item) ?? 0;
    const readValue = (): void => {
      kind ??= this.kindOfValue();
      this.value(kind, VALUE_FIELDS.get(typeOf(kind)) ?? '');
    };
    // The syntax has no way to write a sparse tensor, and onnx prints nothing for one.
    if (kind !== 'sparse_tensor') {
      if (isList) tokens.list('[]', readValue);
      else readValue();
    }
    writer.put({ type: kind && typeOf(kind) });
  }

  private declaredKind(): string | undefined {
    const { cursor } = this.tokens;
    cursor.next();
    const { offset } = cursor;
    const word = cursor.word();
    if (!KINDS.has(word)) throw cursor.unexpected('a kind such as int, floats or graph', offset);
    return word === 'undefined' ? undefined : word;
  }

  private kindOfValue(): Kind {
    const { tokens } = this;
    const { cursor } = tokens;
    const isQuoted = cursor.isAt('"');
    const word = isQuoted ? '' : tokens.ahead(() => cursor.word(LITERAL));
    if (isTypeWord(word.replace(/\.+$/, ''))) {
      const isTensor = tokens.ahead(() => {
        parseType(tokens);
        return ['{', '=', '['].some((mark) => cursor.isAt(mark)) || tokens.isAtName();
      });
      return isTensor ? 'tensor' : 'type_proto';
    }
    const isGraph = tokens.ahead(() => {
      tokens.optionalName();
      return cursor.isAt('(');
    });
    if (isGraph) return 'graph';
    if (isQuoted) return 'string';
    if (!word) throw cursor.unexpected('a value');
    return /^[+-]?\d+$/.test(word) ? 'int' : 'float';
  }

  private value(kind: Kind, field: string): void {
    const { tokens, writer } = this;
    if (kind === 'int') writer.put({ [field]: tokens.integer() });
    else if (kind === 'float') writer.float(field, readFloat(tokens.cursor));
    else if (kind === 'string') writer.content(field, tokens.openString());
    else if (kind === 'type_proto') writer.put({ [field]: parseType(tokens) });
    else writer.message(field, kind === 'graph' ? this.parseGraph : () => this.tensor());
  }

  private tensor(): void {
    const { tokens } = this;
    tokens.cursor.next();
    const { offset } = tokens.cursor;
    const type = parseType(tokens);
    const name = tokens.optionalName().replace(/\.\.\.$/, '');
    tokens.cursor.take('=');
    parseTensor(tokens, this.writer, name, type, offset);
  }
}

const DOTS = characterClass(/\./);

/**
 * Reads the data that follows a tensor's type and name, and puts the tensor's fields. onnx prints
 * `...` or nothing for data of a type that it cannot print; such a tensor has none.
 */
export function parseTensor(
  tokens: Tokens,
  writer: MessageWriter,
  name: string,
  type: ValueType | undefined,
  typeOffset: number,
): void {
  const { cursor } = tokens;
  const { elemType, shape } = type?.tensorType ?? {};
  const dims = shape?.dim.flatMap(({ dimValue }) => dimValue ?? []);
  if (!dims || dims.length !== shape?.dim.length) {
    throw cursor.unexpected('a tensor type whose sizes are all numbers', typeOffset);
  }
  writer.put({ dims, dataType: elemType, name: name || undefined });

  const elementType = elementTypeOf(elemType);
  if (cursor.isAt('[')) {
    const externalData = tokens.pairs(() => tokens.string());
    writer.put({ externalData, dataLocation: DataLocation.EXTERNAL });
  } else if (!cursor.isAt('{')) {
    cursor.word(DOTS);
  } else if (elementType === 'string') {
    tokens.list('{}', () => writer.content('stringData', tokens.openString()));
  } else {
    const field = elementType ? numberFieldOf(elementType) : 'int32Data';
    cursor.expect('{');
    writer.content(field, numbers(tokens, schema.type('onnx.TensorProto').fields[field].type));
  }
}

function numbers({ cursor }: Tokens, type: string): Step {
  const scalar = scalarCopier(cursor, type as ScalarType);
  const rest: Step = (out) => {
    for (const full = out.length + STEP_BYTES; out.length < full;) {
      if (cursor.take('}')) return undefined;
      scalar.copy(out);
      if (!cursor.take(',') && !cursor.isAt('}')) throw cursor.unexpected('“,” or “}”');
    }
    return rest;
  };
  return rest;
}
