/** Browsers cannot scroll an element much longer than this. */
const MAX_SCROLL = 8_000_000;

/** The rows, or the columns, of a grid that scrolls by whole cells however many it has. */
export class GridAxis {
  /** The pixels that there are for cells, and the size of one. */
  room = $state(0);
  cellSize: number;

  private wanted = $state(0);

  constructor(
    private readonly count: number,
    cellSize: number,
  ) {
    this.cellSize = $state(cellSize);
  }

  get first(): number {
    return Math.min(this.wanted, this.lastFirst);
  }

  /** The cells that fit whole. One more is drawn. */
  get page(): number {
    return Math.max(Math.floor(this.room / this.cellSize), 1);
  }

  get scrollLength(): number {
    return Math.min(this.lastFirst * this.cellSize, MAX_SCROLL);
  }

  /** Where the scroll bar stands for the first cell. */
  get scrollOffset(): number {
    return this.lastFirst > 0 ? (this.first / this.lastFirst) * this.scrollLength : 0;
  }

  /** A pixel may stand for many cells, so a bar that only followed `moveBy` changes nothing. */
  followScroll(offset: number): void {
    if (Math.abs(offset - this.scrollOffset) < 1 || this.scrollLength === 0) return;
    this.wanted = Math.round((offset / this.scrollLength) * this.lastFirst);
  }

  moveBy(cells: number): void {
    this.wanted = Math.min(Math.max(this.first + cells, 0), this.lastFirst);
  }

  private get lastFirst(): number {
    return Math.max(this.count - this.page, 0);
  }
}
