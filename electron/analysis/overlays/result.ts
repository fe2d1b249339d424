// An overlay, and the columns from which each kind of file builds one.
import { graphsRunBy, leafCount } from '../../model/leaves';
import { NONE, type GraphId, type Model, type OperationId } from '../../model/model';
import { CPU_CATEGORIES, aggregate, severityOf } from '../measure';
import type { Amounts, Categories, Measure } from '../measure';

/** A kernel, an entry or a row that belongs to no one operation. */
export interface Unmatched {
  readonly name: string;
  /** The row's operator, or why it was not matched. */
  readonly detail: string;
  /** The row's amount in the measure that ranks. */
  readonly amount: number | null;
  /** The row's share of that measure's total, from 0 to 1. */
  readonly share: number | null;
  /** The row's figure in each measure, where the first is not the one that ranks. */
  readonly figures?: readonly Figure[];
}

/** A place where data passes from one device or provider to another. */
export interface DeviceChange {
  readonly from: OperationId;
  readonly to: OperationId;
  readonly fromDevice: string;
  readonly toDevice: string;
}

export interface Overlay {
  readonly kind: 'profile' | 'plan' | 'table';
  readonly measures: readonly Measure[];
  /** The indexes of the measures, the most useful first. That one ranks the operations. */
  readonly order: readonly number[];
  /** How much of the file matched, in a sentence or two. */
  readonly summary: string;
  /** So few rows matched that the file is probably about another model. */
  readonly isPoorMatch: boolean;
  /** The worst first. */
  readonly unmatched: readonly Unmatched[];
  readonly deviceChanges: readonly DeviceChange[];
  /** Each operation's own figures in the file, by measure, without the graphs that it runs. */
  readonly figures: ReadonlyMap<OperationId, readonly Figure[]>;
  /** How many whole runs a profile covers. */
  readonly runs?: number;
}

/** A number or a label; undefined where the file gives none. */
export type Figure = number | string | undefined;

type AmountsStyle = Omit<Amounts, 'kind' | 'byLeaf' | 'nans' | 'own' | 'total'>;

const MAX_LABELS = 4;

/** A number for some of the operations. Several for one operation are combined as a group's are. */
export class AmountColumn {
  readonly own = new Map<OperationId, number>();
  private total: number | undefined;

  constructor(readonly style: AmountsStyle) {}

  /** An amount of `NONE` counts towards the total only. */
  add(id: OperationId, amount: number): void {
    this.total = this.join(this.total, amount);
    if (id !== NONE) this.own.set(id, this.join(this.own.get(id), amount) ?? amount);
  }

  shareOf(amount: number): number | null {
    const { total, style } = this;
    return total && Number.isFinite(total) && style.combine !== 'worst' ? amount / total : null;
  }

  toMeasure(model: Model): Amounts {
    const byGraph = new Map<GraphId, number | undefined>();
    const ofOperation = (id: OperationId): number | undefined =>
      graphsRunBy(model, id).reduce(
        (amount, graph) => this.join(amount, ofGraph(graph)),
        this.own.get(id),
      );
    const ofGraph = (graph: GraphId): number | undefined => {
      if (byGraph.has(graph)) return byGraph.get(graph);
      // A function may call itself.
      byGraph.set(graph, undefined);
      let amount: number | undefined;
      for (const id of model.graphs[graph].operations) amount = this.join(amount, ofOperation(id));
      byGraph.set(graph, amount);
      return amount;
    };
    const amounts = Array.from({ length: leafCount(model) }, (_, id) => ofOperation(id));
    return {
      kind: 'amounts',
      ...this.style,
      byLeaf: Float64Array.from(amounts, (amount) => amount ?? NaN),
      nans: new Set([...amounts.keys()].filter((id) => Number.isNaN(amounts[id]))),
      own: this.own,
      total: this.total ?? 0,
    };
  }

  private join(a: number | undefined, b: number | undefined): number | undefined {
    return a === undefined || b === undefined ? (a ?? b) : aggregate(this.style, a, b);
  }
}

/** A label for some of the operations. One that is given several bears them all. */
export class LabelColumn {
  readonly own = new Map<OperationId, string>();
  private readonly given = new Map<OperationId, Set<string>>();

  constructor(readonly style: Pick<Categories, 'title' | 'note'>) {}

