import path from 'node:path';
import { sum } from 'd3';
import { targetsOf, type Finding, type TargetCheck } from '../analysis/checks/checks';
import { countBytesInFile } from '../analysis/weights/stored';
import { UNCHECKED_WEIGHTS, type CheckOptions } from '../contract/checks-api';
import type { ChecksReport, FindingRow, Severity } from '../contract/checks-api';
import type { DetailRow } from '../contract/document-api';
import { sameElement, type ElementRef } from '../contract/element';
import { printable } from '../contract/wording';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Job } from '../model/job';
import type { Model } from '../model/model';
import { entryOf } from './panels/entries';

export interface Checked {
  /** The worst first. */
  readonly findings: readonly Finding[];
  /** The parts that the structural rules could not examine. */
  readonly unchecked: readonly string[];
  /** The part of those that each target adds. */
  readonly targets?: readonly TargetCheck[];
}

export function* checksReport(
  model: Model,
  { findings, unchecked }: Checked,
  { supported, readsWeights }: CheckOptions,
): Job<ChecksReport> {
  const counts: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  const unread = readsWeights ? [] : yield* countBytesInFile(model)();
  const unreadBytes = sum(unread, ([{ tensor }, bytes]) => (tensor.error ? 0 : bytes));
  return {
    counts,
    unreadBytes,
    unchecked: [
      ...unchecked.map((part) => printable(part)),
      ...(unreadBytes > 0 ? [UNCHECKED_WEIGHTS] : []),
    ],
    supportedList: supported && path.basename(supported.file),
    targets: targetsOf(model),
  };
}

export function findingRow(
  hierarchy: Hierarchy,
  { element, message, ...rest }: Finding,
): FindingRow {
  return { ...rest, message: printable(message), place: entryOf(hierarchy, element) };
}

/** The inspector's rows for the findings at an element. */
export function findingsAt(findings: readonly Finding[], wanted: ElementRef): DetailRow[] {
  const isAt = ({ element, others }: Finding): boolean =>
    sameElement(element, wanted) || others.some((other) => sameElement(other, wanted));
  return findings.filter(isAt).map(({ message, advice, severity }) => ({
    remark: printable(`${message} ${advice}`),
    tone: severity === 'info' ? 'muted' : 'warning',
  }));
}
