import type { Entry, Page, Range } from './document-api';
import type { Aggregation, MeasureChoice } from './measures-api';

/** A file of measurements that is laid over a model. */
export interface OverlayFacts {
  readonly file: string;
  readonly name: string;
  /** How much of it matched. */
  readonly summary: string;
  readonly isPoorMatch: boolean;
  /** Its aggregations are guesses, which the user can switch. */
  readonly isTable: boolean;
  /** The one to rank by comes first. An amount has the whole model's figure. */
  readonly measures: readonly (MeasureChoice & {
    readonly total?: string;
    readonly note?: string;
    readonly aggregation?: Aggregation;
  })[];
  readonly unmatched: number;
  readonly deviceChanges: number;
}

export interface UnmatchedRow {
  readonly name: string;
  readonly detail: string;
  /** Its amount, and that amount's share. */
  readonly figure: string;
}

export interface DeviceChangeRow {
  readonly from: Entry;
  readonly to: Entry;
  readonly fromDevice: string;
  readonly toDevice: string;
}

export interface OverlaysApi {
  list(): OverlayFacts[];
  /** The largest first. */
  unmatched(file: string, range: Range): Page<UnmatchedRow>;
  deviceChanges(file: string, range: Range): Page<DeviceChangeRow>;
  remove(file: string): void;
}
