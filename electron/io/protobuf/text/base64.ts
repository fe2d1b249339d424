import { Char, END, type TextCursor } from '../../text-cursor';
import { ByteWriter } from './byte-writer';
import { STEP_BYTES, type Step } from './step';
import { unescape } from './strings';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

/** The six bits of each character, in the standard alphabet and the one for URLs; -1 for others. */
const SEXTETS = Int8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return Math.max(`${LETTERS}+/`.indexOf(character), `${LETTERS}-_`.indexOf(character));
});

/** Short, since a writer that breaks lines ends a run every few groups. */
const MAX_RUN_GROUPS = 1024;
const PLAIN = /^[\w+/-]*/;
/** Four characters make three bytes, and a step ends after a whole group. */
const PART = STEP_BYTES - (STEP_BYTES % 3);

/** The bytes of a JSON string in base64, with or without padding. */
export class Base64Reader {
  private readonly escaped = new ByteWriter();

  constructor(private readonly cursor: TextCursor) {}

  /** Takes the opening quote. */
  open(): Step {
    this.cursor.expect('"', 'a string in base64');
    return this.part;
  }

  private readonly part: Step = (out) => {
    for (const full = out.length + PART; out.length < full;) {
      copyPlainGroups(this.cursor, out, full);
      if (out.length < full && !this.carefulGroup(out)) return undefined;
    }
    return this.part;
  };

  /** Decodes one group of four characters; false if the string ends in it. */
  private carefulGroup(out: ByteWriter): boolean {
    let bits = 0;
    for (let count = 0; count < 4; count++) {
      const sextet = this.nextSextet();
      if (sextet === END) {
        if (count === 1) throw this.cursor.unexpected('more base64', this.cursor.offset - 1);
        return false;
      }
      bits = (bits << 6) | sextet;
      if (count > 0) out.byte(bits >>> (6 - 2 * count));
    }
    return true;
  }

  /** Some writers escape “/” and “=”, and some break lines. */
  private nextSextet(): number {
    const { cursor, escaped } = this;
    for (let isPadded = false; ;) {
      const start = cursor.offset;
      let byte = cursor.peek();
      if (byte === END) throw cursor.unexpected('the closing quote');
      cursor.at++;
      if (byte === Char.quote) return END;
      if (byte === Char.backslash) {
        escaped.length = 0;
        unescape(cursor, escaped);
        byte = escaped.bytes[0];
        if (byte === Char.lineFeed || byte === Char.return) continue;
      }
      if (byte === Char.equals) isPadded = true;
      else if (SEXTETS[byte] >= 0 && !isPadded) return SEXTETS[byte];
      else throw cursor.unexpected(isPadded ? 'the closing quote' : 'base64', start);
    }
  }
}

function copyPlainGroups(cursor: TextCursor, out: ByteWriter, full: number): void {
  const wanted = Math.min((full - out.length) / 3, MAX_RUN_GROUPS);
  const text = cursor.bytes.toString('latin1', cursor.at, cursor.at + 4 * wanted);
  const groups = (PLAIN.exec(text)?.[0].length ?? 0) >> 2;
  const at = out.claim(3 * groups);
  out.bytes.write(text.slice(0, 4 * groups), at, 'base64');
  cursor.at += 4 * groups;
}
