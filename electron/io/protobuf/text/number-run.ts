import { characterClass, type TextCursor } from '../../text-cursor';
import type { ScalarCopier } from './scalars';
import { STEP_BYTES, type Step } from './step';
import type { Syntax } from './syntax';

const LONGEST_GAP = 128;
const NUMBER_START = characterClass(/[\d"-]/);

/** Packs all the numbers of a field that follow one another, in lists or each with its name. */
export function numberRun(syntax: Syntax, name: string, scalar: ScalarCopier): Step {
  const { cursor } = syntax;
  const part =
    (startsInList: boolean): Step =>
    (out) => {
      const full = out.length + STEP_BYTES;
      let isInList = startsInList;
      let gap: Buffer | undefined;
      while (out.length < full) {
        const list = isInList ? 'items' : syntax.openList();
        if (list !== 'empty') scalar.copy(out);
        const isAlike = isInList === (list !== undefined);
        // A printer puts the same text between all numbers, and comparing is quicker than parsing.
        if (gap && isAlike) while (out.length < full && takeGap(cursor, gap)) scalar.copy(out);

        const gapStart = cursor.offset;
        isInList = list === 'items' && syntax.hasNextItem();
        if (!isInList && !syntax.takeRepeat(name)) return undefined;
        gap = isInList === (list !== undefined) ? gapSince(cursor, gapStart) : undefined;
      }
      return isInList ? inList : afterName;
    };
  const inList = part(true);
  const afterName = part(false);
  return afterName;
}

/** The text from `start` to the next token, if it is short and in the window. */
function gapSince(cursor: TextCursor, start: number): Buffer | undefined {
  cursor.next();
  const length = cursor.offset - start;
  const isAtHand = length <= LONGEST_GAP && length <= cursor.at;
  return isAtHand ? cursor.bytes.subarray(cursor.at - length, cursor.at) : undefined;
}

/** Takes `gap` if it is next, and a number follows it. */
function takeGap(cursor: TextCursor, gap: Buffer): boolean {
  const { bytes, at } = cursor;
  const { length } = gap;
  if (at + length >= bytes.length) return false;
  for (let i = 0; i < length; i++) if (bytes[at + i] !== gap[i]) return false;
  if (NUMBER_START[bytes[at + length]] !== 1) return false;
  cursor.at += length;
  return true;
}
