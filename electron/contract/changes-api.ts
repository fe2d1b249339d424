import type { Entry, Page, Range, Sorting } from './document-api';
import type { ElementRef } from './element';
import type { Job } from './job';

/** The measure that marks what was added, removed and changed. */
export const CHANGES_MEASURE = 'changes';

/** The marks by which changes are told apart without their colours. */
export const CHANGE_SIGNS = { added: '+', removed: '−', changed: '~', replaced: '±' } as const;

export type ChangeKind = keyof typeof CHANGE_SIGNS;

export interface SummaryRow {
  readonly label: string;
  /** Null where that model lacks it. */
  readonly before: string | null;
  readonly after: string | null;
  readonly differs: boolean;
  /** The difference bears on what the model computes or how it is called, as a name does not. */
  readonly counts: boolean;
}

export interface SummarySection {
  readonly title: string;
  readonly rows: readonly SummaryRow[];
}

export interface ChangesReport {
  /** The outcome in a sentence, and then what it leaves out. */
  readonly verdict: readonly string[];
  /** How many rows each list has. */
  readonly changes: number;
  readonly weights: number;
}

/** One change, however often it was made. */
export interface ChangeRow {
  readonly kind: ChangeKind;
  readonly title: string;
  readonly detail: string;
  readonly count: number;
  /** Where it was first made. */
  readonly place: Entry;
}

export type WeightChangeColumn = 'name' | 'largest' | 'cosine' | 'signalToNoise';

export type WeightChangeRow = Readonly<Record<WeightChangeColumn, string>> & {
  readonly element: ElementRef;
  readonly types: string;
};

/** For a document that is two models compared. */
export interface ChangesApi {
  summary(): readonly SummarySection[];
  /** With what is known so far. Weights count as equal within the tolerance. */
  report(tolerance: number): ChangesReport;
  compareWeights(): Job<void>;
  /** In the order of the graph, and then the weights. */
  rows(range: Range): Page<ChangeRow>;
  occurrences(change: number, range: Range): Page<Entry>;
  /** All that a change touches. */
  elements(change: number): ElementRef[];
  weights(sorting: Sorting<WeightChangeColumn>, range: Range): Page<WeightChangeRow>;
}
