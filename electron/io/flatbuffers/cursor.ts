import { formatCount } from '../../contract/wording';
import type { ByteSource } from '../byte-source';
import { InputError } from '../input-error';

const PAGE = 1 << 14;
/** Pages overlap by the widest scalar, so that none lies across two. */
const MAX_SCALAR_BYTES = 8;
/** Tables may be shared, so a small file can describe a huge tree. Real ones share next to nothing. */
const MAX_WORK_PER_BYTE = 16;

/** Reads a FlatBuffer by offset, a page at a time, so that weights inside it stay unread. */
export class FlatCursor {
  private readonly pages = new Map<number, Buffer>();
  private work = 0;

  constructor(readonly source: ByteSource) {}

  scalar<T>(position: number, size: number, read: (page: Buffer, offset: number) => T): T {
    this.check(position, size);
    this.spend(position, size);
    const start = position - (position % PAGE);
    let page = this.pages.get(start);
    if (!page) {
      page = this.source.read(start, Math.min(PAGE + MAX_SCALAR_BYTES, this.source.size - start));
      this.pages.set(start, page);
    }
    return read(page, position - start);
  }

  uint16(position: number): number {
    return this.scalar(position, 2, (page, offset) => page.readUInt16LE(offset));
  }

  uint32(position: number): number {
    return this.scalar(position, 4, (page, offset) => page.readUInt32LE(offset));
  }

  /** Where the offset that is stored at `position` leads. */
  follow(position: number): number {
    return position + this.uint32(position);
  }

  /** The items of the vector that `position` refers to. */
  vectorAt(position: number, itemSize: number): { start: number; length: number } {
    const header = this.follow(position);
    const length = this.uint32(header);
    this.check(header + 4, length * itemSize);
    return { start: header + 4, length };
  }

  bytes(position: number, length: number): Buffer {
    this.spend(position, length);
    const inPage = (page: Buffer, offset: number): Buffer => page.subarray(offset, offset + length);
    const fitsPage = length > 0 && (position % PAGE) + length <= PAGE;
    return fitsPage ? this.scalar(position, 1, inPage) : this.source.read(position, length);
  }

  private check(position: number, length: number): void {
    if (position >= 0 && position + length <= this.source.size) return;
    throw new InputError(
      `it is cut off or damaged: it refers to byte ${formatCount(position + length)}, ` +
        `and has ${formatCount(this.source.size)}; the download or export may not have finished`,
    );
  }

  private spend(position: number, bytes: number): void {
    this.work += bytes;
    if (this.work > PAGE + this.source.size * MAX_WORK_PER_BYTE) {
      throw new InputError(
        `it is damaged near byte ${formatCount(position)}: its tables repeat without end`,
      );
    }
  }
}
