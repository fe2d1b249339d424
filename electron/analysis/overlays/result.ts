import type { OperationId } from '../../model/model';
import type { Measure } from '../measure';

/** A kernel, an entry or a row that belongs to no one operation. */
export interface Unmatched {
  readonly name: string;
  /** What it is, or why it was not matched. */
  readonly detail: string;
  /** Of the measure that ranks. */
  readonly amount: number | null;
  /** Of that measure's total, from 0 to 1. */
  readonly share: number | null;
  /** By measure, where the first is not the one that ranks. */
  readonly figures?: readonly Figure[];
}

/** A place where data passes from one device or provider to another. */
export interface DeviceChange {
  readonly from: OperationId;
  readonly to: OperationId;
  readonly fromDevice: string;
  readonly toDevice: string;
}

export interface Overlay {
  readonly kind: 'profile' | 'plan' | 'table';
  readonly measures: readonly Measure[];
  /** The indexes of the measures, the most useful first. That one ranks the operations. */
  readonly order: readonly number[];
  /** How much of the file matched, in a sentence or two. */
  readonly summary: string;
  /** So little did that it is probably about another model. */
  readonly isPoorMatch: boolean;
  /** The worst first. */
  readonly unmatched: readonly Unmatched[];
  readonly deviceChanges: readonly DeviceChange[];
  /** What the file says of each operation alone, without the graphs that it runs; by measure. */
  readonly figures: ReadonlyMap<OperationId, readonly Figure[]>;
  /** How many whole runs a profile covers. */
  readonly runs?: number;
}

/** A number or a label; undefined where the file gives none. */
export type Figure = number | string | undefined;
