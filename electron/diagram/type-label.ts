import { FONTS } from '../contract/picture/metrics';
import { formatShape, formatType, type Dimension, type ValueType } from '../model/value-type';
import { fitText, textWidth } from './text-width';

export const MAX_LABEL_WIDTH = 230;

/** The lengths to which symbols are cut, in turn. */
const SYMBOL_LENGTHS = [Infinity, 12, 7, 4];
const MIN_SYMBOL_LENGTH = 7;
const FORMULA = /[ (*/+]/;

/** A type as an edge's label. To fit, it loses its element type, its formulas, and letters. */
export function typeLabel(type: ValueType, room: number): string {
  const fits = (text: string): boolean => textWidth(text, FONTS.detail) <= room;
  const whole = formatType(type, 'short').replace(' [*]', '');
  if (fits(whole) || type.kind !== 'tensor' || !type.shape) {
    return fitText(whole, FONTS.detail, room);
  }
  const { shape } = type;
  const withoutFormulas = shape.map((size) => (FORMULA.test(String(size)) ? '…' : size));
  const shapes = [
    ...SYMBOL_LENGTHS.filter((length) => length >= MIN_SYMBOL_LENGTH).map((length) =>
      shape.map((dimension) => shortened(dimension, length)),
    ),
    ...SYMBOL_LENGTHS.map((length) =>
      withoutFormulas.map((dimension) => shortened(dimension, length)),
    ),
  ].map(formatShape);
  return fitText(shapes.find(fits) ?? shapes[shapes.length - 1], FONTS.detail, room);
}

/** Symbols that are numbered differ only in their numbers, which are kept. */
function shortened(dimension: Dimension, length: number): Dimension {
  if (typeof dimension !== 'string') return dimension;
  return dimension.replace(/[\p{L}_][\p{L}\d_.]*/gu, (symbol) => {
    const number = /\d*$/.exec(symbol)?.[0] ?? '';
    const start = [...symbol].slice(0, Math.max(length - 1 - number.length, 1)).join('');
    return symbol.length > length ? `${start}…${number}` : symbol;
  });
}
