import { eastAsianWidth } from 'get-east-asian-width';
import { formatCount, printable } from '../contract/wording';
import { InputError } from '../io/input-error';

/** One long name should not push every other row's columns off the screen. */
const MAX_COLUMN_WIDTH = 60;

/** Rows as aligned lines. Cells are made printable, so a model's text cannot drive the terminal. */
export function formatTable(rows: readonly (readonly string[])[], indent = ''): string {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(columnsOf(cell), MAX_COLUMN_WIDTH));
    });
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, widths[column] - columnsOf(cell)));
  return cells.map((row) => `${indent}${row.map(pad).join('  ').trimEnd()}\n`).join('');
}

/** The first `max` items under a heading, and how many more there are. Nothing if there are none. */
export function formatList<Item>(
  head: readonly string[],
  items: readonly Item[],
  toRow: (item: Item) => readonly string[],
  max = Infinity,
): string {
  if (items.length === 0) return '';
  const more = items.length > max ? `and ${formatCount(items.length - max)} more\n` : '';
  return formatTable([head, ...items.slice(0, max).map(toRow)]) + more;
}

function columnsOf(text: string): number {
  let columns = 0;
  for (const character of text) columns += eastAsianWidth(character.codePointAt(0) ?? 0);
  return columns;
}

/** JSON in which the numbers that it cannot hold are strings: large integers, NaN and infinities. */
export function toJson(value: unknown, indent = 2): string {
  try {
    return `${JSON.stringify(value, (_, each) => exactly(each), indent)}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError('the result is too large to write as JSON; narrow it down');
  }
}

function exactly(value: unknown): unknown {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}
