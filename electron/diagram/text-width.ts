import { eastAsianWidth } from 'get-east-asian-width';
import advances from '#generated/font-metrics.json';
import type { Font } from '../contract/picture/metrics';
import { printable } from '../contract/wording';

/** Widths in ems of characters that the bundled fonts lack and some system font will draw. */
const FALLBACK = { narrow: 0.65, wide: 1, emoji: 1.3 };

/** The width of a text from the bundled fonts' metrics, the same in the window and out of it. */
export function textWidth(text: string, { face, size }: Font): number {
  const known: Record<number, number | undefined> = advances[face];
  let ems = 0;
  for (const character of text) {
    const codePoint = character.codePointAt(0) ?? 0;
    ems += known[codePoint] ?? fallbackAdvance(character, codePoint);
  }
  return ems * size;
}

function fallbackAdvance(character: string, codePoint: number): number {
  if (/[\p{Mark}\p{Cf}]/u.test(character)) return 0;
  if (/\p{Emoji_Presentation}/u.test(character)) return FALLBACK.emoji;
  return eastAsianWidth(codePoint) === 2 ? FALLBACK.wide : FALLBACK.narrow;
}

/** No line in a picture is longer, so a huge name is not measured in full. */
const MAX_MEASURED_LENGTH = 200;

/** A text made printable and, if it is too wide, shortened in the middle: names differ at both ends. */
export function fitText(text: string, font: Font, maxWidth: number): string {
  const ends =
    text.length > MAX_MEASURED_LENGTH
      ? text.slice(0, MAX_MEASURED_LENGTH / 2) + text.slice(-MAX_MEASURED_LENGTH / 2)
      : text;
  const whole = printable(ends);
  if (text.length <= MAX_MEASURED_LENGTH && textWidth(whole, font) <= maxWidth) return whole;

  const rest = [...whole];
  let [head, tail] = ['', ''];
  let room = maxWidth - textWidth('…', font);
  for (let takesTail = true; rest.length > 0; takesTail = !takesTail) {
    const character = (takesTail ? rest.pop() : rest.shift()) ?? '';
    room -= textWidth(character, font);
    if (room < 0) break;
    if (takesTail) tail = character + tail;
    else head += character;
  }
  return `${head}…${tail}`;
}
