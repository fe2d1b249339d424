import { characterClass, type TextCursor } from '../../text-cursor';
import { WireType } from '../wire';
import type { ByteWriter } from './byte-writer';
import { integerReader, readBoolean, readFloat, type IntegerRange } from './literals';

/** Reads one number, boolean or enum from the text, and writes it without a tag. */
export interface ScalarCopier {
  readonly wireType: number;
  copy(out: ByteWriter): void;
}

const { varint, fixed32, fixed64 } = WireType;

const signed = (bits: bigint): IntegerRange => ({
  min: -(1n << (bits - 1n)),
  max: (1n << (bits - 1n)) - 1n,
});
const unsigned = (bits: bigint): IntegerRange => ({ min: 0n, max: (1n << bits) - 1n });

const INTEGERS = {
  int32: [signed(32n), varint, 'varint'],
  int64: [signed(64n), varint, 'varint'],
  uint32: [unsigned(32n), varint, 'varint'],
  uint64: [unsigned(64n), varint, 'varint'],
  sint32: [signed(32n), varint, 'zigzag'],
  sint64: [signed(64n), varint, 'zigzag'],
  fixed32: [unsigned(32n), fixed32, 'fixed32'],
  fixed64: [unsigned(64n), fixed64, 'fixed64'],
  sfixed32: [signed(32n), fixed32, 'fixed32'],
  sfixed64: [signed(64n), fixed64, 'fixed64'],
} as const;

export type ScalarType = keyof typeof INTEGERS | 'float' | 'double' | 'bool';

export function scalarCopier(cursor: TextCursor, type: ScalarType): ScalarCopier {
  if (type === 'float') return { wireType: fixed32, copy: (out) => out.float(readFloat(cursor)) };
  if (type === 'double') return { wireType: fixed64, copy: (out) => out.double(readFloat(cursor)) };
  if (type === 'bool') {
    return { wireType: varint, copy: (out) => out.byte(Number(readBoolean(cursor))) };
  }
  const [range, wireType, encoding] = INTEGERS[type];
  const read = integerReader(cursor, range);
  if (encoding === 'varint') return { wireType, copy: (out) => out.varint(read()) };
  return { wireType, copy: (out) => out[encoding](read()) };
}

const LETTER = characterClass(/[A-Za-z_]/);

/** Copies an enum given by name or number, and writes nothing for a name not in `values`. */
export function enumCopier(
  cursor: TextCursor,
  values: Readonly<Record<string, number>>,
  onUnknown: (name: string, offset: number) => void,
): ScalarCopier {
  const byNumber = scalarCopier(cursor, 'int32');
  return {
    wireType: varint,
    copy(out) {
      if (LETTER[cursor.next()] !== 1) return byNumber.copy(out);
      const { offset } = cursor;
      const name = cursor.word();
      if (Object.hasOwn(values, name)) out.varint(values[name]);
      else onUnknown(name, offset);
    },
  };
}

/** JSON puts 64-bit integers, enums and "NaN" in quotes, and may do so with any number. */
export function maybeQuoted(cursor: TextCursor, bare: ScalarCopier): ScalarCopier {
  return {
    wireType: bare.wireType,
    copy(out) {
      const isQuoted = cursor.take('"');
      bare.copy(out);
      if (isQuoted) cursor.expect('"', 'the closing quote');
    },
  };
}
