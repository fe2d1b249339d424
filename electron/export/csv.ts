import { eachCell, tableOf } from '../analysis/weights/slices';
import type { Job } from '../contract/job';
import type { Slice } from '../contract/weights-api';
import { BlockReader, verify } from '../model/tensor/chunks';
import { formatElements } from '../model/tensor/format-values';
import type { Tensor } from '../model/tensor/tensor';

const CELLS_AT_ONCE = 4096;

/** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

export type Cell = string | number | null | undefined;

/** A table whose first row has the headings. Without the byte-order mark, Excel misreads UTF-8. */
export function csvTable(rows: readonly (readonly Cell[])[]): string {
  const text = (cell: Cell): string => (typeof cell === 'string' ? csvText(cell) : `${cell ?? ''}`);
  const lines = rows.map((row) => `${rows[0].map((_, column) => text(row[column])).join(',')}\n`);
  return `\ufeff${lines.join('')}`;
}

/** The rows and columns of a slice, with no headings. */
export function* writeCsv(tensor: Tensor, slice: Slice, write: (text: string) => void): Job<void> {
  const table = tableOf(tensor, slice);
  yield* verify(tensor);
  const blockSize = slice.some((index) => index !== null) ? table.runLength : CELLS_AT_ONCE;
  const reader = new BlockReader(tensor, Math.min(blockSize, CELLS_AT_ONCE), (elements) =>
    Array.isArray(elements) ? elements.map(csvText) : formatElements(tensor, elements),
  );
  let pending: string[] = [];
  yield* eachCell(table, (_row, column, offset) => {
    pending.push(reader.at(offset) + (column === table.columns - 1 ? '\n' : ','));
    if (pending.length < CELLS_AT_ONCE) return;
    write(pending.join(''));
    pending = [];
  });
  write(pending.join(''));
}
