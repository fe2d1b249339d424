import { characterClass } from '../../../io/text-cursor';
import type { MessageWriter } from '../../../io/protobuf/text/message-writer';
import { scalarCopier, type ScalarType } from '../../../io/protobuf/text/scalars';
import { STEP_BYTES, type Step } from '../../../io/protobuf/text/step';
import { DataLocation, schema } from '../messages';
import { numberFieldOf } from '../tensors';
import { elementTypeOf } from '../types';
import type { Tokens } from './tokens';
import type { ValueType } from './types';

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
