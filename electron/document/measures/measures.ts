import {
  amountOf,
  categoriesOf,
  describeAmount,
  formatAmount,
  formatTotal,
  schemeOf,
  type Measure,
} from '../../analysis/measure';
import type { DetailSection, SummaryRow, TreeRow } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import type { MeasureChoice, MeasureId, MeasureTag } from '../../contract/measures-api';
import { MAX_CATEGORIES } from '../../contract/picture/shading';
import { capitalised, formatCount, printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import type { OperationId } from '../../model/model';

/** Measures that come together, and share a section of the inspector. */
export interface MeasureSet {
  readonly title: string;
  readonly measures: Readonly<Record<MeasureId, Measure>>;
  /** Measures that qualify the others, and are shown only where they are not zero. */
  readonly asides?: Readonly<Record<MeasureId, Measure>>;
  readonly note?: string;
  /** The asides are too many to count for a group. */
  readonly isOnlyForOperations?: boolean;
  /** The inspector has no section for it. */
  readonly isOnlyForColours?: boolean;
  /** The operations that read from another device than their own, with that device. */
  readonly arrivals?: ReadonlyMap<OperationId, string>;
}

const MAX_TAGS = 3;

/** All that one context says about a model's operations. */
export class Measures {
  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly sets: readonly MeasureSet[],
  ) {}

  get(id: MeasureId | undefined): Measure | undefined {
    if (!id) return undefined;
    const all = this.sets.map(({ measures, asides }) => ({ ...measures, ...asides }));
    return all.find((each) => Object.hasOwn(each, id))?.[id];
  }

  choices(): MeasureChoice[] {
    const entries = this.sets.flatMap(({ measures }) => Object.entries(measures));
    return entries.map(([id, { title }]) => ({ id, title: printable(title) }));
  }

  /** One for each set, but for that which has the measure `except`. */
  sectionsOf(element: ElementRef, except?: MeasureId): DetailSection[] {
    return this.sets.flatMap((set) => {
      const { title, measures, asides = {}, note } = set;
      if (set.isOnlyForColours || (except && Object.hasOwn(measures, except))) return [];
      const hasAsides = !set.isOnlyForOperations || element.kind === 'operation';
      const all = [...Object.values(measures), ...Object.values(hasAsides ? asides : {})];
      const rows = all.flatMap((measure) => this.rowsOf(measure, element));
      if (rows.length === 0) return [];
      const device = arrivalAt(set, element);
      if (device) rows.push({ label: 'Reads from', value: device });
      return { title, rows: note ? [...rows, { remark: note }] : rows, isAbridged: false };
    });
  }

  rowsAt(element: ElementRef, id: MeasureId | undefined): SummaryRow[] {
    const measure = this.get(id);
    return measure ? this.rowsOf(measure, element) : [];
  }

  /** A tree's row with its tag for a note. Counts go, since they would pass for amounts. */
  rowWithTag(row: TreeRow, colouring: MeasureId): TreeRow {
    const { element, isFolder } = row;
    const measured = isFolder ? undefined : this.tagOf(element, colouring);
    const isCount = isFolder || (element.kind !== 'operation' && element.kind !== 'value');
    return { ...row, measured, note: measured || isCount ? '' : row.note };
  }

  /** The tag of a tree's row: one amount and one category of the set that colours the picture. */
  private tagOf(element: ElementRef, colouring: MeasureId): MeasureTag | undefined {
    const set = this.sets.find(({ measures }) => Object.hasOwn(measures, colouring));
    const candidates = set ? [set.measures[colouring], ...Object.values(set.measures)] : [];
    const amounts = candidates.find((measure) => measure.kind === 'amounts');
    const categories = candidates.find((measure) => measure.kind === 'categories');
    const ids = this.hierarchy.leavesOf(element);
    const amount = amounts && amountOf(amounts, ids);
    const tally = categories ? categoriesOf(categories, ids, this.hierarchy.model) : [];
    if (!set || (amount === undefined && tally.length === 0)) return undefined;
    return {
      amount: amounts && amount !== undefined ? formatAmount(amounts, amount, ids) : '',
      categories: tally.slice(0, MAX_TAGS).map(([category, count]) => ({
        name:
          categories?.signs && element.kind !== 'operation'
            ? `${categories.signs[category]}${formatCount(count)}`
            : printable(categories?.names[category] ?? ''),
        shade: Math.min(category, MAX_CATEGORIES - 1),
      })),
      scheme: categories ? schemeOf(categories) : 'categories',
      arrivesFrom: arrivalAt(set, element),
    };
  }

  private rowsOf(measure: Measure, element: ElementRef): SummaryRow[] {
    const { model } = this.hierarchy;
    const isModel = element.kind === 'model';
    const ids = this.hierarchy.leavesOf(isModel ? { kind: 'graph', id: model.mainGraph } : element);
    const label = printable(measure.title);
    if (measure.kind === 'categories') {
      return categoriesOf(measure, ids, model).map(([category, count]) => {
        const name = printable(measure.names[category]);
        const isOne = element.kind === 'operation' && count === 1;
        if (isOne) return { label, value: name };
        const ofCount = measure.isVerdict ? capitalised(name) : `${label}: ${name}`;
        return { label: ofCount, value: formatCount(count) };
      });
    }
    if (isModel) {
      const isNothing = measure.total === 0 && measure.combine !== 'worst' && !measure.totalBound;
      return isNothing ? [] : [{ label, value: formatTotal(measure) }];
    }
    const amount = amountOf(measure, ids);
    return amount === undefined ? [] : [{ label, value: describeAmount(measure, amount, ids) }];
  }
}

function arrivalAt({ arrivals }: MeasureSet, { kind, id }: ElementRef): string | undefined {
  const device = kind === 'operation' ? arrivals?.get(id) : undefined;
  return device && printable(device);
}
