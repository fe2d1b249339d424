// Reads the fields of HDF5's structures, which are little-endian and lie anywhere in the file.
import { bufferSource, type ByteSource } from '../byte-source';
import { InputError } from '../input-error';
import { checkLimit } from '../limits';

/** A file, and the sizes in bytes that its superblock gives to two kinds of field. */
export interface Hdf5File {
  readonly source: ByteSource;
  readonly addressSize: number;
  readonly lengthSize: number;
}

/** Most structures are shorter than this, and so take one read. */
const WINDOW = 512;

export class Cursor {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;

  constructor(
    readonly file: Hdf5File,
    public position: number,
    private readonly source = file.source,
  ) {}

  get remaining(): number {
    return this.source.size - this.position;
  }

  bytes(length: number): Buffer {
    if (!(length >= 0 && length <= this.remaining)) throw damaged('a structure is cut short');
    checkLimit('fieldBytes', length);
    if (this.position + length > this.windowStart + this.window.length) {
      const size = Math.min(Math.max(length, WINDOW), this.remaining);
      [this.window, this.windowStart] = [this.source.read(this.position, size), this.position];
    }
    const start = this.position - this.windowStart;
    this.position += length;
    return this.window.subarray(start, start + length);
  }

  /** The next bytes, as a cursor that cannot leave them. */
  part(length: number): Cursor {
    return cursorIn(this.file, this.bytes(length));
  }

  skip(length: number): this {
    this.position += length;
    return this;
  }

  uint(size: number): number {
    return numberIn(this.bytes(size));
  }

  length(): number {
    return this.uint(this.file.lengthSize);
  }

  /** Undefined for the address of all ones, which stands for none. */
  optionalAddress(): number | undefined {
    const bytes = this.bytes(this.file.addressSize);
    return bytes.every((byte) => byte === 0xff) ? undefined : numberIn(bytes);
  }

  address(): number {
    return this.uint(this.file.addressSize);
  }

  /** Passes over the four letters that a structure starts with. */
  expect(signature: string): this {
    const { position } = this;
    if (this.bytes(signature.length).toString('latin1') === signature) return this;
    throw damaged(`there is no ${signature} block at byte ${position}`);
  }
}

export function cursorIn(file: Hdf5File, bytes: Buffer): Cursor {
  return new Cursor(file, 0, bufferSource(bytes));
}

function numberIn(bytes: Buffer): number {
  return bytes.reduceRight((number, byte) => number * 256 + byte, 0);
}

/** The size of the smallest field that holds a number. */
export function bytesFor(number: number): number {
  return Math.floor(Math.log2(Math.max(number, 1)) / 8) + 1;
}

export function paddedTo8(size: number): number {
  return Math.ceil(size / 8) * 8;
}

export function untilZero(bytes: Buffer): Buffer {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}

export function damaged(reason: string): InputError {
  return new InputError(`its HDF5 structure is damaged: ${reason}`);
}

export function unsupported(feature: string): InputError {
  return new InputError(`it uses ${feature} of HDF5, which Netloupe does not read`, 'encoding');
}

/** Opens the blocks of one linked structure, which a damaged file may have tied into a cycle. */
export function blocksOnce(file: Hdf5File): (address: number) => Cursor {
  const seen = new Set<number>();
  return (address) => {
    if (seen.has(address)) throw damaged(`the block at byte ${address} is linked twice`);
    seen.add(address);
    return new Cursor(file, address);
  };
}
