import type { Assumptions } from './assumptions';
import type { Attachment } from './attachments-api';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, Page, Range } from './lists';
import type { Target } from './targets';

export type Severity = 'error' | 'warning' | 'info';

export interface FindingRow {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly advice: string;
  readonly place: Entry;
  /** The further places that have the same cause. */
  readonly others: readonly ElementRef[];
}

export interface ChecksReport {
  readonly counts: Readonly<Record<Severity, number>>;
  /** The bytes that the rules on weights' values would read; 0 once they have. */
  readonly unreadBytes: number;
  /** The parts that the rules could not examine, or have not yet. */
  readonly unchecked: readonly string[];
  /** The name of the list of supported operators, if one is loaded. */
  readonly supportedList?: string;
  /** What the model can be checked for. */
  readonly targets: readonly Target[];
}

export const UNCHECKED_WEIGHTS = 'the weights’ values';

/** The message for a model without findings. */
export function describeAllClear(unchecked: readonly string[]): string {
  return unchecked.length > 0 ? 'No problems found in what was checked.' : 'No problems found.';
}

export function describeUnchecked(unchecked: readonly string[]): string {
  return `Not checked: ${unchecked.join('; ')}.`;
}

export interface CheckOptions {
  readonly assumptions: Assumptions;
  /** A list of the operators that a runtime has. */
  readonly supported?: Attachment;
  readonly targets?: readonly Target[];
  readonly readsWeights?: boolean;
}

export interface ChecksApi {
  report(options: CheckOptions): Job<ChecksReport>;
  /** The findings of the context's checks, the worst first. */
  findings(range: Range): Page<FindingRow>;
}
