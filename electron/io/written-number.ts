// Numbers as people and spreadsheets write them: “1.234,5 ms”, “(12)”, “45 %”.

export type DecimalMark = '.' | ',';

export interface WrittenNumber {
  /** The number under each decimal mark. “1,234” has two readings that differ; “1,5” has one. */
  readonly readings: Readonly<Record<DecimalMark, number | undefined>>;
  readonly unit: string;
}

const FULL_WIDTH = /[\uff01-\uff5e]/g;
const PARTS =
  /^([-+]?)([$€£¥]?)\s*([-+]?)([.,]?\d(?:[\d.,'’\s]*\d)?\.?)(e[-+]?\d+)?(\s*)([\p{L}%‰°×$€£¥][\p{L}/²]{0,11})?$/iu;

/** Other letters directly after digits make a label, such as “8bit” or “2D”. */
const ATTACHED_UNIT = /^([%‰°×x$€£¥]|[nµμum]?s|[kKMGT]i?B|B|dB|[kKMG]|[mµ]?[JW])$/;

const digitsWith = (decimal: string, group: string): RegExp =>
  // Indian groups have two digits, but for the last.
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}(?:[${group}'’\\s]\\d{3})+|[1-9]\\d?(?:${group}\\d\\d)+${group}\\d{3})(?:${decimal}(\\d*))?$`,
  );
const DIGITS = { '.': digitsWith('\\.', ','), ',': digitsWith(',', '\\.') };

export function parseWrittenNumber(text: string): WrittenNumber | undefined {
  const signed = text
    .replace(FULL_WIDTH, (character) => character.normalize('NFKC'))
    .replace(/[−–]/g, '-')
    .replace(/^\((.+)\)$/, '-$1')
    .replace(/^([\d.,]+)-$/, '-$1');
  const parts = PARTS.exec(signed);
  if (!parts) return undefined;
  const [, sign, currency, laterSign, digits, exponent = '', space, suffix = ''] = parts;
  if (suffix && !space && !ATTACHED_UNIT.test(suffix)) return undefined;

  const under = (mark: DecimalMark): number | undefined => {
    const match = DIGITS[mark].exec(digits);
    // No one groups the digits before an exponent.
    if (!match || (exponent && /\D/.test(match[1]))) return undefined;
    const whole = match[1].replace(/\D/g, '');
    const number = Number(`${sign}${laterSign}${whole}.${match[2] ?? ''}${exponent}`);
    return Number.isFinite(number) ? number : undefined;
  };
  const readings = { '.': under('.'), ',': under(',') };
  return (readings['.'] ?? readings[',']) === undefined
    ? undefined
    : { readings, unit: suffix || currency };
}

/** The one decimal mark that these numbers show, if they show exactly one. */
export function decimalMarkOf(numbers: readonly WrittenNumber[]): DecimalMark | undefined {
  const needsPoint = numbers.some(({ readings }) => readings[','] === undefined);
  const needsComma = numbers.some(({ readings }) => readings['.'] === undefined);
  if (needsPoint === needsComma) return undefined;
  return needsPoint ? '.' : ',';
}

/** A number's value; undefined if that depends on the decimal mark, and none is given. */
export function valueOf(
  { readings }: WrittenNumber,
  mark: DecimalMark | undefined,
): number | undefined {
  const { '.': withPoint, ',': withComma } = readings;
  const isAmbiguous = withPoint !== undefined && withComma !== undefined && withPoint !== withComma;
  return isAmbiguous ? mark && readings[mark] : (withPoint ?? withComma);
}
