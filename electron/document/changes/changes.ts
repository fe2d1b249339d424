import { AFTER, BEFORE } from '../../analysis/diff/both';
import { listChanges, type Change, type Place } from '../../analysis/diff/changes';
import type { Comparison } from '../../analysis/diff/comparison';
import type { Merger } from '../../analysis/diff/merge';
import { byError, type WeightPair } from '../../analysis/diff/weights';
import { figuresOf, retypingOf, typesOfWeights, verdictOf } from '../../analysis/diff/wording';
import { CHANGES_MEASURE } from '../../contract/changes-api';
import type * as Api from '../../contract/changes-api';
import type { Details, Entry, Page, Range, Sorting } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import type { Answers } from '../answers';
import { entryOf, labelOf } from '../panels/entries';
import { ChangeDetails } from '../panels/inspector/change';
import { Sheet } from '../panels/inspector/sheet';
import { pageOf, sortedBy, type SortKey } from '../panels/lists';
import { warningsOf, type Compared } from './compare';
import { changeMarks } from './marks';

export interface Merged extends Compared {
  readonly merger: Merger;
}

const SORT_KEYS: Record<Api.WeightChangeColumn, SortKey<WeightPair>> = {
  name: ({ values }) => values[AFTER].name,
  largest: ({ distance }) => distance?.largest ?? null,
  cosine: ({ distance }) => distance?.cosine ?? null,
  signalToNoise: ({ distance }) => distance?.signalToNoise ?? null,
};

/** What the window asks about two models, in terms of the one that is merged from them. */
export class Changes {
  readonly topic: Api.ChangesApi = {
    summary: () => this.comparison.summary,
    report: (tolerance) => this.report(tolerance),
    compareWeights: () => this.comparison.compareWeights(),
    rows: (range) => pageOf(this.list, range, (change) => this.rowOf(change)),
    occurrences: (change, range) =>
      pageOf(this.list[change]?.occurrences ?? [], range, ([first]) => this.entryAt(first)),
    elements: (change) =>
      (this.list[change]?.occurrences ?? []).flat().map((place) => this.elementAt(place)),
    weights: (sorting, range) => this.weights(sorting, range),
  };

  private readonly comparison: Comparison;
  private readonly details: ChangeDetails;
  private list: readonly Change[] = [];

  constructor(
    private readonly merged: Merged,
    private readonly hierarchy: Hierarchy,
    private readonly answers: Answers,
  ) {
    this.comparison = merged.comparison;
    this.details = new ChangeDetails(this.comparison, merged.merger, answers.tensors);
    this.report(0);
  }

  /** The model's own details would be those of the merged one, which is in no file. */
  addTo(details: Details, element: ElementRef, inFull: readonly string[]): Details {
    const sheet = new Sheet(inFull);
    if (element.kind !== 'model') {
      this.details.addTo(sheet, element);
      const own = details.sections.filter(({ title }) => title !== 'Changes' || !sheet.sections[0]);
      return { ...details, sections: [...sheet.sections, ...own] };
    }
    const { files } = this.merged;
    sheet.addRows('Files', [
      { label: 'Before', block: files[BEFORE].path },
      { label: 'After', block: files[AFTER].path },
    ]);
    sheet.add('Warnings', warningsOf(this.merged), (remark) => ({ remark, tone: 'warning' }));
    const summary = verdictOf(this.comparison).join(' ');
    return { title: 'Comparison', summary, sections: sheet.sections };
  }

  private report(tolerance: number): Api.ChangesReport {
    const { comparison, merged, hierarchy } = this;
    comparison.tolerance = tolerance;
    const marks = changeMarks(comparison, merged.merger, hierarchy.visibility);
    const measures = { [CHANGES_MEASURE]: marks };
    this.answers.measures.set(CHANGES_MEASURE, { title: 'Changes', measures });
    this.list = this.inOrder(listChanges(comparison));
    return {
      verdict: verdictOf(comparison),
      changes: this.list.length,
      weights: comparison.changedWeights.length,
    };
  }

  private inOrder(changes: readonly Change[]): Change[] {
    const { graphs, operations } = this.merged.merger.model;
    const positions = new Int32Array(operations.length);
    graphs.flatMap((graph) => graph.operations).forEach((id, index) => (positions[id] = index));
    const positionOf = ({ occurrences: [[first]], isOfWeights }: Change): number | null => {
      const { kind, id } = this.elementAt(first);
      return kind === 'operation' && !isOfWeights ? positions[id] : null;
    };
    return sortedBy(changes, positionOf, false);
  }

  private rowOf({ kind, title, detail, occurrences }: Change): Api.ChangeRow {
    const [count, place] = [occurrences.length, this.entryAt(occurrences[0][0])];
    return { kind, title: labelOf(title), detail: detail && labelOf(detail), count, place };
  }

  private weights(
    { column, isDescending }: Sorting<Api.WeightChangeColumn>,
    range: Range,
  ): Page<Api.WeightChangeRow> {
    const ranked = this.comparison.changedWeights.sort(byError);
    const isByError = column === 'signalToNoise' && !isDescending;
    const pairs = isByError ? ranked : sortedBy(ranked, SORT_KEYS[column], isDescending);
    return pageOf(pairs, range, (pair) => ({
      ...figuresOf(pair),
      element: { kind: 'value', id: pair.values[AFTER].id },
      name: labelOf(pair.values[AFTER].name),
      types: printable(retypingOf(pair) ?? typesOfWeights(pair)[AFTER]),
    }));
  }

  private elementAt({ side, element }: Place): ElementRef {
    return side === BEFORE ? this.merged.merger.elementFor(element) : element;
  }

  private entryAt(place: Place): Entry {
    return entryOf(this.hierarchy, this.elementAt(place));
  }
}
