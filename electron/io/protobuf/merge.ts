// Protobuf's rules for a field that occurs more than once in a message.
import protobuf from 'protobufjs/light.js';
import type { Message } from './schema';
import { WireType, peekFields, type ByteRange, type WireCursor, type WireField } from './wire';

/** Lists and maps grow, and any other field is replaced, as are the others of its oneof. */
export function mergeField(message: Message, field: protobuf.Field, value: unknown): void {
  const known = message[field.name];
  if (field.repeated && Array.isArray(known) && known.length > 0) {
    for (const item of value as unknown[]) known.push(item);
  } else if (field.map && Object.hasOwn(message, field.name)) {
    // Unlike assignment, this keeps a key such as `__proto__`.
    Object.defineProperties(known, Object.getOwnPropertyDescriptors(value));
  } else {
    for (const rival of rivalsOf(field)) Reflect.deleteProperty(message, rival.name);
    message[field.name] = value;
  }
}

export function isSingularMessage(field: protobuf.Field): boolean {
  return !field.repeated && !field.map && field.resolvedType instanceof protobuf.Type;
}

/** Where each singular message field of a message occurs. Its parts make one message together. */
export function singularMessagesIn(
  cursor: WireCursor,
  type: protobuf.Type,
  ranges: readonly ByteRange[],
): Map<protobuf.Field, WireField[]> {
  const parts = new Map<protobuf.Field, WireField[]>();
  for (const { start, end } of ranges) {
    for (const wire of peekFields(cursor, start, end)) {
      const field: protobuf.Field | undefined = type.fieldsById[wire.number];
      if (!field || wire.end > end) continue;
      for (const rival of rivalsOf(field)) parts.delete(rival);
      if (!isSingularMessage(field) || wire.wireType !== WireType.delimited) continue;
      if (!parts.get(field)?.push(wire)) parts.set(field, [wire]);
    }
  }
  return parts;
}

function rivalsOf(field: protobuf.Field): protobuf.Field[] {
  return field.partOf?.fieldsArray.filter((other) => other !== field) ?? [];
}
