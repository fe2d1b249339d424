import zlib from 'node:zlib';

export const CHANNELS = 4;

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');

/** Writes an image that need not fit in memory, from the top down. */
export class PngWriter {
  /** Each row starts with a byte that names its filter, and 0 is none. */
  readonly rowLength: number;
  private checksum = 1;

  constructor(
    width: number,
    height: number,
    private readonly write: (bytes: Uint8Array) => void,
  ) {
    this.rowLength = 1 + width * CHANNELS;
    const eightBitRgba = Buffer.of(8, 6, 0, 0, 0);
    write(SIGNATURE);
    this.chunk('IHDR', Buffer.concat([uint32(width), uint32(height), eightBitRgba]));
    this.chunk('IDAT', Buffer.of(0x78, 0x9c));
  }

  /** Node has no deflater that is both synchronous and streaming, so each band is a flushed run of blocks. */
  add(rows: Buffer): void {
    this.checksum = adler32(rows, this.checksum);
    this.chunk('IDAT', zlib.deflateRawSync(rows, { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
  }

  finish(): void {
    this.chunk(
      'IDAT',
      Buffer.concat([zlib.deflateRawSync(Buffer.alloc(0)), uint32(this.checksum)]),
    );
    this.chunk('IEND', Buffer.alloc(0));
  }

  private chunk(type: string, data: Buffer): void {
    const body = Buffer.concat([Buffer.from(type), data]);
    this.write(Buffer.concat([uint32(data.length), body, uint32(zlib.crc32(body))]));
  }
}

function uint32(number: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

function adler32(bytes: Uint8Array, before: number): number {
  const [MODULUS, LONGEST_RUN] = [65521, 2048];
  let [low, high] = [before & 0xffff, before >>> 16];
  for (let start = 0; start < bytes.length; start += LONGEST_RUN) {
    const end = Math.min(start + LONGEST_RUN, bytes.length);
    for (let i = start; i < end; i++) high += low += bytes[i];
    [low, high] = [low % MODULUS, high % MODULUS];
  }
  return high * 0x10000 + low;
}
