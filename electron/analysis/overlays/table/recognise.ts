// Every file that is dropped comes here first, so models and lists of operators must pass by.
import { prefixOf, type ByteSource } from '../../../io/byte-source';
import { evenRows, parseDelimited } from '../../../io/delimited';
import { InputError } from '../../../io/input-error';
import { closeJson } from '../../../io/json';
import { checkLimit } from '../../../io/limits';
import { decodeText } from '../../../io/text';
import type { Locator } from '../locator';
import { jsonGrid, parseLooseJson, type Grid } from './grid';
import { filledIn, isNameHeading, isNumeric, layoutOf, type Line } from './layout';

/** A row may start with a path in JSON, but is then in quotes or followed by a delimiter. */
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{\]"])(?![^\n]*[\]}][\t;])/;
const FIRST_STRINGS = /^[\s[{]*"([^"]*)"\s*[:,]\s*(?:"([^"]*)")?/;
const TABLE_NAME = /\.(csv|tsv)$/i;

export function isTable(
  start: Buffer,
  isWhole: boolean,
  fileName: string,
  locator: Locator,
): boolean {
  // The start of a file may end inside a character, and would then not count as UTF-8.
  const end = isWhole ? start.length : start.findLastIndex((byte) => byte < 0x80) + 1;
  const text = decodeText(start.subarray(0, end));
  return JSON_START.test(text)
    ? isJsonTable(isWhole ? text : closeJson(Buffer.from(text)), locator)
    : isDelimitedTable(delimitedGrid(text, locator), TABLE_NAME.test(fileName), locator);
}

export function gridOf(file: ByteSource, fileName: string, locator: Locator): Grid {
  checkLimit('fieldBytes', file.size);
  const text = decodeText(prefixOf(file, Infinity));
  if (!JSON_START.test(text)) return delimitedGrid(text, locator);
  const grid = jsonGrid(parseLooseJson(text, fileName));
  if (grid) return grid;
  throw new InputError(
    `${fileName} starts as a table, but holds values that are not numbers or labels`,
  );
}

function delimitedGrid(text: string, locator: Locator): Grid {
  const isName = (cell: string): boolean => !isNumeric(cell) && locator.knows(cell);
  const { rows, delimiter } = parseDelimited(text, isName);
  return { rows, isKeyed: false, usualMark: delimiter === ',' ? '.' : undefined };
}

function isJsonTable(text: string, locator: Locator): boolean {
  let grid: Grid | undefined;
  try {
    grid = jsonGrid(parseLooseJson(text, ''));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return (FIRST_STRINGS.exec(text) ?? []).slice(1).some((name) => name && locator.knows(name));
  }
  if (!grid) return false;
  const { lines } = layoutOf(grid, locator);
  return lines.some(({ name }) => locator.knows(name)) || hasNumberColumn(lines);
}

function isDelimitedTable(grid: Grid, isNamedSo: boolean, locator: Locator): boolean {
  const { headings, lines } = layoutOf(grid, locator);
  if (lines.length === 0) return isNamedSo && headings.some(isNameHeading);
  if (isOperatorList(lines, locator)) return false;
  const known = lines.filter(({ name }) => locator.knows(name)).length;
  if (known > 0 && isNamedSo) return true;

  // A model in text has names and commas too, but its lines are not alike.
  const rows = grid.rows.filter((row) => filledIn(row) > 0).map((row) => row.map(String));
  const isEven = evenRows(rows.filter((row) => row.length > 1)) >= 0.9 * (rows.length - 2);
  return (
    (known >= rows.length / 2 && known > 0.8 * lines.length) ||
    (isEven && (isNamedSo || known > 0 || hasNumberColumn(lines)))
  );
}

/** Whether the names are a list such as “Conv, Relu, Add”, even if operations have them too. */
function isOperatorList(lines: readonly Line[], { model }: Locator): boolean {
  const cells = lines.flatMap((line) => line.cells).filter((cell) => cell !== '');
  if (cells.some(isNumeric)) return false;
  const operators = new Set(model.operations.map(({ operator }) => operator.name));
  const isOperator = (cell: unknown): boolean => operators.has(String(cell));
  const hasOwnName = lines.some(({ name }) => !/^[A-Za-z][\w.:]*$/.test(name));
  return (
    !hasOwnName &&
    lines.some(({ name, cells }) => isOperator(name) && cells.filter(isOperator).length > 1)
  );
}

function hasNumberColumn(lines: readonly Line[]): boolean {
  const isNumbers = (_: unknown, column: number): boolean =>
    lines.filter(({ cells }) => isNumeric(cells[column])).length >= 0.9 * lines.length;
  return (
    lines.length > 1 &&
    lines[0].cells.some(isNumbers) &&
    !lines.every(({ name }) => isNumeric(name))
  );
}
