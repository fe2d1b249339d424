import type { Assumptions } from './assumptions';
import type { BlockKind } from './block-kind';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, Page, Range, Sorting } from './lists';

/** Names one thing that is known about each operation, such as its MACs. */
export type MeasureId = string;

export const COST_MEASURES = ['parameters', 'weightBytes', 'macs', 'activationBytes'] as const;

export const PRECISION = 'precision';

/** How the amounts of several operations make one, and which end of the scale is bad. */
export interface Aggregation {
  /** `worst` is for what does not add up, such as an error. */
  readonly combine: 'sum' | 'worst';
  readonly worst: 'high' | 'low';
}

export interface MeasureChoice {
  readonly id: MeasureId;
  readonly title: string;
}

/** The figure on a row of the tree while the picture is coloured by a measure. */
export interface MeasureTag {
  readonly amount: string;
  /** The most frequent first, with their colours in the scheme. */
  readonly categories: readonly { readonly name: string; readonly shade: number }[];
  readonly scheme: 'categories' | 'devices' | 'verdict' | 'changes';
  /** The other device that it reads from. */
  readonly arrivesFrom?: string;
}

/** The measure of the most bytes that are alive while an operation runs. */
export const LIVE_BYTES = 'liveBytes';

export interface MemoryReport {
  readonly peak: string;
  /** The cache's size in all and per token, as far as the model has them. */
  readonly cache: readonly { readonly title: string; readonly text: string }[];
  /** How many operations run. Each is a step, counted from 0. None if there is nothing to chart. */
  readonly steps: number;
  readonly peakStep: number;
  /** The run in even parts, no more than a screen has pixels, each with its highest step. */
  readonly chart: { readonly step: Int32Array; readonly bytes: Float64Array };
}

/** One step of a run. */
export interface MemoryPoint {
  readonly step: number;
  readonly operation: Entry;
  readonly bytes: number;
  readonly text: string;
  /** The largest of the values that are alive, each with its size as its note. */
  readonly largest: readonly (Entry & { readonly share: number })[];
  readonly valueCount: number;
}

export interface CostReport {
  /** The total of each of `COST_MEASURES` that the model has. */
  readonly totals: readonly (MeasureChoice & { readonly text: string })[];
  /** Undefined for a file without a graph. */
  readonly memory?: MemoryReport;
  /** The weights that the function has in common with others. */
  readonly shared: readonly { readonly text: string; readonly weights: readonly ElementRef[] }[];
  /** The assumptions and omissions behind the totals, as sentences. */
  readonly notes: readonly string[];
  readonly unestimated: number;
}

export type Breakdown = 'groups' | 'blocks' | 'operations' | 'operators';

export interface MeasureQuery {
  readonly measures: readonly MeasureId[];
  readonly breakdown: Breakdown;
  /** The graph or group to break down. */
  readonly within: ElementRef;
  /** Rows sort by a measure, or by `name`, which for groups is the order in which they run. */
  readonly sorting: Sorting<string>;
}

export interface MeasureRow extends Omit<Entry, 'element'> {
  /** Null for the row of an operator, of a kind of block, or of the remaining operations. */
  readonly element: ElementRef | null;
  readonly block?: BlockKind;
  /** The row can be broken down in turn. */
  readonly hasParts: boolean;
  /** The row's figure in each measure. The share is of the largest row. */
  readonly figures: Readonly<Record<MeasureId, { readonly text: string; readonly share: number }>>;
}

export interface MeasuresApi {
  cost(assumptions: Assumptions): Job<CostReport>;
  memoryAt(assumptions: Assumptions, step: number): Job<MemoryPoint>;
  /** The measures that a picture can be coloured by, in the context. */
  choices(): MeasureChoice[];
  rows(query: MeasureQuery, range: Range): Page<MeasureRow>;
  /** The lineage of a part, from the graph that it is in. */
  trail(within: ElementRef): Entry[];
}
