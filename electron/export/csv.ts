import { eachCell, tableOf } from '../analysis/weights/slices';
import type { Job } from '../contract/job';
import type { Slice } from '../contract/weights-api';
import { BlockReader } from '../model/tensor/chunks';
import { formatElements } from '../model/tensor/format-values';
import type { Tensor } from '../model/tensor/tensor';

const CELLS_AT_ONCE = 4096;

/** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
export function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** The rows and columns of a slice, with no headings. */
export function* writeCsv(tensor: Tensor, slice: Slice, write: (text: string) => void): Job<void> {
  const table = tableOf(tensor, slice);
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
