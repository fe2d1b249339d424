// Where in a grid the names, the headings and the data are.
import { parseWrittenNumber } from '../../../io/written-number';
import type { Locator } from '../locator';
import { transposed, widthOf, type Cell, type Grid, type GridRow } from './grid';

export interface Line {
  /** The line's number, as a spreadsheet counts. */
  readonly number: number;
  readonly name: string;
  readonly cells: GridRow;
}

export interface Layout {
  readonly headings: readonly string[];
  readonly nameColumn: number;
  readonly lines: readonly Line[];
  /** How many rows have numbers but no name. */
  readonly nameless: number;
}

const TELLING_ROWS = 2000;
const NAME_HEADING =
  /^((node|op|operation|layer|tensor|value|weight|hierarchy)[ _-]?)?(name|path)$|^(node|op|operation|layer|tensor)$/i;
const MISSING = /^(|[-–—?]|n\/?a|null|none|#[A-Z/0]+[!?]?)$/i;
/** NaN and infinity as Python, C, MSVC and Java print them, with or without a unit. */
const NON_FINITE =
  /^([-+−]?)(?:(inf(?:inity)?|∞|1\.#INF0*)|nan(?:\(\w+\))?|1\.#(?:QNAN|IND)0*)(?: \w+)?$/i;
const FOOTER = /^(grand )?(total|sum|summe|gesamt|average|mean)s?:?$/i;

export function isNumeric(cell: Cell | undefined): boolean {
  return typeof cell === 'number' || parseWrittenNumber(cell ?? '') !== undefined;
}

export function isNameHeading(cell: string): boolean {
  return NAME_HEADING.test(cell);
}

/** An empty cell, or a mark that stands for one. */
export function isMissing(cell: Cell): boolean {
  return MISSING.test(String(cell));
}

/** The NaN or infinity in a cell; undefined for any other cell. */
export function nonFiniteIn(cell: Cell): number | undefined {
  const [text, sign, infinity] = NON_FINITE.exec(String(cell)) ?? [];
  if (!infinity) return text ? NaN : undefined;
  return sign === '' || sign === '+' ? Infinity : -Infinity;
}

export function filledIn(row: GridRow): number {
  return row.filter((cell) => cell !== '').length;
}

export function layoutOf(given: Grid, locator: Locator): Layout {
  const { rows, isKeyed } = upright(given, locator);
  const nameColumn = nameColumnOf(rows.slice(0, TELLING_ROWS), locator);
  const all = rows
    .map((cells, i) => ({ number: i + 1, name: String(cells[nameColumn] ?? ''), cells }))
    .filter(({ cells }) => filledIn(cells) > 0);
  const headingAt = isKeyed ? 0 : headingPosition(all, nameColumn, locator);
  const heading = all[headingAt] as Line | undefined;
  // Titles and notes stand alone in their rows. Joined files repeat their headings.
  const isData = ({ name, cells }: Line): boolean =>
    name !== '' &&
    filledIn(cells) > 1 &&
    (locator.knows(name) || !(FOOTER.test(name) || name === heading?.name || name.startsWith('#')));
  const body = all.slice(headingAt + 1);
  return {
    headings: heading?.cells.map((cell) => String(cell).replace(/\s+/g, ' ')) ?? [],
    nameColumn,
    lines: body.filter(isData),
    nameless: body.filter(({ name, cells }) => name === '' && cells.some(isNumeric)).length,
  };
}

/** Names may run along a row instead of down a column. */
function upright(grid: Grid, locator: Locator): Grid {
  const sample = grid.rows.slice(0, TELLING_ROWS);
  const namesIn = (row: GridRow): number =>
    row.filter((cell) => !isNumeric(cell) && locator.knows(String(cell))).length;
  const counts = sample.map(namesIn);
  const isAcross =
    counts.filter(Boolean).length === 1 && Math.max(...counts) > 1 && sample.length > 1;
  const at = counts.findIndex(Boolean);
  // One row of data with a name and a path is upright: it comes last, under its headings.
  return isAcross && sample.slice(at + 1).some((row) => filledIn(row) > 1)
    ? transposed(grid)
    : grid;
}

/** The column that identifies the most operations; without any, the one that looks like names. */
function nameColumnOf(rows: readonly GridRow[], locator: Locator): number {
  const found = (texts: string[]): number =>
    texts.filter((text) => !locator.locate(text).error).length;
  const merits = Array.from({ length: widthOf(rows) || 1 }, (_, column) => {
    const cells = [...new Set(rows.map((row) => String(row[column] ?? '')))];
    const words = cells.filter((cell) => cell !== '' && !isNumeric(cell));
    const isHeaded = words.some(isNameHeading);
    // Old exporters name values by number, which any count or index may equal by chance.
    const surely = found(isHeaded ? cells : words);
    return {
      column,
      surely,
      perhaps: column === 0 ? found(cells) : 0,
      isHeaded,
      isWordy: words.length > 1,
    };
  });
  const order = ['surely', 'perhaps', 'isHeaded', 'isWordy'] as const;
  const [best] = merits.sort((a, b) =>
    order.reduce((lead, merit) => lead || Number(b[merit]) - Number(a[merit]), 0),
  );
  return best.column;
}

/** Among the rows before the first known name, the fullest that holds no numbers; or -1. */
function headingPosition(lines: readonly Line[], nameColumn: number, locator: Locator): number {
  const values = ({ cells }: Line): Cell[] =>
    cells.filter(
      (cell, i) => i !== nameColumn && !isMissing(cell) && nonFiniteIn(cell) === undefined,
    );
  const opening = lines.slice(0, TELLING_ROWS);
  const hasNumbers = opening.some(
    (line) => locator.knows(line.name) && values(line).some(isNumeric),
  );
  const isWordy = (line: Line): boolean => values(line).length > 0 && !values(line).some(isNumeric);
  // A heading such as “output” may be a name in the model too, but has no numbers beside it.
  const known = opening.findIndex(
    (line, i) => locator.knows(line.name) && !(i === 0 && hasNumbers && isWordy(line)),
  );
  const headed = opening.findIndex((line) => isNameHeading(line.name) && filledIn(line.cells) > 1);
  if (headed >= 0 && (known < 0 || headed <= known)) return headed;

  const candidates = (known < 0 ? opening : opening.slice(0, known)).filter(isWordy);
  const fullest = Math.max(...candidates.map((line) => values(line).length));
  const fitting = candidates.filter((line) => values(line).length === fullest);
  // Above numbers, it is the last such row. Among labels, the later ones are data of unknown names.
  const heading = fitting.at(hasNumbers ? -1 : 0);
  return heading ? lines.indexOf(heading) : -1;
}
