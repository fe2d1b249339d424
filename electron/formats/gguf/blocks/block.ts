import codebooks from '../../../../resources/codebooks/gguf.json';
import { lazily } from '../../../model/memoize';
import { smallFloatTable } from '../../../model/tensor/small-floats';

/** Writes the values of one block into `out`, from `to` on. */
export type Decoder = (block: Block, out: Float32Array, to: number) => void;

/** One block of a run of them, whose fields are read by their offsets in it. */
export class Block {
  /** Where it starts among the bytes. */
  start = 0;
  private readonly view: DataView;
  private readonly halves = smallFloatTable('float16') as Float32Array;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly isLittleEndian: boolean,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  byte(offset: number): number {
    return this.bytes[this.start + offset];
  }

  int8(offset: number): number {
    return this.view.getInt8(this.start + offset);
  }

  uint16(offset: number): number {
    return this.view.getUint16(this.start + offset, this.isLittleEndian);
  }

  uint32(offset: number): number {
    return this.view.getUint32(this.start + offset, this.isLittleEndian);
  }

  float16(offset: number): number {
    return this.half(this.uint16(offset));
  }

  float32(offset: number): number {
    return this.view.getFloat32(this.start + offset, this.isLittleEndian);
  }

  /** The float16 of a bit pattern. */
  half(bits: number): number {
    return this.halves[bits];
  }

  /** The low or the high four bits of a byte. */
  nibble(offset: number, index: number): number {
    return (this.byte(offset) >> (4 * index)) & 15;
  }

  /** One of a byte's four pairs of bits, from the lowest. */
  pair(offset: number, index: number): number {
    return (this.byte(offset) >> (2 * index)) & 3;
  }

  bit(offset: number, index: number): number {
    return (this.byte(offset) >> index) & 1;
  }
}

// The levels that codes stand for, where they are not evenly spaced.

export const UNEVEN_LEVELS = Int8Array.from([
  -127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113,
]);

/** The coordinates of all its points, in a row. The table spells each by the index of its level. */
export function codebook(name: keyof typeof codebooks): () => Int8Array {
  const { levels, points } = codebooks[name];
  return lazily(() =>
    Int8Array.from(points.join('').replaceAll(' ', ''), (digit) => levels[Number(digit)]),
  );
}
