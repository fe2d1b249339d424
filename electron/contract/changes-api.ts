import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, Page, Range, Sorting } from './lists';
import type { ReportFormat, Report } from './reports-api';

/** The measure that marks what was added, removed and changed. */
export const CHANGES_MEASURE = 'changes';

/** The measure of each layer's lowest ratio of signal to noise, once the weights are compared. */
export const WEIGHT_ERROR_MEASURE = 'weightError';

/** The marks by which changes are told apart without their colours. */
export const CHANGE_SIGNS = { added: '+', removed: '−', changed: '~', replaced: '±' } as const;

export type ChangeKind = keyof typeof CHANGE_SIGNS;

export interface SummaryRow {
  readonly label: string;
  /** The earlier model's text; null if that model lacks it. */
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
  /** The weights differ mostly in their precision, so their errors are what the user is after. */
  readonly isRequantized: boolean;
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

export type WeightChangeColumn = 'name' | 'types' | 'largest' | 'cosine' | 'signalToNoise';

export type WeightChangeRow = Readonly<Record<WeightChangeColumn, string>> & {
  /** The weight's layer, or the weight itself if no operation reads it. */
  readonly element: ElementRef;
  /** The weight's own name. The row's is that of `element`. */
  readonly weight: string;
  /** The size of its relative error, as a share of the largest. */
  readonly share: number;
};

export interface ChangeOptions {
  /** Weights whose elements differ by no more than this count as equal. */
  readonly tolerance: number;
  readonly readsWeights: boolean;
}

/** The API of a document that is two models compared. Its lists are those of the context. */
export interface ChangesApi {
  summary(): readonly SummarySection[];
  report(options: ChangeOptions): Job<ChangesReport>;
  /** All of it, as `ReportsApi` gives other answers. */
  describe(format: ReportFormat, options: ChangeOptions, top: number): Job<Report>;
  /** The changes in the order of the graph, and then those of the weights. */
  rows(range: Range): Page<ChangeRow>;
  occurrences(change: number, range: Range): Page<Entry>;
  /** All that a change touches. */
  elements(change: number): ElementRef[];
  weights(sorting: Sorting<WeightChangeColumn>, range: Range): Page<WeightChangeRow>;
}