  add(id: OperationId, label: string): void {
    if (id === NONE || label === '') return;
    const labels = (this.given.get(id) ?? new Set<string>()).add(label);
    this.given.set(id, labels);
    this.own.set(id, labels.size > MAX_LABELS ? 'several' : [...labels].sort().join(' + '));
  }

  toMeasure(model: Model): Categories {
    const names = this.names();
    const indexes = new Map(names.map((name, index) => [name, index]));
    const byLeaf = new Int32Array(leafCount(model)).fill(NONE);
    for (const [id, label] of this.own) byLeaf[id] = indexes.get(label) ?? NONE;
    return { kind: 'categories', ...this.style, names, byLeaf };
  }

  protected names(): string[] {
    return [...new Set(this.own.values())].sort();
  }
}

const APPLE_DEVICES = ['GPU', 'Neural Engine'];

/** Where each operation runs. A device has the same colour whichever others there are. */
export class DeviceColumn extends LabelColumn {
  override toMeasure(model: Model): Categories {
    return { ...super.toMeasure(model), isDevices: true };
  }

  protected override names(): string[] {
    const own = super.names();
    const [, partly] = CPU_CATEGORIES;
    const cpu = own.find((name) => /^cpu/i.test(name)) ?? CPU_CATEGORIES[0];
    const usual = own.includes(APPLE_DEVICES[1]) ? APPLE_DEVICES : [];
    return [...new Set([cpu, partly, ...usual, ...own])];
  }
}

export type Column = AmountColumn | LabelColumn;

/** What a reader has made of a file. */
interface Reading extends Pick<Overlay, 'kind' | 'isPoorMatch' | 'runs'> {
  readonly columns: readonly Column[];
  readonly mostUsefulFirst?: readonly Column[];
  readonly devices: LabelColumn | undefined;
  readonly unmatched: readonly Omit<Unmatched, 'share'>[];
  readonly sentences: readonly (string | false)[];
}

export function overlayOf(model: Model, reading: Reading): Overlay {
  const { columns, mostUsefulFirst = columns, devices, unmatched, sentences, ...rest } = reading;
  const ids = new Set(columns.flatMap(({ own }) => [...own.keys()]));
  return {
    ...rest,
    measures: columns.map((column): Measure => column.toMeasure(model)),
    order: mostUsefulFirst.map((column) => columns.indexOf(column)),
    figures: new Map([...ids].map((id) => [id, columns.map(({ own }) => own.get(id))])),
    summary: sentences.filter(Boolean).join(' '),
    unmatched: ranked(unmatched, mostUsefulFirst[0]),
    deviceChanges: devices ? deviceChangesOf(model, devices.own) : [],
  };
}

/** Ranks unmatched rows by their shares of a column, the worst first. */
function ranked(unmatched: readonly Omit<Unmatched, 'share'>[], by: Column): Unmatched[] {
  if (by instanceof LabelColumn) return unmatched.map((each) => ({ ...each, share: null }));
  const rank = ({ amount }: Unmatched): number =>
    amount === null ? -Infinity : severityOf(by.style, amount);
  return unmatched
    .map((each) => ({ ...each, share: each.amount === null ? null : by.shareOf(each.amount) }))
    .sort((a, b) => rank(b) - rank(a) || 0);
}

/** Data is followed through operations without a device, such as those fused into another. */
function deviceChangesOf(
  { operations, values }: Model,
  devices: ReadonlyMap<OperationId, string>,
): DeviceChange[] {
  const readersOf = (id: OperationId): Set<OperationId> =>
    new Set(operations[id].outputs.flatMap((value) => (value === NONE ? [] : values[value].users)));

  const changes: DeviceChange[] = [];
  const names = new Set(devices.values());
  for (const fromDevice of names.size > 1 ? names : []) {
    const passed = new Set<OperationId>();
    for (const [from, device] of devices) {
      if (device !== fromDevice) continue;
      const reached = readersOf(from);
      for (const to of reached) {
        const toDevice = devices.get(to);
        if (toDevice === undefined && !passed.has(to)) {
          passed.add(to);
          for (const reader of readersOf(to)) reached.add(reader);
        } else if (toDevice !== undefined && toDevice !== fromDevice) {
          changes.push({ from, to, fromDevice, toDevice });
        }
      }
    }
  }
  return changes.sort((a, b) => a.to - b.to || a.from - b.from);
}
