// A PNG of any size: rendered in tiles, and written a band of rows at a time.
import zlib from 'node:zlib';
import type { Job } from '../../contract/job';
import { formatCount } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { fontsFor, systemFonts, type FontFile } from './fonts';
import { touches, type Poster } from './marks';
import { bareSvg } from './svg';

type Renderer = typeof import('@resvg/resvg-wasm').Resvg;

interface PngOptions {
  /** Pixels to one of the picture's. */
  readonly scale: number;
  /** The widest tile, and the most pixels in a band. */
  readonly tileWidth?: number;
  readonly bandPixels?: number;
}

/** Few programs open a larger image. */
const MAX_PIXELS = 1_000_000_000;
/** A picture is drawn at twice its size, for sharpness, while that stays under this. */
const MAX_SHARP_PIXELS = 64_000_000;

let loading: Promise<Renderer> | undefined;

export function loadRenderer(): Promise<Renderer> {
  return (loading ??= (async () => {
    const { Resvg, initWasm } = await import('@resvg/resvg-wasm');
    await initWasm(Buffer.from((await import('#generated/renderer.json')).default, 'base64'));
    return Resvg;
  })());
}

export function usualScale({ area }: Poster): number {
  return 4 * area.width * area.height <= MAX_SHARP_PIXELS ? 2 : 1;
}

export function pixelsOf({ area }: Poster, scale: number): { width: number; height: number } {
  return { width: Math.ceil(area.width * scale), height: Math.ceil(area.height * scale) };
}

/** Throws an `InputError` if the image would be too large to be of use. */
export function* writePng(
  poster: Poster,
  tools: { renderer: Renderer; fonts: readonly FontFile[] },
  { scale, tileWidth = 4096, bandPixels = 2_000_000 }: PngOptions,
  write: (bytes: Uint8Array) => void,
): Job<void> {
  const { area } = poster;
  const { width, height } = pixelsOf(poster, scale);
  if (width * height > MAX_PIXELS) {
    const size = `${formatCount(width)}×${formatCount(height)} pixels`;
    throw new InputError(`it would have ${size}; save it as SVG, or close some groups`);
  }
  const { used, isLacking } = fontsFor(poster.marks, tools.fonts);
  const fontBuffers = [
    ...used.map(({ data }) => Buffer.from(data, 'base64')),
    ...(isLacking ? systemFonts() : []),
  ];
  const part = (of: Poster, left: number, top: number, across: number, down: number): Poster => {
    const tile = {
      x: area.x + left / scale,
      y: area.y + top / scale,
      width: across / scale,
      height: down / scale,
    };
    return { ...of, area: tile, marks: of.marks.filter((mark) => touches(mark, tile)) };
  };

  const image = new PngWriter(width, height, write);
  const bandHeight = Math.ceil(bandPixels / width);
  for (let top = 0; top < height; top += bandHeight) {
    const down = Math.min(bandHeight, height - top);
    const band = part(poster, 0, top, width, down);
    const rows = Buffer.alloc(down * image.rowLength);
    for (let left = 0; left < width; left += tileWidth) {
      yield (top + (down * left) / width) / height;
      const across = Math.min(tileWidth, width - left);
      const pixels = render(
        tools.renderer,
        part(band, left, top, across, down),
        scale,
        fontBuffers,
      );
      for (let row = 0; row < down; row++) {
        const line = pixels.subarray(row * across * CHANNELS, (row + 1) * across * CHANNELS);
        rows.set(line, row * image.rowLength + 1 + left * CHANNELS);
      }
    }
    image.add(rows);
  }
  image.finish();
}

function render(
  Resvg: Renderer,
  tile: Poster,
  scale: number,
  fontBuffers: Uint8Array[],
): Uint8Array {
  const document = new Resvg(bareSvg(tile, scale), { font: { fontBuffers } });
  const image = document.render();
  const { pixels } = image;
  image.free();
  document.free();
  return tile.background ? pixels : unpremultiply(pixels);
}

/** The renderer multiplies colours by their alpha, and PNG does not. Soft edges would turn dark. */
function unpremultiply(pixels: Uint8Array): Uint8Array {
  for (let start = 0; start < pixels.length; start += CHANNELS) {
    const alpha = pixels[start + 3];
    if (alpha === 0 || alpha === 255) continue;
    for (let i = start; i < start + 3; i++) pixels[i] = Math.round((pixels[i] * 255) / alpha);
  }
  return pixels;
}

const CHANNELS = 4;

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');

/** Writes an image that need not fit in memory, from the top down. */
class PngWriter {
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
  const [MODULUS, MAX_RUN_LENGTH] = [65521, 2048];
  let [low, high] = [before & 0xffff, before >>> 16];
  for (let start = 0; start < bytes.length; start += MAX_RUN_LENGTH) {
    const end = Math.min(start + MAX_RUN_LENGTH, bytes.length);
    for (let i = start; i < end; i++) high += low += bytes[i];
    [low, high] = [low % MODULUS, high % MODULUS];
  }
  return high * 0x10000 + low;
}
