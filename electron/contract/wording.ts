/** Groups digits the same way on every machine. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 operation", "1,024 operations". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and 3 more". */
export function listFirst(items: readonly string[], max: number): string {
  const more = items.length > max ? ` and ${formatCount(items.length - max)} more` : '';
  return items.slice(0, max).join(', ') + more;
}

/** "512", "4.1 K", "135 M". */
export function formatCompact(count: number): string {
  return inThousands(count, ['', ' K', ' M', ' G', ' T']);
}

/** "135 M", "7.2 B": parameters are counted in billions, as in the names of models. */
export function formatParameters(count: number): string {
  return inThousands(count, ['', ' K', ' M', ' B', ' T']);
}

/** "512 B", "1.5 MB": powers of 1,000, as file managers show them. */
export function formatBytes(bytes: number): string {
  return inThousands(bytes, [' B', ' kB', ' MB', ' GB', ' TB']);
}

/** A measured number to so many digits, with an exponent only where it is far from 1. */
export function formatMeasure(number: number | bigint | null, digits = 4): string {
  if (number === null) return '?';
  if (typeof number === 'bigint' || Number.isSafeInteger(number)) return String(number);
  const rounded = Number(number.toPrecision(digits));
  const isPlain = Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e7;
  return isPlain ? String(rounded) : rounded.toExponential();
}

/** "12%", "0.3%". It is "0%" or "100%" only when that is exact, but for a sum's rounding. */
export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? Number(((100 * part) / whole).toPrecision(12)) : 0;
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent >= 99.5 && percent < 100) return '>99%';
  return `${Number(percent.toFixed(percent < 10 ? 1 : 0))}%`;
}

function inThousands(amount: number, units: readonly string[]): string {
  let size = amount;
  let unit = 0;
  while (size >= 999.5 && unit < units.length - 1) {
    size /= 1000;
    unit++;
  }
  return `${Number(size.toPrecision(3))}${units[unit]}`;
}

/** Control characters, and those that reorder the text around them. */
const INVISIBLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** A model's text on one line, with what a screen, a terminal or XML would act on spelled out. */
export function printable(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    if (character === '\n') return '\\n';
    if (character === '\t') return '\\t';
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A clause, to stand alone. One that starts with a file's name keeps that name's case. */
export function asSentence(clause: string): string {
  const text = printable(clause).replace(/^[a-z](?=[a-z]* )/, capitalised);
  return text.endsWith('.') ? text : `${text}.`;
}
