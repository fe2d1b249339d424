// A slice of a tensor, as a picture and as text.
import type { Job } from '../../contract/job';
import type { Range } from '../../contract/lists';
import { SliceTable } from '../../contract/tensor-slice';
import type { HeatMap, Slice } from '../../contract/weights-api';
import { InputError } from '../../io/input-error';
import { BlockReader, CHUNK, realsOf, verify } from '../../model/tensor/chunks';
import { formatElements } from '../../model/tensor/format-values';
import type { Tensor } from '../../model/tensor/tensor';

/** The cells along each side of a heat map. */
const MAX_CELLS = 384;

/** Throws an `InputError` for an index outside the tensor. */
export function tableOf({ shape }: Tensor, slice: Slice): SliceTable {
  slice.forEach((index, axis) => {
    if (index === null || (Number.isInteger(index) && index >= 0 && index < shape[axis])) return;
    throw new InputError(`its axis ${axis} has no index ${index}`);
  });
  return new SliceTable(shape, slice);
}

export function* heatMapOf(tensor: Tensor, slice: Slice): Job<HeatMap> {
  const table = tableOf(tensor, slice);
  yield* verify(tensor);
  const rowsInCell = Math.ceil(table.rows / MAX_CELLS) || 1;
  const columnsInCell = Math.ceil(table.columns / MAX_CELLS) || 1;
  const rows = Math.ceil(table.rows / rowsInCell);
  const columns = Math.ceil(table.columns / columnsInCell);
  const cells = new Float64Array(rows * columns);

  const reader = new BlockReader(tensor, CHUNK / 4, (elements) => realsOf(tensor, elements));
  yield* eachCell(table, (row, column, offset) => {
    const cell = Math.floor(row / rowsInCell) * columns + Math.floor(column / columnsInCell);
    const number = reader.at(offset);
    if (Math.abs(number) > Math.abs(cells[cell]) || Number.isNaN(number)) cells[cell] = number;
  });
  return { rows, columns, rowsInCell, columnsInCell, cells };
}

/** Visits a table row by row, with each cell's offset in its tensor. */
export function* eachCell(
  table: SliceTable,
  visit: (row: number, column: number, offset: number) => void,
): Job<void> {
  const { rows, columns, runLength } = table;
  let offset = 0;
  let reported = 0;
  for (let row = 0; row < rows; row++) {
    for (let column = 0, leftInRun = 0; column < columns; column++, leftInRun--, offset++) {
      if (leftInRun === 0) [offset, leftInRun] = [table.offsetOf(row, column), runLength];
      visit(row, column, offset);
      if (offset - reported < CHUNK) continue;
      reported = offset;
      yield (row + column / columns) / rows;
    }
  }
}

/** The part of the ranges that lies within the slice. */
export function* cellsOf(
  tensor: Tensor,
  slice: Slice,
  rows: Range,
  columns: Range,
): Job<string[][]> {
  const table = tableOf(tensor, slice);
  yield* verify(tensor);
  const blockSize = Math.min(columns.count, table.runLength);
  const reader = new BlockReader(tensor, blockSize, (elements) => formatElements(tensor, elements));
  return indexesIn(rows, table.rows).map((row) =>
    indexesIn(columns, table.columns).map((column) => reader.at(table.offsetOf(row, column))),
  );
}

function indexesIn({ start, count }: Range, size: number): number[] {
  return Array.from({ length: Math.min(count, size - start) }, (_, i) => start + i);
}
