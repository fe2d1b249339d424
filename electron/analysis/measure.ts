// Something that is known about each operation, by which a picture can be coloured.

interface Described {
  readonly title: string;
  /** What it rests on, or leaves out. */
  readonly note?: string;
}

/** An operation's amount includes those of the graphs that it runs, so a group's is a plain sum. */
export interface Amounts extends Described {
  readonly kind: 'amounts';
  readonly byOperation: Float64Array;
  /** The whole model's. */
  readonly total: number;
  format(amount: number): string;
}

export interface Categories extends Described {
  readonly kind: 'categories';
  readonly names: readonly string[];
  /** An index into `names`, or -1. */
  readonly byOperation: Int32Array;
  /** There are two: what is in order, and then what calls for attention. */
  readonly isVerdict?: boolean;
}

export type Measure = Amounts | Categories;
