// Tables as spreadsheets save them.
import { dsvFormat } from 'd3';

export interface Delimited {
  /** Cells are trimmed. Empty rows stay, so that rows keep the numbers that a spreadsheet shows. */
  readonly rows: string[][];
  readonly delimiter: string;
}

/** A comma may be a decimal one, so the others win a tie. */
const DELIMITERS = ['\t', ';', '|', ','];
const DECLARATION = /^"?sep=(.)"?[^\S\r\n]*[,;]*(?:\r\n?|\n)/i;
const TELLING_CHARACTERS = 1 << 16;

/** `isKey` knows cells that the table is expected to hold, which only the right delimiter frees. */
export function parseDelimited(text: string, isKey: (cell: string) => boolean): Delimited {
  const declared = DECLARATION.exec(text);
  const body = text.slice(declared?.[0].length ?? 0);
  const delimiter = declared?.[1] ?? likeliestDelimiter(body.slice(0, TELLING_CHARACTERS), isKey);
  return { rows: split(body, delimiter), delimiter };
}

function likeliestDelimiter(sample: string, isKey: (cell: string) => boolean): string {
  const candidates = DELIMITERS.map((delimiter) => {
    const rows = split(sample, delimiter).filter((row) => row.length > 1);
    return { delimiter, keyed: rows.filter((row) => row.some(isKey)).length, even: evenRows(rows) };
  });
  return candidates.sort((a, b) => b.keyed - a.keyed || b.even - a.even)[0].delimiter;
}

/** How many rows have the commonest number of cells. */
export function evenRows(rows: readonly (readonly string[])[]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

function split(text: string, delimiter: string): string[][] {
  return dsvFormat(delimiter).parseRows(closeUpQuotes(text, delimiter), (row) => row.map(cellText));
}

/** People type `a, "b, c"`, where a parser sees a quote only directly after the delimiter. */
function closeUpQuotes(text: string, delimiter: string): string {
  const mark = `\\u{${delimiter.charCodeAt(0).toString(16)}}`;
  const quoted = new RegExp(`(?<=^|${mark}) *("[^"]*(?:""[^"]*)*") *(?=$|${mark})`, 'gmu');
  return text.replace(quoted, '$1');
}

/** A cell's text, without the marks that keep it from being taken for a formula or a number. */
function cellText(cell: string): string {
  return cell
    .trim()
    .replace(/^'(?=\s*[=+\-@])/, '')
    .replace(/^="([^"]*)"$/, '$1');
}
