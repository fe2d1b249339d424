import { hasShares, severityOf, type Measure } from '../../analysis/measure';
import type { Overlay } from '../../analysis/overlays/overlay';
import type { Figure } from '../../analysis/overlays/result';
import type { Attachment } from '../../contract/attachments-api';
import type { Job } from '../../contract/job';
import type { Aggregation } from '../../contract/measures-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { formatShare, printable } from '../../contract/wording';
import { csvTable } from '../../export/csv';
import { formatList, toJson } from '../../export/text';
import { InputError } from '../../io/input-error';
import { leafElement, operatorNameOf } from '../../model/leaves';
import type { OperationId } from '../../model/model';
import type { Analyses } from '../analyses';
import type { Paths } from '../paths';

type Row = readonly [id: OperationId, figures: readonly Figure[]];

export function* profileReport(
  analyses: Analyses,
  format: ReportFormat,
  attachment: Attachment,
  top: number,
): Job<Report> {
  const { overlay } = (yield* analyses.attachment(attachment)) ?? {};
  if (!overlay) {
    throw new InputError(
      `${attachment.file} is not an ONNX Runtime profile, a Core ML compute plan, ` +
        'or a table of names with numbers or labels',
    );
  }
  const print = { json: asJson, csv: asCsv, text: asText }[format];
  // The text starts with the summary.
  const messages = overlay.isPoorMatch && format !== 'text' ? [`warning: ${overlay.summary}`] : [];
  return { text: print(overlay, analyses.paths, top), messages };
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

function identify(paths: Paths, id: OperationId): { name: string; operator: string; path: string } {
  const { model } = paths.hierarchy;
  const element = leafElement(model, id);
  const operator = operatorNameOf(model, id);
  return { name: paths.hierarchy.nameOf(element), operator, path: paths.textOf(element) };
}

function asJson(overlay: Overlay, paths: Paths): string {
  const { kind, summary, isPoorMatch, runs, measures, order } = overlay;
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
      ...identify(paths, id),
      ...timed('microseconds', figures[0]),
      ...timed('medianMicroseconds', figures[order[0]]),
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
      from: identify(paths, change.from).path,
      to: identify(paths, change.to).path,
    })),
  });
}

function asCsv(overlay: Overlay, paths: Paths): string {
  const { kind, measures, unmatched } = overlay;
  const titles = measures.map(({ title, kind: holds }) =>
    kind === 'profile' && holds === 'amounts' ? `${title} (µs)` : title,
  );
  const rows: Figure[][] = [
    ['Name', 'Operator', 'Path', ...titles, 'Unmatched'],
    ...rowsOf(overlay).map(([id, figures]) => [
      ...Object.values(identify(paths, id)),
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

function asText(overlay: Overlay, paths: Paths, top: number): string {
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
  const list: typeof formatList = (head, items, toRow) => formatList(head, items, toRow, top);

  const titles = withShare(
    measures.map(({ title }) => title),
    'Share',
  );
  const amountTitles = first.kind === 'amounts' ? withShare([first.title], 'Share') : [];
  const sections = [
    `${printable(summary)}\n`,
    list([...titles, 'Operator', 'Path'], rowsOf(overlay), ([id, figures]) => {
      const { operator, path } = identify(paths, id);
      return [...cellsOf(order.map((index) => figures[index])), operator, path];
    }),
    list([...amountTitles, 'Unmatched', ''], unmatched, ({ name, detail, amount }) => [
      ...cellsOf([amount ?? undefined]).slice(0, amountTitles.length),
      name,
      detail,
    ]),
    list(['Device change', 'From', 'To'], deviceChanges, ({ from, to, fromDevice, toDevice }) => [
      `${fromDevice} → ${toDevice}`,
      identify(paths, from).name,
      identify(paths, to).name,
    ]),
  ];
  return sections.filter(Boolean).join('\n');
}

function textOf(figure: Figure, measure: Measure): string {
  const isAmount = typeof figure === 'number' && measure.kind === 'amounts';
  return isAmount ? measure.format(figure) : String(figure ?? '');
}
