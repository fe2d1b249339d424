import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields } from '../../io/protobuf/wire';

const MODEL = { version: 1, description: 2, isUpdatable: 10, firstType: 200 };
const DESCRIPTION_FIELDS = [1, 10, 11, 12, 13, 20, 21, 50, 100];

/**
 * There is no magic number: a model is a version, a description and one field that gives its type.
 * One that is cut off still counts, so that reading names the fault.
 */
export function isModelMessage(file: ByteSource): boolean {
  const peek = peekText(file);
  if (peek) return isModelText(peek);
  const cursor = new WireCursor(file);
  for (const { number, wireType, payload, end } of peekFields(cursor, 0, file.size)) {
    const isNumber = number === MODEL.version || number === MODEL.isUpdatable;
    if (wireType !== (isNumber ? WireType.varint : WireType.delimited)) return false;
    if (number >= MODEL.firstType) return cursor.fieldAt(0).number <= MODEL.description;
    if (isNumber) continue;
    if (number !== MODEL.description) return false;

    const [first] = peekFields(cursor, payload, end);
    const isSound =
      first?.wireType === WireType.delimited && DESCRIPTION_FIELDS.includes(first.number);
    if (first && (!isSound || first.end > end)) return false;
    if (end >= file.size) return isSound && cursor.fieldAt(0).number === MODEL.version;
  }
  return false;
}

/** In JSON with sorted keys, the version comes after the weights. */
function isModelText(peek: TextPeek): boolean {
  const hasVersion = peek.has('specificationVersion');
  const isDescribed = peek.has('description') && peek.value('description') === undefined;
  return (
    (hasVersion && (isDescribed || peek.encoding === 'text')) ||
    peek.has('description', 'input', 'type')
  );
}

/** The `model.mil` of a compiled model. */
export function isProgramText(file: ByteSource): boolean {
  return /^\s*program\(\d/.test(prefixOf(file, 64).toString());
}
