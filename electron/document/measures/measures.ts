import { amountOf, categoriesOf, type Measure } from '../../analysis/measure';
import type { DetailRow, DetailSection } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import type { MeasureChoice, MeasureId } from '../../contract/measures-api';
import { formatCount, formatShare, printable } from '../../contract/wording';
import type { Grouping } from '../../diagram/grouping/grouping';

/** Measures that come together, and share a section of the inspector. */
export interface MeasureSet {
  readonly title: string;
  readonly measures: Readonly<Record<MeasureId, Measure>>;
  /** Those that qualify the others, and are shown only where they are not zero. */
  readonly asides?: Readonly<Record<MeasureId, Measure>>;
  readonly note?: string;
}

/** All that has been worked out or loaded about a model's operations. */
export class Measures {
  private readonly sets = new Map<string, MeasureSet>();

  constructor(private readonly grouping: Grouping) {}

  /** Undefined takes the set away. */
  set(key: string, measures: MeasureSet | undefined): void {
    if (measures) this.sets.set(key, measures);
    else this.sets.delete(key);
  }

  get(id: MeasureId): Measure | undefined {
    const all = [...this.sets.values()].map(({ measures, asides }) => ({ ...measures, ...asides }));
    return all.find((each) => Object.hasOwn(each, id))?.[id];
  }

  choices(): MeasureChoice[] {
    const entries = [...this.sets.values()].flatMap(({ measures }) => Object.entries(measures));
    return entries.map(([id, { title }]) => ({ id, title: printable(title) }));
  }

  sectionsOf(element: ElementRef): DetailSection[] {
    return [...this.sets.values()].flatMap(({ title, measures, asides = {}, note }) => {
      const all = [...Object.values(measures), ...Object.values(asides)];
      const rows = all.flatMap((measure) => this.rowsOf(measure, element));
      if (rows.length === 0) return [];
      return { title, rows: note ? [...rows, { remark: note }] : rows, isAbridged: false };
    });
  }

  private rowsOf(measure: Measure, element: ElementRef): DetailRow[] {
    const { model } = this.grouping;
    const isModel = element.kind === 'model';
    const ids = this.grouping.operationsOf(
      isModel ? { kind: 'graph', id: model.mainGraph } : element,
    );
    const label = printable(measure.title);
    if (measure.kind === 'categories') {
      return categoriesOf(measure, ids, model).map(([category, count]) => {
        const name = printable(measure.names[category]);
        const isOne = element.kind === 'operation' && count === 1;
        return isOne ? { label, value: name } : { label: name, value: formatCount(count) };
      });
    }
    const amount = isModel ? measure.total : amountOf(measure, ids);
    if (amount === 0) return [];
    const hasShare =
      !isModel && measure.hasShares !== false && amount > 0 && amount <= measure.total;
    const share = hasShare ? ` · ${formatShare(amount, measure.total)}` : '';
    return [{ label, value: measure.format(amount) + share }];
  }
}
