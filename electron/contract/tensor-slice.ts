// A slice of a tensor as a table. Of the axes that the slice leaves whole, the first that is longer
// than 1 gives the rows, and the others, flattened, give the columns.
import type { Slice } from './weights-api';

export class SliceTable {
  readonly rows: number;
  readonly columns: number;
  readonly rowAxis: number | undefined;
  readonly columnAxes: readonly number[];

  private readonly strides: readonly number[];
  private readonly origin: number;

  constructor(
    private readonly shape: readonly number[],
    private readonly slice: Slice,
  ) {
    const whole = [...shape.keys()].filter((axis) => slice[axis] == null && shape[axis] !== 1);
    [this.rowAxis, ...this.columnAxes] = whole;
    this.rows = this.rowAxis === undefined ? 1 : shape[this.rowAxis];
    this.columns = product(this.columnAxes.map((axis) => shape[axis]));
    this.strides = shape.map((_, axis) => product(shape.slice(axis + 1)));
    this.origin = this.strides.reduce((sum, stride, axis) => sum + stride * (slice[axis] ?? 0), 0);
  }

  /** How many columns in a row lie next to one another in the tensor. */
  get runLength(): number {
    let length = 1;
    for (const axis of this.columnAxes.toReversed()) {
      if (this.strides[axis] === length) length *= this.shape[axis];
    }
    return length;
  }

  /** The place of a cell among the tensor's elements. It grows with the row, then the column. */
  offsetOf(row: number, column: number): number {
    let offset = this.origin + (this.rowAxis === undefined ? 0 : row * this.strides[this.rowAxis]);
    for (let i = this.columnAxes.length - 1, rest = column; i >= 0; i--) {
      const size = this.shape[this.columnAxes[i]];
      offset += (rest % size) * this.strides[this.columnAxes[i]];
      rest = Math.floor(rest / size);
    }
    return offset;
  }

  /** A cell's index on every axis of the tensor. */
  indexesOf(row: number, column: number): number[] {
    const offset = this.offsetOf(row, column);
    return this.strides.map((stride, axis) => Math.floor(offset / stride) % this.shape[axis]);
  }

  columnLabel(column: number): string {
    const indexes = this.indexesOf(0, column);
    return this.columnAxes.map((axis) => indexes[axis]).join(',');
  }

  /** The slice as NumPy spells it: `[3, :, :]`. */
  toString(): string {
    return `[${this.shape.map((_, axis) => this.slice[axis] ?? ':').join(', ')}]`;
  }
}

function product(sizes: readonly number[]): number {
  return sizes.reduce((total, size) => total * size, 1);
}
