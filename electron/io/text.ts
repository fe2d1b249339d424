import { isUtf8 } from 'node:buffer';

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
