import type { ByteSource } from './byte-source';

/** Both count from 1, and the column counts characters. */
export interface TextPosition {
  readonly line: number;
  readonly column: number;
}

const WINDOW = 1 << 20;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;

/**
 * Where ascending offsets lie in UTF-8 text. Lines are counted only here, for a message, so that
 * reading a sound file does not pay for them.
 */
export function positionsIn(text: ByteSource, offsets: readonly number[]): TextPosition[] {
  let line = 1;
  let column = 1;
  let previous = 0;
  let reached = 0;

  function pass(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === LINE_FEED || byte === RETURN) {
        if (byte === RETURN || previous !== RETURN) line++;
        column = 1;
      } else if ((byte & 0xc0) !== 0x80) {
        column++;
      }
      previous = byte;
    }
    reached += bytes.length;
  }

  return offsets.map((offset) => {
    while (reached < offset) pass(text.read(reached, Math.min(WINDOW, offset - reached)));
    return { line, column };
  });
}
