import path from 'node:path';
import { Option, type Command } from 'commander';
import { hasShares, severityOf, type Measure } from '../analysis/measure';
import { readOverlay, type Overlay } from '../analysis/overlays/overlay';
import type { Figure } from '../analysis/overlays/result';
import type { Aggregation } from '../contract/measures-api';
import { formatCount, formatShare, printable } from '../contract/wording';
import type { Document } from '../document/document';
import { csvTable } from '../export/csv';
import { FileSource } from '../io/file-source';
import { causeOf } from '../io/input-error';
import type { DecimalMark } from '../io/written-number';
import { leafElement, operatorNameOf } from '../model/leaves';
import type { OperationId } from '../model/model';
import {
  Refusal,
  emit,
  modelCommand,
  openModel,
  toCount,
  toJson,
  withProgress,
  type OutputOptions,
} from './command';
import { formatTable } from './table';

interface ProfileOptions extends OutputOptions, Partial<Aggregation> {
  readonly top: number;
  readonly decimal?: DecimalMark;
}

type Row = readonly [id: OperationId, figures: readonly Figure[]];

export function profileCommand(): Command {
  return modelCommand(
    'profile',
    'Lay measurements on the operations, and list the worst. “-o x.csv” saves them all.',
    'netloupe profile model.onnx onnxruntime_profile.json --top 10',
  )
    .argument(
      '<profile>',
      'an ONNX Runtime profile, a Core ML compute plan, or a CSV or JSON table',
    )
    .option('--top <count>', 'how many rows each list shows', toCount, 20)
    .addOption(
      new Option('--decimal <mark>', 'the decimal mark of a table that leaves it open').choices([
        '.',
        ',',
      ]),
    )
    .addOption(
      new Option('--combine <how>', "how a table's rows make a total").choices(['sum', 'worst']),
    )
    .addOption(
      new Option('--worst <end>', "which end of a table's numbers is bad").choices(['high', 'low']),
    )
    .action(printProfile);
}

async function printProfile(file: string, profile: string, options: ProfileOptions): Promise<void> {
  const document = await openModel(file);
  const overlay = openOverlay(profile, document, options);
  const isCsv = !options.json && /\.csv$/i.test(options.output ?? '');
  const print = options.json ? asJson : isCsv ? asCsv : asText;
  emit(print(overlay, document, options), options);
  if (overlay.isPoorMatch && print !== asText) {
    console.error(`warning: ${printable(overlay.summary)}`);
  }
}

function openOverlay(file: string, { paths }: Document, options: ProfileOptions): Overlay {
  let source: FileSource;
  try {
    source = new FileSource(file);
  } catch (error) {
    throw new Refusal(`cannot open ${file}: ${causeOf(error)}`);
  }
  const name = path.basename(file);
  const overlay = withProgress(
    `reading ${name}`,
    readOverlay(source, name, paths.hierarchy, {
      decimalMark: options.decimal,
      aggregationOf: () => options,
    }),
  );
  if (overlay) return overlay;
  throw new Refusal(
    `${file} is not an ONNX Runtime profile, a Core ML compute plan, ` +
      'or a table of names with numbers or labels',
  );
}

/** The worst first, where the measure that ranks is a number. */
function rowsOf({ figures, measures, order: [ranking] }: Overlay): Row[] {
  const measure = measures[ranking];
  const rank = ([, { [ranking]: figure }]: Row): number =>
    measure.kind === 'amounts' && typeof figure === 'number'
      ? severityOf(measure, figure)
      : -Infinity;
  return [...figures].sort((a, b) => rank(b) - rank(a) || a[0] - b[0]);
}

function identify(
  { model, paths }: Document,
  id: OperationId,
): { name: string; operator: string; path: string } {
  const element = leafElement(model, id);
  const operator = operatorNameOf(model, id);
  return { name: paths.hierarchy.nameOf(element), operator, path: paths.textOf(element) };
}

