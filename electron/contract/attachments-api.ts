import type { Notice } from './document-api';
import type { Job } from './job';
import type { Entry, Page, Range } from './lists';
import type { MeasureId, Aggregation, MeasureChoice } from './measures-api';

export type AttachmentKind = 'overlay' | 'supported' | 'handles';

/** A file that says something about a model. Of one that was dropped, the kind is not known. */
export interface Attachment {
  readonly file: string;
  readonly kind?: AttachmentKind;
  /** Each version of a file is read once, so another number has it read again. */
  readonly version?: number;
  /** The debug handles that it is read with, and that it adds to if it has any itself. */
  readonly handles?: Attachment;
  /** The user's choices for a table in place of the guesses, for all columns and by title. */
  readonly aggregation?: Partial<Aggregation>;
  readonly aggregations?: Readonly<Record<string, Aggregation>>;
  readonly decimalMark?: '.' | ',';
}

export interface Attached extends Notice {
  readonly kind: AttachmentKind;
  /** The measure that the file gives to colour the picture by. */
  readonly measure?: MeasureId;
}

/** A file of measurements that is laid over a model. */
export interface OverlayFacts {
  readonly file: string;
  readonly name: string;
  /** How much of it matched. */
  readonly summary: string;
  readonly isPoorMatch: boolean;
  /** A table's aggregations are guesses, which the user can switch. */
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
  /** The row's amount, and that amount's share. */
  readonly figure: string;
}

export interface DeviceChangeRow {
  readonly from: Entry;
  readonly to: Entry;
  readonly fromDevice: string;
  readonly toDevice: string;
}

export interface AttachmentsApi {
  /** Says how a file would attach. Null for one of no stated kind that turns out to be of none. */
  load(attachment: Attachment): Job<Attached | null>;
  overlays(): OverlayFacts[];
  /** The largest first. */
  unmatched(file: string, range: Range): Page<UnmatchedRow>;
  deviceChanges(file: string, range: Range): Page<DeviceChangeRow>;
}
