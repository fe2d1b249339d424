// The one place where a file's bytes become text.
import { isUtf8 } from 'node:buffer';
// Only the detectors, since the library's conversion tables would slow every start.
import { isUTF16BE, isUTF16LE, isUTF8 } from 'encoding-japanese/src/encoding-detect.js';
import { bufferSource, piecedSource, prefixOf, sliceSource, type ByteSource } from './byte-source';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const PIECE_BYTES = 1 << 18;
/** Binary files have a control character among their first bytes, and text files have none. */
const SNIFF_BYTES = 256;

/** Windows' shells write UTF-16. Excel's plain “CSV” is Windows-1252, which any bytes can be. */
function encodingOf(bytes: Uint8Array): string {
  // Given more than the first code unit, the detectors take a stray zero in UTF-8 for UTF-16.
  const start = bytes.subarray(0, 2);
  if (isUTF16LE(start)) return 'utf-16le';
  if (isUTF16BE(start)) return 'utf-16be';
  return isUTF8(bytes) ? 'utf-8' : 'windows-1252';
}

/** All of a text, in whichever encoding it was saved. */
export function decodeText(bytes: Uint8Array): string {
  // Unless it streams, Node 20 takes Windows-1252 for Latin-1.
  return new TextDecoder(encodingOf(bytes)).decode(bytes, { stream: true });
}

/**
 * A text of any size as UTF-8 without a byte-order mark. Only UTF-16 is converted, since the
 * strings of a model stand for their bytes.
 */
export function utf8Source(file: ByteSource): ByteSource {
  const encoding = encodingOf(prefixOf(file, 2));
  if (encoding.startsWith('utf-16')) return transcoded(file, encoding);
  const start = prefixOf(file, 3).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  return sliceSource(file, start, file.size - start);
}

/** The start of a text file as UTF-8, or undefined for a binary file. */
export function textPrefixOf(file: ByteSource, length: number): Buffer | undefined {
  const decode = (count: number): Buffer =>
    prefixOf(utf8Source(bufferSource(prefixOf(file, count))), Infinity);
  const isControl = (byte: number): boolean => byte < 0x09 || (byte > 0x0d && byte < 0x20);
  return decode(SNIFF_BYTES).some(isControl) ? undefined : decode(length);
}

function transcoded(file: ByteSource, encoding: string): ByteSource {
  function decode(start: number): string {
    const decoder = new TextDecoder(encoding);
    // The code unit before a piece may be the first half of its first character.
    if (start > 0) decoder.decode(file.read(start - 2, 2), { stream: true });
    const piece = file.read(start, Math.min(PIECE_BYTES, file.size - start));
    return decoder.decode(piece, { stream: true });
  }

  const pieces = Array.from({ length: Math.ceil(file.size / PIECE_BYTES) }, (_, index) => ({
    size: Buffer.byteLength(decode(index * PIECE_BYTES)),
    bytes: () => Buffer.from(decode(index * PIECE_BYTES)),
  }));
  return piecedSource(pieces);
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