function asJson(overlay: Overlay, document: Document): string {
  const {
    kind,
    summary,
    isPoorMatch,
    runs,
    measures,
    order: [ranking],
  } = overlay;
  const timed = (key: string, amount: Figure | null): object =>
    kind === 'profile' ? { [key]: amount } : {};
  const totalsOf = (measure: Measure): { total?: number } & Partial<Aggregation> => {
    if (measure.kind !== 'amounts') return {};
    const { total, combine = 'sum', worst = 'high' } = measure;
    return { total, combine, worst };
  };
  return toJson({
    kind,
    summary,
    isPoorMatch,
    runs,
    ...timed('totalMicroseconds', totalsOf(measures[0]).total),
    measures: measures.map((each) => ({
      title: each.title,
      ...totalsOf(each),
      note: each.note,
    })),
    operations: rowsOf(overlay).map(([id, figures]) => ({
      ...identify(document, id),
      ...timed('microseconds', figures[0]),
      ...timed('medianMicroseconds', figures[ranking]),
      ...timed('kernel', figures.at(-1)),
      values: Object.fromEntries(measures.map(({ title }, i) => [title, figures[i] ?? null])),
    })),
    unmatched: overlay.unmatched.map(({ figures, ...each }) => ({
      ...each,
      ...timed('microseconds', figures?.[0]),
      ...timed('medianMicroseconds', each.amount),
    })),
    deviceChanges: overlay.deviceChanges.map((change) => ({
      ...change,
      from: identify(document, change.from).path,
      to: identify(document, change.to).path,
    })),
  });
}

function asCsv(overlay: Overlay, document: Document): string {
  const { kind, measures, unmatched } = overlay;
  const titles = measures.map(({ title, kind: holds }) =>
    kind === 'profile' && holds === 'amounts' ? `${title} (µs)` : title,
  );
  const rows: Figure[][] = [
    ['Name', 'Operator', 'Path', ...titles, 'Unmatched'],
    ...rowsOf(overlay).map(([id, figures]) => [
      ...Object.values(identify(document, id)),
      ...figures,
      undefined,
    ]),
    ...unmatched.map(({ name, amount, detail, figures = [amount ?? undefined] }) => [
      name,
      undefined,
      undefined,
      ...measures.map((_, i) => figures[i]),
      detail,
    ]),
  ];
  return csvTable(rows);
}

function asText(overlay: Overlay, document: Document, { top }: ProfileOptions): string {
  const { summary, order, unmatched, deviceChanges } = overlay;
  const measures = order.map((index) => overlay.measures[index]);
  const [first] = measures;
  const isShared = first.kind === 'amounts' && hasShares(first);
  const withShare = (cells: string[], share: string): string[] =>
    isShared ? cells.toSpliced(1, 0, share) : cells;
  const cellsOf = (figures: readonly Figure[]): string[] =>
    withShare(
      figures.map((figure, i) => textOf(figure, measures[i])),
      isShared && typeof figures[0] === 'number' ? formatShare(figures[0], first.total) : '',
    );
  const list = <Item>(
    head: string[],
    items: readonly Item[],
    row: (item: Item) => string[],
  ): string => {
    if (items.length === 0) return '';
    const more = items.length > top ? `and ${formatCount(items.length - top)} more\n` : '';
    return formatTable([head, ...items.slice(0, top).map(row)]) + more;
  };

  const titles = withShare(
    measures.map(({ title }) => title),
    'Share',
  );
  const amountTitles = first.kind === 'amounts' ? withShare([first.title], 'Share') : [];
  const sections = [
    `${printable(summary)}\n`,
    list([...titles, 'Operator', 'Path'], rowsOf(overlay), ([id, figures]) => {
      const { operator, path } = identify(document, id);
      return [...cellsOf(order.map((index) => figures[index])), operator, path];
    }),
    list([...amountTitles, 'Unmatched', ''], unmatched, ({ name, detail, amount }) => [
      ...cellsOf([amount ?? undefined]).slice(0, amountTitles.length),
      name,
      detail,
    ]),
    list(['Device change', 'From', 'To'], deviceChanges, ({ from, to, fromDevice, toDevice }) => [
      `${fromDevice} → ${toDevice}`,
      identify(document, from).name,
      identify(document, to).name,
    ]),
  ];
  return sections.filter(Boolean).join('\n');
}

function textOf(figure: Figure, measure: Measure): string {
  const isAmount = typeof figure === 'number' && measure.kind === 'amounts';
  return isAmount ? measure.format(figure) : String(figure ?? '');
}
