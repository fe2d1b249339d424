import { isUtf8 } from 'node:buffer';
import { bufferSource, prefixOf, sliceSource, type ByteSource } from './byte-source';
import { piecedSource, type Piece } from './byte-source';

type Charset = 'utf8' | 'utf16le' | 'utf16be';

const MARKS: Record<Charset, Buffer> = {
  utf8: Buffer.from([0xef, 0xbb, 0xbf]),
  utf16le: Buffer.from([0xff, 0xfe]),
  utf16be: Buffer.from([0xfe, 0xff]),
};

const PIECE = 1 << 18;
/** Binary files have a control character among their first bytes, and text files have none. */
const TELLING_BYTES = 256;

/** A text file as UTF-8 without a byte-order mark. Windows' shells write UTF-16. */
export function utf8Source(file: ByteSource): ByteSource {
  const start = prefixOf(file, 8);
  const marked = (Object.keys(MARKS) as Charset[]).find((name) => start.indexOf(MARKS[name]) === 0);
  const markSize = marked ? MARKS[marked].length : 0;
  const text = sliceSource(file, markSize, file.size - markSize);
  const charset = marked ?? unmarkedCharset(start);
  return charset === 'utf8' ? text : fromUtf16(text, charset);
}

/** The start of a text file as UTF-8, or undefined for a binary file. */
export function textPrefixOf(file: ByteSource, length: number): Buffer | undefined {
  const decode = (count: number): Buffer =>
    prefixOf(utf8Source(bufferSource(prefixOf(file, count))), Infinity);
  const isControl = (byte: number): boolean => byte < 0x09 || (byte > 0x0d && byte < 0x20);
  return decode(TELLING_BYTES).some(isControl) ? undefined : decode(length);
}

/** Every syntax that is read starts with an ASCII character, half of which is 0 in UTF-16. */
function unmarkedCharset([first, second]: Buffer): Charset {
  if (first > 0 && second === 0) return 'utf16le';
  return first === 0 && second > 0 ? 'utf16be' : 'utf8';
}

function fromUtf16(text: ByteSource, charset: Charset): ByteSource {
  function decode(start: number, length: number): string {
    const units = text.read(start, length);
    return (charset === 'utf16be' ? Buffer.from(units).swap16() : units).toString('utf16le');
  }

  const pieces: Piece[] = [];
  const end = text.size - (text.size % 2);
  for (let offset = 0; offset < end;) {
    const start = offset;
    let part = decode(start, Math.min(PIECE, end - start));
    const splitsPair = start + PIECE < end && /[\ud800-\udbff]/.test(part.slice(-1));
    if (splitsPair) part = part.slice(0, -1);
    const length = part.length * 2;
    pieces.push(pieceOf(Buffer.byteLength(part), start, length));
    offset += length;
  }
  return piecedSource(pieces);

  function pieceOf(size: number, start: number, length: number): Piece {
    return { size, bytes: () => Buffer.from(decode(start, length)) };
  }
}

/**
 * Decodes UTF-8. In text that is not UTF-8, bytes beyond ASCII become `\xNN`, so that two
 * different names never turn into the same run of replacement characters.
 */
export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return bytes
    .toString('latin1')
    .replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
