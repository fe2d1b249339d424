import type { Assumptions } from './assumptions';
import type { Attachment } from './attachments-api';
import type { CheckOptions } from './checks-api';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { RunRequest } from './run-api';
import type { TensorChoice } from './weights-api';

/** A report that has no form as a table gives its text for `csv`. */
export type ReportFormat = 'text' | 'json' | 'csv';

export interface Report {
  readonly text: string;
  /** Lines that belong beside the text, not in it. */
  readonly messages?: readonly string[];
  /** The report found something that a script should stop for. */
  readonly hasFindings?: boolean;
}

/** Answers in full, as docs/cli.md describes them. `top` is how many rows a list shows. */
export interface ReportsApi {
  summary(format: ReportFormat, withMetadata: boolean): Report;
  search(format: ReportFormat, text: string): Report;
  /** Without elements, of all the leaves. */
  paths(format: ReportFormat, elements?: readonly ElementRef[]): Report;
  blocks(format: ReportFormat, assumptions: Assumptions): Job<Report>;
  tensors(format: ReportFormat, choice: TensorChoice): Job<Report>;
  shapes(format: ReportFormat, assumptions: Assumptions): Job<Report>;
  cost(format: ReportFormat, assumptions: Assumptions, top?: number): Job<Report>;
  checks(format: ReportFormat, options: CheckOptions, isStrict: boolean): Job<Report>;
  profile(format: ReportFormat, attachment: Attachment, top: number): Job<Report>;
  run(format: ReportFormat, request: RunRequest, top: number): Job<Report>;
}
