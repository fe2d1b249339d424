import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { decodeName } from '../../io/text';

/** The header's length is not stated, so it is read this much at a time. */
const WINDOW = 1 << 16;

/** Walks a header, in the file's byte order. */
export class Cursor {
  private window: DataView = new DataView(new ArrayBuffer(0));
  private windowStart = 0;

  constructor(
    readonly file: ByteSource,
    public position: number,
    readonly isLittleEndian: boolean,
  ) {}

  /** Passes over `size` bytes, and gives what `get` makes of them. */
  take<Result>(size: number, get: (view: DataView, at: number, little: boolean) => Result): Result {
    const start = this.position;
    this.skip(size);
    if (start < this.windowStart || this.position > this.windowStart + this.window.byteLength) {
      const bytes = this.file.read(start, Math.min(Math.max(size, WINDOW), this.file.size - start));
      this.window = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      this.windowStart = start;
    }
    return get(this.window, start - this.windowStart, this.isLittleEndian);
  }

  skip(size: number): void {
    this.expect(size);
    this.position += size;
  }

  uint32(): number {
    return this.take(4, (view, at, little) => view.getUint32(at, little));
  }

  /** Inexact from 2^53, which is beyond any size that a file can bear out. */
  uint64(): number {
    const [first, second] = [this.uint32(), this.uint32()];
    return this.isLittleEndian ? first + second * 2 ** 32 : first * 2 ** 32 + second;
  }

  /** A number of items, which the rest of the file must have room for. */
  count(minBytesEach: number): number {
    const count = this.uint64();
    this.expect(count * minBytesEach);
    return count;
  }

  string(): string {
    const length = this.count(1);
    checkLimit('fieldBytes', length);
    return this.take(length, ({ buffer, byteOffset }, at) =>
      decodeName(Buffer.from(buffer, byteOffset + at, length)),
    );
  }

  private expect(size: number): void {
    if (this.position + size <= this.file.size) return;
    throw new InputError(
      `its header runs past the end of the file, from byte ${this.position}; it is damaged, or the download did not finish`,
    );
  }
}
