// FlexBuffers, the sibling of FlatBuffers that needs no schema. The flatbuffers package reads 0.0
// as null, fails on maps that hold 64-bit numbers, and follows shared items without a limit.
import { isUtf8 } from 'node:buffer';
import { InputError } from '../input-error';
import { decodeName } from '../text';

/** A string that is no text comes as bytes, and a float32 as an object, which tells its precision. */
export type FlexValue =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | { readonly float32: number }
  | FlexValue[]
  | Map<string, FlexValue>;

const Kind = {
  null: 0,
  int: 1,
  uint: 2,
  float: 3,
  key: 4,
  string: 5,
  indirectInt: 6,
  indirectFloat: 8,
  map: 9,
  vector: 10,
  intVector: 11,
  stringVector: 15,
  intPair: 16,
  floatQuadruple: 24,
  blob: 25,
  bool: 26,
  boolVector: 36,
} as const;

const WIDTHS = [1, 2, 4, 8];
const MAX_DEPTH = 64;
/** Items may be shared, so a few bytes can describe a huge tree. Real ones share only keys and strings. */
const MAX_WORK_PER_BYTE = 16;

/** Whether the bytes end as a FlexBuffer does that holds a map or a vector. It has no other mark. */
export function endsLikeFlexBuffer(bytes: Uint8Array): boolean {
  const [type, width] = bytes.subarray(-2);
  return WIDTHS.includes(width) && (type >> 2 === Kind.map || type >> 2 === Kind.vector);
}

/** Throws an `InputError` if it is damaged. */
export function readFlexBuffer(bytes: Buffer): FlexValue {
  const [type, width] = bytes.subarray(-2);
  return new FlexReader(bytes).value(bytes.length - 2 - width, width, type, 0);
}

class FlexReader {
  private work = 0;

  constructor(private readonly bytes: Buffer) {}

  /** The value in or behind the slot at `at`. `type` packs its kind and its target's width. */
  value(at: number, slotWidth: number, type: number, depth: number): FlexValue {
    if (depth > MAX_DEPTH) throw new InputError('its FlexBuffer is nested without end');
    const kind = type >> 2;
    if (kind <= Kind.float || kind === Kind.bool) return this.scalar(at, slotWidth, kind);

    const start = at - this.size(at, slotWidth);
    const width = WIDTHS[type & 3];
    const count = (): number => this.size(start - width, width);
    const items = (length: number, typeAt: (index: number) => number): FlexValue[] => {
      this.take(start, length * width);
      return Array.from({ length }, (_, i) =>
        this.value(start + i * width, width, typeAt(i), depth + 1),
      );
    };

    if (kind === Kind.key) return this.key(start);
    if (kind === Kind.string) return textOrBytes(this.take(start, count()));
    if (kind === Kind.blob) return this.take(start, count());
    if (kind <= Kind.indirectFloat) {
      return this.scalar(start, width, kind - Kind.indirectInt + Kind.int);
    }
    if (kind === Kind.map || kind === Kind.vector) {
      const types = this.take(start + count() * width, count());
      const values = items(types.length, (i) => types[i]);
      return kind === Kind.map ? this.keyed(values, start, width) : values;
    }
    if (kind <= Kind.stringVector) {
      // A vector of strings does not give the width of their lengths, so they are read as keys.
      return items(count(), () => Math.min(kind - Kind.intVector + Kind.int, Kind.key) << 2);
    }
    if (kind <= Kind.floatQuadruple) {
      const place = kind - Kind.intPair;
      return items(2 + Math.floor(place / 3), () => (Kind.int + (place % 3)) << 2);
    }
    if (kind === Kind.boolVector) return items(count(), () => Kind.bool << 2);
    throw new InputError(`its FlexBuffer has an item of the unknown type ${kind}`);
  }

  private keyed(values: FlexValue[], start: number, width: number): Map<string, FlexValue> {
    const keys = start - 3 * width - this.size(start - 3 * width, width);
    const keyWidth = this.size(start - 2 * width, width);
    return new Map(
      values.map((value, i) => {
        const slot = keys + i * keyWidth;
        return [this.key(slot - this.size(slot, keyWidth)), value];
      }),
    );
  }

  private key(start: number): string {
    return decodeName(this.take(start, this.bytes.indexOf(0, start) - start));
  }

  private size(at: number, width: number): number {
    return Number(this.scalar(at, width, Kind.uint));
  }

  private scalar(at: number, width: number, kind: number): FlexValue {
    if (!WIDTHS.includes(width) || (kind === Kind.float && width < 4)) {
      throw new InputError(`its FlexBuffer has a number of the impossible width ${width}`);
    }
    const bytes = this.take(at, width);
    if (kind === Kind.null) return null;
    if (kind === Kind.bool) return bytes.some((byte) => byte !== 0);
    if (kind === Kind.float) {
      return width === 4 ? { float32: bytes.readFloatLE() } : bytes.readDoubleLE();
    }
    if (width === 8) return kind === Kind.int ? bytes.readBigInt64LE() : bytes.readBigUInt64LE();
    return kind === Kind.int ? bytes.readIntLE(0, width) : bytes.readUIntLE(0, width);
  }

  private take(start: number, length: number): Buffer {
    if (!(start >= 0 && length >= 0 && start + length <= this.bytes.length)) {
      throw new InputError('its FlexBuffer refers to bytes that it does not have');
    }
    this.work += length;
    if (this.work > this.bytes.length * MAX_WORK_PER_BYTE) {
      throw new InputError('its FlexBuffer repeats without end');
    }
    return this.bytes.subarray(start, start + length);
  }
}

/** Writers put serialized messages into strings too. */
function textOrBytes(bytes: Buffer): string | Uint8Array {
  const isControl = (byte: number): boolean =>
    byte < 0x20 && !'\t\n\r'.includes(String.fromCharCode(byte));
  return isUtf8(bytes) && !bytes.some(isControl) ? bytes.toString() : bytes;
}
