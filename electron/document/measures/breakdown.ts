import { sharesByBlock } from '../../analysis/block-shares';
import {
  amountOf,
  categoriesOf,
  formatAmount,
  hasOwnFigure,
  severityOf,
  withoutSubgraphs,
} from '../../analysis/measure';
import type { Measure } from '../../analysis/measure';
import { isListed, operationsWithin } from '../../analysis/operator-counts';
import { BLOCK_KINDS, titleOfKind } from '../../contract/block-kind';
import type { ElementRef } from '../../contract/element';
import type { Entry, Page, Range } from '../../contract/lists';
import type { MeasureQuery, MeasureRow } from '../../contract/measures-api';
import { formatCount, printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { groupBy } from '../../model/group-by';
import { leafElement } from '../../model/leaves';
import { memoizeLatest } from '../../model/memoize';
import { innerGraphs, type Model, type OperationId } from '../../model/model';
import { entryInGroupOf, entryOf } from '../panels/entries';
import { pageOf, sortedBy } from '../panels/lists';
import type { Measures } from './measures';

/** The operations that one row stands for. Its entry is made only if the row is shown. */
interface Part {
  readonly ids: readonly OperationId[];
  readonly name: string | number;
  readonly entry: () => Omit<MeasureRow, 'figures'>;
}

interface Listing {
  /** The measures in the order of the rows' columns. */
  readonly measures: readonly (Measure | undefined)[];
  readonly parts: readonly Part[];
  readonly largest: readonly number[];
}

/** Tables of measures: by group, by kind of block, by operation or by operator. */
export class Breakdowns {
  private readonly model: Model;
  private readonly listingFor = memoizeLatest((query: MeasureQuery) => this.list(query));

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly measures: Measures,
  ) {
    this.model = hierarchy.model;
  }

  rows(query: MeasureQuery, range: Range): Page<MeasureRow> {
    const { parts, measures, largest } = this.listingFor(query);
    return pageOf(parts, range, ({ ids, entry }) => {
      const figures = measures.map(
        (measure, i) => [query.measures[i], this.figureOf(measure, ids, largest[i])] as const,
      );
      return { ...entry(), figures: Object.fromEntries(figures) };
    });
  }

  trail(within: ElementRef): Entry[] {
    const { hierarchy } = this;
    const lineage = hierarchy.lineageOf(within);
    const start = lineage.findIndex(({ kind }) => kind === 'graph');
    return lineage.slice(Math.max(start, 0)).map((element) => entryInGroupOf(hierarchy, element));
  }

  private list(query: MeasureQuery): Listing {
    const { breakdown, sorting } = query;
    const asListed = (measure: Measure | undefined): Measure | undefined =>
      measure && (breakdown === 'operations' || breakdown === 'operators')
        ? withoutSubgraphs(measure, this.model)
        : measure;
    const measures = query.measures.map((id) => asListed(this.measures.get(id)));
    const all = this.brokenDown(query, measures);
    const telling = all.filter(({ ids }) =>
      measures.some((measure) => this.keyOf(measure, ids) !== null),
    );
    const sortedMeasure = asListed(this.measures.get(sorting.column));
    const keyOf = ({ ids, name }: Part): string | number | null =>
      sortedMeasure ? this.keyOf(sortedMeasure, ids) : name;
    const largest = measures.map((measure) =>
      measure?.kind === 'amounts'
        ? telling
            .map(({ ids }) => amountOf(measure, ids) ?? 0)
            .filter(Number.isFinite)
            .reduce((max, amount) => Math.max(max, amount), 0)
        : 0,
    );
    const parts = sortedBy(telling, keyOf, sorting.isDescending);
    return { measures, parts, largest };
  }

  private brokenDown({ breakdown, within }: MeasureQuery, measures: Listing['measures']): Part[] {
    if (breakdown === 'groups') return this.partsOf(within);
    if (breakdown === 'operations' || this.model.isWeightsOnly)
      return this.asOperations(this.listedIn(within, measures));
    return breakdown === 'blocks'
      ? this.kindsOfBlockIn(within)
      : this.asOperators(this.listedIn(within, measures));
  }

  private keyOf(measure: Measure | undefined, ids: readonly OperationId[]): number | string | null {
    if (measure?.kind !== 'amounts') return this.figureOf(measure, ids, 0).text || null;
    const amount = amountOf(measure, ids);
    if (amount === undefined) return null;
    // NaN and the infinities sort to the end that is bad.
    return severityOf(measure, amount) * (measure.worst === 'low' ? -1 : 1);
  }

  private figureOf(
    measure: Measure | undefined,
    ids: readonly OperationId[],
    largest: number,
  ): MeasureRow['figures'][string] {
    if (measure?.kind === 'amounts') {
      const amount = amountOf(measure, ids);
      if (amount === undefined) return { text: '', share: 0 };
      return {
        text: formatAmount(measure, amount, ids),
        share: amount > 0 ? Math.min(amount / largest, 1) : 0,
      };
    }
    const tally = measure ? categoriesOf(measure, ids, this.model) : [];
    const texts = tally.map(
      ([category, count]) =>
        `${measure?.names[category]}${tally.length > 1 ? ` ${formatCount(count)}` : ''}`,
    );
    return { text: printable(texts.join(' · ')), share: 0 };
  }

  /** The parts that a picture shows inside a graph, a group or an operation, in running order. */
  private partsOf(within: ElementRef): Part[] {
    const { hierarchy } = this;
    const asPart = (element: ElementRef, position: number): Part => ({
      ids: hierarchy.leavesOf(element),
      name: position,
      entry: () => ({ ...entryInGroupOf(hierarchy, element), hasParts: this.hasParts(element) }),
    });
    if (within.kind === 'operation') {
      const graphs = innerGraphs(this.model.operations[within.id]).map((id): ElementRef => ({
        kind: 'graph',
        id,
      }));
      return graphs.length === 1 ? this.partsOf(graphs[0]) : graphs.map(asPart);
    }

    const { grouping = hierarchy.groupingOf(within.id), group } = hierarchy.asGroup(within) ?? {};
    const parts = grouping.elementsIn(group).map(asPart);
    const ids = grouping.hidden.directlyIn(group);
    const hidden = {
      element: null,
      label: 'Hidden',
      note: formatCount(ids.length),
      hasParts: false,
    };
    return [...parts, { ids, name: parts.length, entry: () => hidden }];
  }

  private kindsOfBlockIn(within: ElementRef): Part[] {
    if (within.kind === 'operation') {
      const [graph, ...others] = innerGraphs(this.model.operations[within.id]);
      return others.length > 0
        ? this.partsOf(within)
        : this.kindsOfBlockIn({ kind: 'graph', id: graph });
    }
    return sharesByBlock(this.hierarchy, within).map(({ kind, blocks, ids }) => {
      const row = kind
        ? {
            label: titleOfKind(kind),
            note: `×${formatCount(blocks)}`,
            tint: BLOCK_KINDS[kind],
            block: kind,
          }
        : { label: 'Outside blocks', note: '' };
      return { ids, name: row.label, entry: () => ({ ...row, element: null, hasParts: false }) };
    });
  }

  private hasParts({ kind, id }: ElementRef): boolean {
    if (kind === 'value') return false;
    return kind !== 'operation' || innerGraphs(this.model.operations[id]).length > 0;
  }

  private asOperations(ids: readonly OperationId[]): Part[] {
    const { hierarchy, model } = this;
    return ids.map((id) => ({
      ids: [id],
      name: hierarchy.nameOf(leafElement(model, id)),
      entry: () => ({ ...entryOf(hierarchy, leafElement(model, id)), hasParts: false }),
    }));
  }

  private asOperators(listed: readonly OperationId[]): Part[] {
    const byName = groupBy(listed, (id) => this.model.operations[id].operator.name);
    return [...byName].map(([name, ids]) => {
      const tint = this.model.operations[ids[0]].operator.kind;
      const row = {
        element: null,
        label: printable(name),
        note: `×${formatCount(ids.length)}`,
        tint,
      };
      return { ids, name, entry: () => ({ ...row, hasParts: false }) };
    });
  }

  /**
   * A branch or a loop gives way to the operations in it, unless it was measured itself. A call
   * stands for its function.
   */
  private listedIn(
    within: ElementRef,
    measures: readonly (Measure | undefined)[],
  ): readonly OperationId[] {
    const { model } = this;
    const leaves = this.hierarchy.leavesOf(within);
    if (model.isWeightsOnly) return leaves;
    return leaves
      .flatMap((id) => [
        id,
        ...model.operations[id].subgraphs.flatMap((graph) => operationsWithin(model, graph)),
      ])
      .filter((id) => {
        const operation = model.operations[id];
        if (operation.subgraphs.length === 0) return isListed(operation);
        return measures.some((measure) => measure && hasOwnFigure(measure, id));
      });
  }
}
