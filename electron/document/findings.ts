import { isConstant } from '../analysis/census';
import {
  checkStructure,
  checkWeights,
  uncheckedParts,
  unsupportedOperations,
  worstFirst,
} from '../analysis/checks/checks';
import type { Finding, Supported } from '../analysis/checks/checks';
import type { Categories } from '../analysis/measure';
import { bytesInFile } from '../analysis/weights/stored';
import { UNCHECKED_WEIGHTS } from '../contract/checks-api';
import type { ChecksReport, FindingRow, Severity } from '../contract/checks-api';
import type { DetailRow, Page, Range } from '../contract/document-api';
import { sameElement, type ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import { printable } from '../contract/wording';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Model } from '../model/model';
import type { Inference } from '../model/typing';
import { entryOf } from './panels/entries';
import { pageOf } from './panels/lists';

export interface SupportedList extends Supported {
  readonly name: string;
}

/** What the checks have found so far. */
export class Findings {
  supported: SupportedList | undefined;

  private readonly model: Model;
  private inStructure: readonly Finding[] = [];
  private inWeights: readonly Finding[] | undefined;
  private unchecked: readonly string[] = [];
  private all: readonly Finding[] = [];

  constructor(private readonly hierarchy: Hierarchy) {
    this.model = hierarchy.model;
  }

  *checkStructure(inference: Inference): Job<ChecksReport> {
    this.inStructure = yield* checkStructure(this.model, inference, this.supported);
    this.unchecked = uncheckedParts(this.model, inference).map((part) => printable(part));
    return this.report();
  }

  *checkWeights(): Job<ChecksReport> {
    this.inWeights = yield* checkWeights(this.model);
    return this.report();
  }

  page(range: Range): Page<FindingRow> {
    return pageOf(this.all, range, ({ element, message, ...finding }) => ({
      ...finding,
      message: printable(message),
      place: entryOf(this.hierarchy, element),
    }));
  }

  rowsAt(wanted: ElementRef): DetailRow[] {
    const isAt = ({ element, others }: Finding): boolean =>
      sameElement(element, wanted) || others.some((other) => sameElement(other, wanted));
    return this.all.filter(isAt).map(({ message, advice, severity }) => ({
      remark: printable(`${message} ${advice}`),
      tone: severity === 'info' ? 'muted' : 'warning',
    }));
  }

  private report(): ChecksReport {
    this.all = worstFirst([...this.inStructure, ...(this.inWeights ?? [])]);
    const counts: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
    for (const { severity } of this.all) counts[severity]++;
    const unread = this.inWeights
      ? []
      : [...bytesInFile(this.model)].filter(([{ tensor }]) => !tensor.fault);
    const unreadBytes = unread.reduce((sum, [, bytes]) => sum + (bytes ?? 0), 0);
    const unchecked = [...this.unchecked, ...(unreadBytes > 0 ? [UNCHECKED_WEIGHTS] : [])];
    return { counts, unreadBytes, unchecked, supportedList: this.supported?.name };
  }
}

export function supportMeasure(model: Model, list: SupportedList): Categories {
  const byOperation = Int32Array.from(model.operations, (operation) =>
    isConstant(operation) ? -1 : 0,
  );
  for (const { id } of unsupportedOperations(model, list)) byOperation[id] = 1;
  const names = ['supported', 'unsupported'];
  const note = printable(`By ${list.name}.`);
  return {
    kind: 'categories',
    title: 'Runtime support',
    note,
    names,
    byOperation,
    isVerdict: true,
  };
}
