import type { Assumptions } from './assumptions';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, Page, Range, Sorting } from './lists';

export const MAGNITUDE_MEASURE = 'magnitude';
export const SNR_MEASURE = 'valueSnr';
export const SNR_DROP_MEASURE = 'snrDrop';

/** A file of arrays, which go to the inputs that they are named after, or to `input`. */
export interface InputFile {
  readonly file: string;
  readonly input?: string;
}

/** What the arrays in a file are to a model. */
export type ArraysRole = 'inputs' | 'dump';

export type Reference =
  /** A run of the open model, for a dump. */
  | { readonly kind: 'run' }
  /** A run of a comparison's earlier model. */
  | { readonly kind: 'earlier' }
  /** A run of another model, or a dump of this one. */
  | { readonly kind: 'file'; readonly file: string };

export interface RunRequest {
  /** The sizes of the inputs that no file gives, which are generated. */
  readonly sizes: Assumptions;
  readonly inputs: readonly InputFile[];
  /** A file of named tensors, whose values are shown in place of a run's. */
  readonly dump?: string;
  readonly against?: Reference;
  /** A request is answered once, so another number has its files read again. */
  readonly version?: number;
}

export interface InputRow {
  readonly name: string;
  readonly type: string;
  /** The name of its file, or what was generated. */
  readonly source: string;
  readonly isGenerated: boolean;
}

/** The inputs that a run would get. */
export interface RunPlan {
  readonly inputs: readonly InputRow[];
  /** The symbols in the shapes of those that are generated. */
  readonly symbols: readonly { readonly name: string; readonly size: number }[];
}

/** The answer to one question about a run, and the operation that it leads to. */
export interface RunFinding {
  readonly text: string;
  readonly place?: Entry;
}

/** The compared values in running order, in even parts, each with its lowest ratio. */
export interface SnrChart {
  /** In decibels; infinite where the values are equal. */
  readonly ratios: Float64Array;
  readonly values: Int32Array;
  readonly names: readonly string[];
  /** The part in which the models part, or -1. */
  readonly divergence: number;
}

export interface RunReport {
  /** Whose values these are, and how many. */
  readonly summary: string;
  readonly inputs: readonly InputRow[];
  readonly failure?: RunFinding;
  readonly nonFinite: RunFinding;
  readonly comparison?: {
    readonly divergence: RunFinding;
    readonly chart: SnrChart;
    /** In a drop, a higher ratio counts as this one. */
    readonly ceiling: number;
  };
  /** What the findings do not cover, as sentences. */
  readonly coverageNotes: readonly string[];
  readonly inputNotes: readonly string[];
}

export type RunValueColumn =
  | 'order'
  | 'name'
  | 'operator'
  | 'type'
  | 'min'
  | 'max'
  | 'mean'
  | 'magnitude'
  | 'nonFinite'
  | 'snr';

/** Each column's text; empty where there is no figure. */
export interface RunValueRow extends Readonly<Record<RunValueColumn, string>> {
  readonly element: ElementRef;
  /** Its NaNs or infinities are no mask. */
  readonly isAlarming: boolean;
}

export interface RunValueQuery {
  /** Words that a value's name, operator or type must contain. */
  readonly filter: string;
  readonly sorting: Sorting<RunValueColumn>;
}

export type SnrDropColumn = 'name' | 'operator' | 'before' | 'after' | 'drop';

/** An operation, with the ratios of its worst input and of its result. */
export interface SnrDropRow extends Readonly<Record<SnrDropColumn, string>> {
  readonly element: ElementRef;
  /** Of the largest drop. */
  readonly share: number;
}

export interface RunApi {
  /** Null if the file's arrays have nothing to do with this model. */
  roleOf(file: string): Job<ArraysRole | null>;
  /** This runs nothing, and throws what a run would be refused for. */
  plan(request: RunRequest): Job<RunPlan>;
  report(request: RunRequest): Job<RunReport>;
  /** This and the next are of the context's run. */
  values(query: RunValueQuery, range: Range): Page<RunValueRow>;
  drops(sorting: Sorting<SnrDropColumn>, range: Range): Page<SnrDropRow>;
}

/** A signal-to-noise ratio, which is infinite for equal values. */
export function formatRatio(ratio: number): string {
  if (Number.isFinite(ratio)) return `${ratio.toFixed(1)} dB`;
  return ratio > 0 ? 'equal' : '-∞ dB';
}

/** Why a loss can be smaller than the difference between its two ratios. */
export function noteOnCeiling(ceiling: number): string {
  return `A loss is counted from ${ceiling} dB at most.`;
}
