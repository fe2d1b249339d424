import { viewOf } from '../../byte-source';
import { checkLimit } from '../../limits';

const MAX_VARINT_BYTES = 10;

/** A buffer that grows, and protobuf's encodings of numbers. */
export class ByteWriter {
  bytes = Buffer.allocUnsafe(256);
  length = 0;
  private view = viewOf(this.bytes);

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    const needed = this.length + count;
    if (needed <= this.bytes.length) return;
    checkLimit('textStructureBytes', needed);
    const larger = Buffer.allocUnsafe(Math.max(needed, Math.ceil(this.bytes.length * 1.5)));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = viewOf(larger);
  }

  written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  varint(value: number | bigint): void {
    this.reserve(MAX_VARINT_BYTES);
    const isSmall = typeof value === 'number';
    let low = isSmall ? value >>> 0 : Number(BigInt.asUintN(32, value));
    let high = isSmall
      ? Math.floor(value / 2 ** 32) >>> 0
      : Number(BigInt.asUintN(32, value >> 32n));
    while (high > 0 || low > 0x7f) {
      this.bytes[this.length++] = low | 0x80;
      low = ((low >>> 7) | (high << 25)) >>> 0;
      high >>>= 7;
    }
    this.bytes[this.length++] = low;
  }

  zigzag(value: number | bigint): void {
    const signed = BigInt(value);
    this.varint((signed << 1n) ^ (signed >> 63n));
  }

  fixed32(value: number | bigint): void {
    const at = this.claim(4);
    this.view.setUint32(at, Number(value), true);
  }

  fixed64(value: number | bigint): void {
    const at = this.claim(8);
    this.view.setBigUint64(at, BigInt(value), true);
  }

  float(value: number): void {
    const at = this.claim(4);
    this.view.setFloat32(at, value, true);
  }

  double(value: number): void {
    const at = this.claim(8);
    this.view.setFloat64(at, value, true);
  }

  /** Adds `count` bytes that are yet to be set, and says where they start. */
  claim(count: number): number {
    this.reserve(count);
    this.length += count;
    return this.length - count;
  }
}
